slug: support-messages
title: Sorting support messages
summary: An example task, on model-written and model-labelled messages.
description: |
  Say whether a support message is about **billing**, reports a **bug** or asks for a **feature**.

tracks:
  - slug: main
    metric: macro_f1
    data: {train: train.tsv, test: test.tsv}

phases:
  - {slug: evaluation, split: test, results: blind, runs: 10}
