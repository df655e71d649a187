"""The same scores from pandas, tuned for speed: python tuned.py GOLD PREDICTIONS."""

import json
import sys

import numpy as np
import pandas as pd


def read(file: str) -> tuple[pd.Index, pd.Categorical]:
    """Reads the ids and the last column, and makes no strings of the texts."""
    with open(file, encoding="utf-8") as lines:
        label = lines.readline().rstrip().split("\t")[-1]
    table = pd.read_csv(
        file,
        sep="\t",
        usecols=["id", label],
        dtype={"id": "object", label: "category"},
        na_filter=False,
    )
    return pd.Index(table["id"], dtype=object), pd.Categorical(table[label])


def main(gold_file: str, prediction_file: str) -> None:
    gold_ids, gold = read(gold_file)
    predicted_ids, predicted = read(prediction_file)
    rows = gold_ids.get_indexer(predicted_ids)
    if (rows < 0).any() or (np.bincount(rows, minlength=len(gold)) != 1).any():
        sys.exit("The ids differ.")
    codes = predicted.set_categories(gold.categories).codes
    if (codes < 0).any():
        sys.exit("A label is unknown.")

    classes = len(gold.categories)
    cells = gold.codes[rows].astype(np.int64) * classes + codes
    matrix = np.bincount(cells, minlength=classes**2).reshape(classes, classes)
    right, support = matrix.diagonal(), matrix.sum(axis=1)
    f1 = 2 * right / (support + matrix.sum(axis=0))
    scores = {
        "accuracy": right.sum() / support.sum(),
        "macro_f1": f1.mean(),
        "weighted_f1": np.average(f1, weights=support),
        "confusion_matrix": matrix.tolist(),
    }
    print(json.dumps(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
