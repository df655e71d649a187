"""Reads fastText's text format, as Facebook and IndicNLP publish it."""

import gzip
import logging
import zlib
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor

from reference_models import Refusal

log = logging.getLogger(__name__)


def read_vectors(file: Path, vocabulary: dict[str, int]) -> dict[int, Tensor]:
    """The vectors of the vocabulary's words, by their ids. The file may be gzipped."""
    wanted = {word.encode(): row for word, row in vocabulary.items()}
    vectors = {}
    lines = _lines(file)
    header = next(lines).split()
    if len(header) != 2 or not all(field.isdigit() for field in header):
        raise Refusal(f"{file} is no .vec file: its first line must be a count and a width.")
    for number, line in enumerate(lines, start=2):
        word, _, rest = line.partition(b" ")
        if word in wanted:
            vectors[wanted[word]] = _vector(rest, int(header[1]), f"Line {number} of {file}")
    if not vectors:
        raise Refusal(f"{file} has none of the training texts' words. Is it of their language?")
    log.info("%s has %d of the %d words.", file.name, len(vectors), len(vocabulary))
    return vectors


def _lines(file: Path) -> Iterator[bytes]:
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
            yield lines.readline(100)
            yield from lines
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Refusal(f"{file} is damaged or cut short: {error}") from error


def _vector(numbers: bytes, width: int, place: str) -> Tensor:
    try:
        return torch.tensor([float(number) for number in numbers.split()]).reshape(width)
    except (ValueError, RuntimeError) as error:
        raise Refusal(f"{place} does not have {width} numbers after its word.") from error
