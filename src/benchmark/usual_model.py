"""Batches of 32 in the file's order: python usual_model.py MODEL TEXTS."""

import os
import sys
from pathlib import Path

from exported import Exported, print_labels, read_texts


def main(folder: str, text_file: str) -> None:
    model = Exported(Path(folder), threads=len(os.sched_getaffinity(0)))
    texts = read_texts(text_file)
    labels: list[str] = []
    for start in range(0, len(texts), 32):
        labels += model.classify(model.encode(texts[start : start + 32]))
    print_labels(labels)


if __name__ == "__main__":
    main(*sys.argv[1:])
