"""`train` against a stand-in that answers as docs/api.md says."""

import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from reference_models.cli import main

TRACK = "/tasks/tiny/tracks/track"
SUBMISSIONS = f"{TRACK}/submissions?phase=practice&name=majority"
SCORED = {"id": 7, "status": "scored", "scores": {"accuracy": 0.5}}
TASK = {
    "about": {"licence": "CC0"},
    "phases": [{"slug": "practice", "split": "dev"}],
    "tracks": [
        {
            "slug": "track",
            "labels": ["good", "bad"],
            "metric": "accuracy",
            "splits": [{"name": "dev", "released": True}, {"name": "test", "released": False}],
            "phases": ["practice"],
        }
    ],
}


@pytest.fixture
def answers(monkeypatch: pytest.MonkeyPatch) -> Iterator[dict[str, object]]:
    by_route: dict[str, object] = {
        "/tasks/tiny": TASK,
        f"{TRACK}/data/train.csv": Path("train.csv").read_text("utf-8"),
        f"{TRACK}/data/dev.csv": Path("dev.csv").read_text("utf-8"),
        SUBMISSIONS: SCORED | {"receipt": {}},
        "/submissions/7/interval": {"interval": {"low": 0.25, "high": 0.75}},
        "/submissions/7/predictions.csv": "id,label\n0,good\n1,bad\n2,good\n",
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            known = self.headers["Authorization"] == "Bearer secret"
            answer = by_route[self.path.removeprefix("/api/v1")] if known else {"detail": "Who?"}
            self.send_response(200 if known else 401)
            if not known:
                self.send_header("Content-Type", "application/problem+json")
            self.end_headers()
            self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HOLDOUT_SERVER", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HOLDOUT_TOKEN", "secret")
        yield by_route
        server.shutdown()


@pytest.mark.usefixtures("answers")
def test_the_card_gets_holdouts_score_once(tmp_path: Path) -> None:
    command = ["majority", "tiny/track", f"--out={tmp_path}", "--submit=practice"]

    assert main(command) == main([*command, "--no-training"]) == 0

    card = (tmp_path / "tiny/track/majority.md").read_text()
    assert "**Licence of the data:** CC0" in card
    assert card.count("Accuracy 0.5000 (95% interval 0.2500 to 0.7500). 2 of 3 predictions") == 1


def test_a_run_on_secret_texts_has_a_score_and_no_predictions(
    answers: dict[str, object], tmp_path: Path
) -> None:
    answers[SUBMISSIONS] = SCORED
    del answers["/submissions/7/predictions.csv"]

    assert main(["majority", "tiny/track", f"--out={tmp_path}", "--submit=practice"]) == 0
    assert "Accuracy 0.5000" in (tmp_path / "tiny/track/majority.md").read_text()


@pytest.mark.parametrize(
    ("command", "changed", "cause"),
    [
        ("tiny/other", {}, "There is no track tiny/other. Choose from: track."),
        ("tiny/track --submit=final", {}, "no phase 'final'. Choose from: practice."),
        ("tiny/track", {"/tasks/tiny": "<html>"}, "does not answer as Holdout does"),
        (
            "tiny/track --submit=practice",
            {SUBMISSIONS: {"id": 7, "status": "failed", "failure": "Too slow."}},
            "Submission 7 was not scored: Too slow.",
        ),
    ],
)
def test_refusals(
    command: str,
    changed: dict[str, object],
    cause: str,
    answers: dict[str, object],
    capsys: pytest.CaptureFixture[str],
) -> None:
    answers |= changed

    assert main(["majority", *command.split()]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.usefixtures("answers")
def test_a_wrong_token(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.setenv("HOLDOUT_TOKEN", "wrong")

    assert main(["majority", "tiny/track"]) == 1
    assert "answered 401: Who?" in capsys.readouterr().err
