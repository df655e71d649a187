"""Writes a classifier as the archive that `holdout submit` takes."""

import json
import tempfile
import warnings
import zipfile
from pathlib import Path
from shutil import copyfileobj

import torch

from reference_models.classifier import Classifier

OPSET = 18
# Larger files are dense weights, which hardly shrink.
LARGEST_COMPRESSED = 100 << 20
# Of unequal lengths, so that the trace takes the path that honours the mask.
TRACED_TEXTS = ["one", "one two three four five six"]


def export(classifier: Classifier, labels: list[str], archive: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _write_graph(classifier, folder / "model.onnx")
        for name, tokenizer in classifier.tokenizers.items():
            home = folder / name if len(classifier.tokenizers) > 1 else folder
            home.mkdir(exist_ok=True)
            tokenizer.save(str(home / "tokenizer.json"), pretty=False)
        (folder / "config.json").write_text(json.dumps({"id2label": dict(enumerate(labels))}))
        _pack(folder, archive)


def _write_graph(classifier: Classifier, file: Path) -> None:
    axes: dict[str, dict[int, str]] = {}
    for name, tokenizer in classifier.tokenizers.items():
        prefix = f"{name}_" if len(classifier.tokenizers) > 1 else ""
        is_fixed = tokenizer.padding and tokenizer.padding["length"]
        free = {0: "batch"} if is_fixed else {0: "batch", 1: f"{prefix}length"}
        axes |= {f"{prefix}input_ids": free, f"{prefix}attention_mask": free}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            classifier.network.eval(),
            classifier.encode(TRACED_TEXTS).batch(range(len(TRACED_TEXTS))),
            file,
            input_names=list(axes),
            output_names=["logits"],
            dynamic_axes={**axes, "logits": {0: "batch"}},
            opset_version=OPSET,
            # The newer exporter writes the paths of the author's files into the graph.
            dynamo=False,
        )


def _pack(folder: Path, archive: Path) -> None:
    with zipfile.ZipFile(archive, "w") as packed:
        for file in sorted(path for path in folder.rglob("*") if path.is_file()):
            # An entry without a date, so that the same model gives the same bytes.
            entry = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            entry.file_size = file.stat().st_size
            if entry.file_size <= LARGEST_COMPRESSED:
                entry.compress_type = zipfile.ZIP_DEFLATED
            with file.open("rb") as source, packed.open(entry, "w") as target:
                copyfileobj(source, target)
