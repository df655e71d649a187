"""A paired comparison of weighted F1: python paired.py usual|tuned|check RUNS.

RUNS has a line for each item, with the numbers of its gold label and of two predictions.
"""

import json
import sys
import time

import numpy as np
from scipy import stats  # type: ignore[import-untyped]
from sklearn.metrics import f1_score  # type: ignore[import-untyped]

RESAMPLES = 10_000


def usual(gold: np.ndarray, a: np.ndarray, b: np.ndarray) -> dict[str, float]:
    """SciPy's bootstrap around scikit-learn's metric."""

    def difference(gold: np.ndarray, a: np.ndarray, b: np.ndarray) -> float:
        scores = [f1_score(gold, run, average="weighted") for run in (a, b)]
        return float(scores[0] - scores[1])

    low, high = stats.bootstrap(
        (gold, a, b),
        difference,
        paired=True,
        vectorized=False,
        method="percentile",
        n_resamples=RESAMPLES,
    ).confidence_interval
    return {"low": low, "high": high}


def tuned(gold: np.ndarray, a: np.ndarray, b: np.ndarray) -> dict[str, float]:
    """All resamples at once, as counts of the joint cells."""
    size = int(max(gold.max(), a.max(), b.max())) + 1
    cells, counts = np.unique((gold * size + a) * size + b, return_counts=True)
    drawn = np.random.default_rng().multinomial(len(gold), counts / len(gold), RESAMPLES)
    weights = drawn.astype(float)
    of_gold = np.eye(size)[cells // size // size]
    support = weights @ of_gold

    def f1(of_run: np.ndarray) -> np.ndarray:
        correct = weights @ (of_run * of_gold)
        each = 2 * correct / np.maximum(1, weights @ of_run + support)
        return np.asarray((each * support).sum(axis=1) / len(gold))

    differences = f1(np.eye(size)[cells // size % size]) - f1(np.eye(size)[cells % size])
    low, high = np.percentile(differences, [2.5, 97.5])
    return {"low": low, "high": high}


def check(gold: np.ndarray, a: np.ndarray, b: np.ndarray) -> dict[str, float]:
    """SciPy's own resampling of the items, with a metric that is quick enough for many pairs."""

    def f1(gold: np.ndarray, run: np.ndarray, axis: int = -1) -> np.ndarray:
        total = np.zeros(run.shape[:-1])
        for label in range(gold.max() + 1):
            own, given = gold == label, run == label
            support = own.sum(axis)
            total += (
                2 * support * (own & given).sum(axis) / np.maximum(1, support + given.sum(axis))
            )
        return np.asarray(total / gold.shape[-1])

    gold, a, b = (each.astype(np.int8) for each in (gold, a, b))
    common = {"n_resamples": RESAMPLES, "batch": 200, "vectorized": True}
    percentile = {"paired": True, "method": "percentile", **common}
    alone = stats.bootstrap((gold, a), f1, **percentile).confidence_interval
    low, high = stats.bootstrap(
        (gold, a, b), lambda g, x, y, axis: f1(g, x) - f1(g, y), **percentile
    ).confidence_interval
    swapped = stats.permutation_test(
        (a, b), lambda x, y, axis: f1(gold, x) - f1(gold, y), permutation_type="samples", **common
    )
    only_a, only_b = (int(((x == gold) & (y != gold)).sum()) for x, y in ((a, b), (b, a)))
    return {
        "low": low,
        "high": high,
        "low_of_a": alone.low,
        "high_of_a": alone.high,
        "p_value": swapped.pvalue,
        "mcnemar": stats.binomtest(only_a, only_a + only_b).pvalue if only_a + only_b else 1,
    }


def main(program: str, file: str) -> None:
    columns = np.loadtxt(file, dtype=int).T
    compare = {"usual": usual, "tuned": tuned, "check": check}[program]
    if program == "tuned":
        compare(*columns)
    start = time.perf_counter()
    found = compare(*columns)
    print(json.dumps(found | {"seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])
