"""Distinct texts in sorted batches of 512 tokens, a batch on each core: as Holdout runs them."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from exported import Exported, print_labels, read_texts


def main(folder: str, text_file: str) -> None:
    model = Exported(Path(folder), threads=1)
    texts = read_texts(text_file)
    distinct = list(dict.fromkeys(texts))
    ids = dict(zip(distinct, model.encode(distinct), strict=True))
    batches: list[list[str]] = []
    for text in sorted(distinct, key=lambda text: -len(ids[text])):
        if not batches or (len(batches[-1]) + 1) * len(ids[batches[-1][0]]) > 512:
            batches.append([])
        batches[-1].append(text)

    labels: dict[str, str] = {}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as cores:
        answers = cores.map(model.classify, ([ids[text] for text in batch] for batch in batches))
        for batch, answer in zip(batches, answers, strict=True):
            labels.update(zip(batch, answer, strict=True))
    print_labels([labels[text] for text in texts])


if __name__ == "__main__":
    main(*sys.argv[1:])
