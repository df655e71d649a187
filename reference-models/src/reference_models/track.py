"""A track's data, as `holdout download` writes it and the server serves it."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reference_models import Refusal

# MahaSent's published files say "tweet".
TEXT_COLUMNS = ("text", "tweet")
csv.field_size_limit(1 << 20)


@dataclass(frozen=True)
class Item:
    id: str
    text: str
    label: str | None


@dataclass(frozen=True)
class Split:
    texts: list[str]
    classes: list[int]
    """Positions in the track's labels."""


@dataclass(frozen=True)
class Track:
    """What a recipe may see. The test split is no part of it."""

    name: str
    labels: list[str]
    metric: str
    train: Split
    dev: Split

    @staticmethod
    def of(
        name: str, labels: Sequence[str], metric: str, train: list[Item], dev: list[Item]
    ) -> "Track":
        """Leaves out the items of other classes, as a track over some of a split's classes does."""
        if len(labels) < 2:
            raise Refusal(f"A track needs two labels or more, and this one has {list(labels)}.")
        track = Track(name, list(labels), metric, _split(train, labels), _split(dev, labels))
        if absent := [label for i, label in enumerate(labels) if i not in track.train.classes]:
            raise Refusal(f"No training item has the label {' or '.join(absent)}.")
        if not track.dev.texts:
            raise Refusal("No dev item has one of the track's labels. Settings are chosen on dev.")
        return track


def _split(items: list[Item], labels: Sequence[str]) -> Split:
    kept = [item for item in items if item.label in labels]
    return Split([item.text for item in kept], [labels.index(item.label) for item in kept])


def parse_items(content: bytes, source: str, *, labelled: bool) -> list[Item]:
    try:
        reader = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
        rows = list(reader)
    except (UnicodeDecodeError, csv.Error) as error:
        raise Refusal(f"{source} is not CSV in UTF-8: {error}") from error
    if not rows:
        raise Refusal(f"{source} has no items.")
    header = reader.fieldnames or []
    text = next((name for name in TEXT_COLUMNS if name in header), "text")
    for column in [text, "label"] if labelled else [text]:
        if column not in header:
            raise Refusal(f"{source} has no column '{column}'. Its header is {list(header)}.")
    for number, row in enumerate(rows, start=1):
        if None in row or None in row.values():
            raise Refusal(f"Item {number} of {source} does not have {len(header)} fields.")
    return [Item(row.get("id", str(i)), row[text], row.get("label")) for i, row in enumerate(rows)]


def read_items(file: Path, *, labelled: bool) -> list[Item]:
    return parse_items(file.read_bytes(), str(file), labelled=labelled)


class Folder:
    """The downloaded files, which say nothing of the track but its items."""

    metric = "weighted_f1"
    licence = citation = None

    def __init__(self, path: Path, labels: str | None) -> None:
        self._path = path
        self.labels = labels.split(",") if labels else []
        self.splits = [split for split in ("dev", "test") if (path / f"{split}.csv").exists()]

    def items(self, split: str, *, labelled: bool) -> list[Item]:
        file = self._path / f"{split}.csv"
        if not file.is_file():
            raise Refusal(f"There is no {file}. `holdout download TASK/TRACK --to DIR` writes it.")
        return read_items(file, labelled=labelled)
