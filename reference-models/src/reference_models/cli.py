"""The `train` command: from a track's data to an archive, its card and its scores."""

import csv
import logging
import shlex
import sys
import time
from argparse import Namespace
from pathlib import Path

import torch

from reference_models import Refusal, arguments
from reference_models.card import Origin, add_score, write_card
from reference_models.export import export
from reference_models.recipe import Recipe
from reference_models.server import Server, parse_predictions
from reference_models.track import Folder, Track, read_items

log = logging.getLogger(__name__)


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    options, recipe = arguments.parse(words)
    logging.basicConfig(format="%(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO)
    try:
        server = Server(options.track) if options.submit else None
        if server and (unknown := set(options.submit) - set(server.phases)):
            phases = ", ".join(server.phases)
            raise Refusal(f"The track has no phase '{min(unknown)}'. Choose from: {phases}.")
        if not options.no_training:
            _train(options, recipe, shlex.join(["train", *words]))
        if server:
            for phase in options.submit:
                _submit(options, server, phase)
    except (Refusal, OSError) as error:
        print(f"train: {error}", file=sys.stderr)
        return 1
    return 0


def _file(options: Namespace, ending: str) -> Path:
    return Path(options.out, options.track, f"{options.name}.{ending}")


def _train(options: Namespace, recipe: Recipe, command: str) -> None:
    source = Folder(options.data, options.labels) if options.data else Server(options.track)
    if options.train:
        train = [item for file in options.train for item in read_items(file, labelled=True)]
        names = " and ".join(f"`{file.name}`" for file in options.train)
        data = f"{names}, so scores are not comparable with those from the train split"
    else:
        train, data = source.items("train", labelled=True), "the train split"
    labels = source.labels or sorted({item.label for item in train if item.label})
    track = Track.of(
        options.track, labels, source.metric, train, source.items("dev", labelled=True)
    )
    archive = _file(options, "zip")
    archive.parent.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(options.seed)
    # Weight decay drives unused embeddings to numbers so small that the CPU slows down on them.
    torch.set_flush_denormal(True)
    start = time.process_time()
    classifier = recipe.train(track)
    seconds = time.process_time() - start

    export(classifier, track.labels, archive)
    origin = Origin(data, source.citation, source.licence, command, options.seed, seconds)
    write_card(_file(options, "md"), recipe, track, origin)
    for split in (split for split in source.splits if split != "train"):
        items = source.items(split, labelled=False)[: options.predict]
        classes = classifier.predict([item.text for item in items])
        rows = [(item.id, track.labels[i]) for item, i in zip(items, classes, strict=True)]
        with _file(options, f"{split}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "label"), *rows])
    print(archive)


def _submit(options: Namespace, server: Server, phase: str) -> None:
    split = server.phases[phase]
    result = server.score(_file(options, "zip"), phase)
    file = _file(options, f"{split}.csv")
    ours = parse_predictions(file.read_text("utf-8")) if file.exists() else {}
    same = [result.predictions[id] == ours[id] for id in ours if id in result.predictions]
    agreement = f"{sum(same):,} of {len(same):,} predictions equal PyTorch's." if same else ""
    print(add_score(_file(options, "md"), split, server.metric, result, agreement))
