"""Takes each recipe, at a tiny size, through `holdout predict`."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from reference_models.cli import main
from reference_models.recipes import RECIPES
from reference_models.server import parse_predictions

HOLDOUT = shlex.split(os.environ.get("HOLDOUT", "")) or [Path(__file__).parents[2] / "holdout"]
QUICK = "epochs=8 batch_size=16 learning_rate=0.02"
RUNS = [
    "majority",
    "tfidf buckets=4096",
    "tfidf buckets=4096 --labels=good,bad",
    f"best {QUICK} encoder=xlm-roberta",
    f"cnn {QUICK} vectors=words.vec static=true width=16",
    f"bilstm-maxpool {QUICK} tokens=subword width=16",
    f"ulmfit {QUICK} weights=lm.pth pieces=lm.vocab language_epochs=1",
    "ulmfit epochs=30 learning_rate=0.1 corpus=corpus.txt width=32 hidden=32 corpus_epochs=1",
    f"mbert {QUICK} encoder=bert",
    f"indicbert {QUICK} encoder=albert",
    "cnn-lstm epochs=8 batch_size=16 length=10",
    "bilstm epochs=8 batch_size=16 length=10",
    "dnn epochs=8 batch_size=16 length=10",
    f"xlmr-use {QUICK} encoder=xlm-roberta sentence_encoder=use hidden=64",
]


def train(run: str, out: Path) -> Path:
    recipe, *rest = run.split()
    options = ["--data=.", "--labels=good,bad,other", f"--out={out}", "--name=model"]
    assert main([recipe, "tiny/track", *options, *rest]) == 0
    return out / "tiny/track/model.zip"


def test_every_recipe_is_run() -> None:
    assert {run.split()[0] for run in RUNS} == set(RECIPES)


@pytest.mark.parametrize("run", RUNS)
def test_holdout_predicts_what_pytorch_does(run: str, tmp_path: Path) -> None:
    archive = train(run, tmp_path)

    holdout = subprocess.run(
        [*HOLDOUT, "predict", archive, "test.csv"], stdout=subprocess.PIPE, text=True, check=True
    )

    predictions = parse_predictions(holdout.stdout)
    assert predictions == parse_predictions(archive.with_suffix(".test.csv").read_text())
    if run == "majority":
        assert set(predictions.values()) == {"good"}
    else:
        # A model that has learnt nothing would agree with any export of it.
        gold = parse_predictions(Path("test.csv").read_text("utf-8"))
        right = [predictions[id] == gold[id] for id in gold if gold[id] in ("good", "bad")]
        assert sum(right) > 0.7 * len(right)
        assert set(predictions.values()) >= {"good", "bad"}


def test_the_seed_decides_the_archive(tmp_path: Path) -> None:
    first, again, other = (
        train(f"dnn epochs=1 length=10 --seed={seed}", tmp_path / str(i)).read_bytes()
        for i, seed in enumerate([1, 1, 2])
    )
    assert first == again != other


def test_the_card_says_when_other_items_were_trained_on(tmp_path: Path) -> None:
    card = train("majority --train=dev.csv --seed=7", tmp_path).with_suffix(".md").read_text()

    assert "30 items of `dev.csv`, so scores are not comparable" in card
    assert "**Seed:** 7" in card
