"""Bad input gets a message that names the cause."""

from pathlib import Path

import pytest

from reference_models.cli import main

Output = pytest.CaptureFixture[str]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("tfidf demo", "is not TASK/TRACK"),
        ("cnn a/b epoch=1", "The settings of cnn are: tokens=word"),
        ("cnn a/b epochs=0", "epochs: Input should be greater than 0"),
        ("cnn a/b 3", "'3' is not SETTING=VALUE"),
        ("cnn a/b vectors=absent.vec", "vectors: Path does not point to a file"),
        ("tfidf a/b --no-training", "needs --submit"),
    ],
)
def test_wrong_usage(command: str, cause: str, capsys: Output) -> None:
    with pytest.raises(SystemExit, match="2"):
        main(command.split())
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("tfidf a/b", "Set HOLDOUT_SERVER"),
        ("tfidf a/b --data=absent", "There is no absent/train.csv"),
        ("tfidf a/b --data=. --labels=good,great", "No training item has the label great"),
        ("tfidf a/b --data=. --labels=good", "two labels or more"),
        ("cnn a/b --data=. static=true", "Give vectors=FILE"),
        ("cnn a/b --data=. vectors=corpus.txt", "is no .vec file"),
        ("ulmfit a/b --data=.", "needs one language model"),
        ("ulmfit a/b --data=. weights=corpus.txt pieces=lm.vocab", "not hold a fastai AWD-LSTM"),
        ("ulmfit a/b --data=. weights=lm.pth pieces=corpus.txt", "no SentencePiece .vocab"),
        ("mbert a/b --data=. encoder=./absent", "The encoder './absent' cannot be loaded"),
        ("xlmr-use a/b --data=. encoder=bert sentence_encoder=bert", "has no 2_Dense"),
    ],
)
def test_unfit_material(command: str, cause: str, capsys: Output) -> None:
    assert main(command.split()) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has no items"),
        (b"text\tlabel\nfine\tgood\n", "has no column 'text'"),
        (b"id,text\n1,fine\n", "has no column 'label'"),
        (b"text,label\nfine,good\nfine, really,good\n", "Item 2 of"),
        (b"text,label\ncaf\xe9,good\n", "not CSV in UTF-8"),
    ],
)
def test_unfit_training_file(content: bytes, cause: str, tmp_path: Path, capsys: Output) -> None:
    (tmp_path / "mine.csv").write_bytes(content)

    assert main(["majority", "a/b", "--data=.", f"--train={tmp_path}/mine.csv"]) == 1
    assert cause in capsys.readouterr().err
