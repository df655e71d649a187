"""The scoring script that organizers usually write: python usual.py GOLD PREDICTIONS."""

import json
import sys

import pandas as pd
from sklearn import metrics  # type: ignore[import-untyped]


def main(gold_file: str, prediction_file: str) -> None:
    gold = pd.read_csv(gold_file, sep="\t")
    predictions = pd.read_csv(prediction_file, sep="\t")
    gold = gold.rename(columns={gold.columns[-1]: "gold"})
    predictions = predictions.rename(columns={predictions.columns[-1]: "predicted"})
    both = gold.merge(predictions, on="id")
    if len(both) != len(gold):
        sys.exit("The ids differ.")

    report = metrics.classification_report(
        both["gold"], both["predicted"], output_dict=True
    )
    scores = {
        "accuracy": metrics.accuracy_score(both["gold"], both["predicted"]),
        "macro_f1": report["macro avg"]["f1-score"],
        "weighted_f1": report["weighted avg"]["f1-score"],
        "confusion_matrix": metrics.confusion_matrix(
            both["gold"], both["predicted"]
        ).tolist(),
    }
    print(json.dumps(scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
