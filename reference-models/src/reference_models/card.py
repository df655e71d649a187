"""The model card, which says how a model came about and what Holdout scored it."""

from dataclasses import dataclass
from pathlib import Path

from reference_models.recipe import Recipe
from reference_models.server import Result
from reference_models.track import Track

AVERAGES = {"accuracy": "Accuracy", "macro_f1": "Macro F1", "weighted_f1": "Weighted F1"}


@dataclass(frozen=True)
class Origin:
    data: str
    citation: str | None
    licence: str | None
    command: str
    seed: int
    cpu_seconds: float


def write_card(file: Path, recipe: Recipe, track: Track, origin: Origin) -> None:
    settings = recipe.model_dump(mode="json", exclude_none=True)
    facts = {
        "Data": f"{len(track.train.texts):,} items of {origin.data}. "
        f"Choices were made on the {len(track.dev.texts):,} of dev.",
        "Source": origin.citation,
        "Licence of the data": origin.licence or "Not known to `train`. See the task's page.",
        "Labels": ", ".join(f"`{label}`" for label in track.labels),
        "Command": f"`{origin.command}`",
        "Seed": origin.seed,
        "Settings": ", ".join(f"`{name}={value}`" for name, value in settings.items()) or None,
        "Training time": f"{origin.cpu_seconds:,.0f} s of CPU",
    }
    lines = [f"# {file.stem} for {track.name}", "", recipe.summary(), ""]
    lines += [f"- **{name}:** {fact}" for name, fact in facts.items() if fact is not None]
    file.write_text("\n".join(lines) + "\n", "utf-8")


def add_score(file: Path, split: str, metric: str, result: Result, agreement: str) -> str:
    """Puts the split's line on the card, in place of an earlier one, and returns it."""
    figures = []
    for key, name in ({metric: AVERAGES.get(metric, metric)} | AVERAGES).items():
        if key in result.scores:
            interval = result.interval if key == metric else None
            within = " (95% interval {:.4f} to {:.4f})".format(*interval) if interval else ""
            figures.append(f"{name} {result.scores[key]:.4f}{within}")
    start = f"- **Score on {split}, by Holdout:** "
    line = f"{start}{', '.join(figures) or 'Not shown in this phase'}. {agreement}".strip()
    kept = [old for old in file.read_text("utf-8").splitlines() if not old.startswith(start)]
    file.write_text("\n".join([*kept, line]) + "\n", "utf-8")
    return line
