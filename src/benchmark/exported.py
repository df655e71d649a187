"""What both model scripts share: loading an export, one padded batch, and printing labels."""

import csv
import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read as the library loads.

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from tokenizers import Tokenizer


def read_texts(file: str) -> list[str]:
    with open(file, encoding="utf-8", newline="") as lines:
        return [row[0] for row in csv.reader(lines)][1:]


def print_labels(labels: list[str]) -> None:
    rows = csv.writer(sys.stdout, lineterminator="\n")
    rows.writerow(["id", "label"])
    rows.writerows(enumerate(labels))


class Exported:
    def __init__(self, folder: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options)
        self.names = json.loads((folder / "config.json").read_bytes())["id2label"]
        settings = json.loads((folder / "tokenizer_config.json").read_bytes())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        cut = self.tokenizer.truncation or {"max_length": min(settings["model_max_length"], 512)}
        self.tokenizer.enable_truncation(cut["max_length"])
        self.tokenizer.no_padding()
        self.pad = self.tokenizer.token_to_id(settings["pad_token"])

    def encode(self, texts: list[str]) -> list[list[int]]:
        return [encoded.ids for encoded in self.tokenizer.encode_batch(texts)]

    def classify(self, batch: list[list[int]]) -> list[str]:
        ids = np.full((len(batch), max(map(len, batch))), self.pad, dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        inputs = {each.name: known[each.name] for each in self.session.get_inputs()}
        return [self.names[str(best)] for best in self.session.run(None, inputs)[0].argmax(1)]
