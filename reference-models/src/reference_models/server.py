"""The calls to Holdout's API: a track's data, and the scoring of an exported model."""

import csv
import io
import logging
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

from reference_models import Refusal
from reference_models.track import Item, parse_items

log = logging.getLogger(__name__)
PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Result:
    """What Holdout made of a model. A blind phase leaves the scores and predictions empty."""

    scores: dict[str, Any]
    interval: tuple[float, float] | None
    predictions: dict[str, str]


class Server:
    """One track of the server that HOLDOUT_SERVER names."""

    def __init__(self, track_name: str) -> None:
        address = os.environ.get("HOLDOUT_SERVER")
        if not address:
            raise Refusal(
                "Set HOLDOUT_SERVER and HOLDOUT_TOKEN. To train without a server, give --data"
                " the folder that `holdout download` wrote, and leave out --submit."
            )
        self._api = address.rstrip("/") + "/api/v1"
        token = os.environ.get("HOLDOUT_TOKEN", "").strip()
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        task_slug, track_slug = track_name.split("/")
        self._route = f"/tasks/{task_slug}/tracks/{track_slug}"
        try:
            task = self._call(f"/tasks/{task_slug}").json()
            tracks = {track["slug"]: track for track in task["tracks"]}
        except (ValueError, KeyError, TypeError) as error:
            raise Refusal(f"{address} does not answer as Holdout does.") from error
        if track_slug not in tracks:
            raise Refusal(f"There is no track {track_name}. Choose from: {', '.join(tracks)}.")
        track = tracks[track_slug]
        self.labels: list[str] = track["labels"]
        self.metric: str = track["metric"]
        self.licence: str | None = task["about"].get("licence")
        self.citation: str | None = task["about"].get("citation")
        self.splits = [split["name"] for split in track["splits"] if split["released"]]
        self.phases = {
            p["slug"]: p["split"] for p in task["phases"] if p["slug"] in track["phases"]
        }

    def items(self, split: str, *, labelled: bool) -> list[Item]:
        content = self._call(f"{self._route}/data/{split}.csv").content
        return parse_items(content, f"The split '{split}'", labelled=labelled)

    def score(self, archive: Path, phase: str) -> Result:
        """Submits the model, and waits for a worker to run it."""
        with archive.open("rb") as file:
            submission = self._call(
                f"{self._route}/submissions",
                "POST",
                params={"phase": phase, "name": archive.stem},
                files={"file": file},
            ).json()
        route = f"/submissions/{submission['id']}"
        log.info("Waiting for a worker to run submission %s.", submission["id"])
        while submission["status"] in ("queued", "running"):
            time.sleep(1)
            submission = self._call(route).json()
        if submission["status"] != "scored":
            reason = submission.get("failure", submission["status"])
            raise Refusal(f"Submission {submission['id']} was not scored: {reason}")
        if "scores" not in submission:
            return Result({}, None, {})
        interval = self._call(f"{route}/interval").json().get("interval")
        predictions = {}
        # On secret texts a team gets neither the receipt nor the predictions.
        if "receipt" in submission:
            content = self._call(f"{route}/predictions.csv").content
            predictions = parse_predictions(content.decode("utf-8-sig"))
        return Result(
            submission["scores"],
            (interval["low"], interval["high"]) if interval else None,
            predictions,
        )

    def _call(self, route: str, method: str = "GET", **options: Any) -> requests.Response:
        try:
            answer = requests.request(
                method,
                self._api + route,
                headers=self._headers,
                timeout=PATIENCE_SECONDS,
                **options,
            )
        except requests.RequestException as error:
            raise Refusal(f"{self._api} cannot be reached: {error}") from error
        if not answer.ok:
            is_problem = "problem+json" in answer.headers.get("Content-Type", "")
            cause = answer.json().get("detail") if is_problem else answer.reason
            raise Refusal(f"{answer.url} answered {answer.status_code}: {cause}")
        return answer


def parse_predictions(table: str) -> dict[str, str]:
    return {row["id"]: row["label"] for row in csv.DictReader(io.StringIO(table))}
