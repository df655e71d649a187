"""What `train` is told. Wrong usage exits with 2."""

import argparse
import re
from pathlib import Path

from pydantic import ValidationError

from reference_models.recipe import Recipe
from reference_models.recipes import RECIPES


def parse(words: list[str]) -> tuple[argparse.Namespace, Recipe]:
    parser = _parser()
    options = parser.parse_intermixed_args(words)
    if not re.fullmatch(r"[\w-]+/[\w-]+", options.track):
        parser.error(f"'{options.track}' is not TASK/TRACK, such as demo/sentiment")
    if options.no_training and not options.submit:
        parser.error("--no-training needs --submit")
    if options.labels and not options.data:
        parser.error("--labels needs --data, since a server says what the labels are")
    if options.predict is not None and options.predict < 1:
        parser.error("--predict must be at least 1")
    options.name = options.name or options.recipe
    if not re.fullmatch(r"\w[\w.-]*", options.name):
        parser.error("--name takes letters, digits, dots and dashes. --out takes the folder")
    if strays := [setting for setting in options.settings if "=" not in setting]:
        parser.error(f"'{strays[0]}' is not SETTING=VALUE")
    kind = RECIPES[options.recipe]
    try:
        return options, kind.model_validate(dict(s.split("=", 1) for s in options.settings))
    except ValidationError as error:
        faults = "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        parser.error(f"{faults}. The settings of {options.recipe} are: {_defaults(kind)}")


def _defaults(kind: type[Recipe]) -> str:
    return (
        ", ".join(f"{name}={field.default}" for name, field in kind.model_fields.items()) or "none"
    )


def _parser() -> argparse.ArgumentParser:
    recipes = [f"  {name}: {k.summary()}\n    {_defaults(k)}" for name, k in RECIPES.items()]
    parser = argparse.ArgumentParser(
        prog="train",
        description="Trains a model, and writes it as an archive that Holdout accepts.",
        epilog="\n".join(["recipes and their settings:", *recipes]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("recipe", choices=RECIPES, metavar="RECIPE")
    add("track", metavar="TASK/TRACK")
    add("settings", nargs="*", default=[], metavar="SETTING=VALUE")
    add("--data", type=Path, metavar="DIR", help="what `holdout download` wrote, for no server")
    add("--labels", metavar="A,B", help="with --data, the track's labels (default: all in train)")
    add("--train", type=Path, action="append", metavar="CSV", help="in place of the train split")
    add("--seed", type=int, default=1, help="default: 1")
    add("--out", type=Path, default=Path("runs"), metavar="DIR", help="default: runs")
    add("--name", help="of the files in DIR/TASK/TRACK (default: the recipe's)")
    add("--predict", type=int, metavar="N", help="predict only N texts of a split with PyTorch")
    add("--submit", action="append", default=[], metavar="PHASE", help="have Holdout score it")
    add("--no-training", action="store_true", help="submit what an earlier run wrote")
    return parser
