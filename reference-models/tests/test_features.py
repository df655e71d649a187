"""What a comparison of a model with its own export cannot show."""

import gzip
from pathlib import Path

import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfVectorizer

from reference_models import Refusal, cleaning, vocabularies
from reference_models.classifier import Inputs
from reference_models.recipes import RECIPES
from reference_models.recipes.tfidf import Ngrams
from reference_models.track import Track, read_items
from reference_models.word_vectors import read_vectors

TWEET = "सुंदर, Don't! 😂 #टॅग @some_one https://t.co/x"


@pytest.fixture
def track() -> Track:
    train, dev = (read_items(Path(f"{split}.csv"), labelled=True) for split in ("train", "dev"))
    return Track.of("tiny/track", ["good", "bad"], "accuracy", train, dev)


def test_cleaning_keeps_vowel_signs() -> None:
    assert cleaning.kulkarni().normalize_str(TWEET) == "सुंदर Don t"
    assert cleaning.pavan_kumar().normalize_str(TWEET) == "सुंदर dont"
    assert cleaning.light().normalize_str(TWEET) == "सुंदर, don't! 😂 #टॅग"


def test_cleaning_knows_the_spacing_of_sentimix() -> None:
    assert cleaning.light().normalize_str("@ a _ b haan https // t . co / Hm8 ji") == "haan ji"


def test_ngrams_weigh_as_in_scikit_learn() -> None:
    texts = ["a b a a c", "b c", "a c c c", "b b a", "d a b"]
    tokenizer = vocabularies.limited(vocabularies.words(texts, cleaning.light()), 9)
    inputs, ngrams = Inputs({"words": tokenizer}, texts), Ngrams(longest=1, buckets=4096)
    ngrams.learn_idf(inputs)

    ours = ngrams.matrix(inputs)

    theirs = TfidfVectorizer(token_pattern=r"\S+", sublinear_tf=True, min_df=2).fit_transform(texts)
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=0.02)


def test_a_download_that_broke_off_is_named(tmp_path: Path) -> None:
    file = tmp_path / "words.vec.gz"
    file.write_bytes(gzip.compress(Path("words.vec").read_bytes())[:-20])

    with pytest.raises(Refusal, match="is damaged or cut short"):
        read_vectors(file, {})


@pytest.mark.parametrize("static", [True, False])
def test_only_static_vectors_stay_as_in_the_file(static: bool, track: Track) -> None:
    recipe = RECIPES["cnn"](vectors="words.vec", static=static, width=4, epochs=1)
    word, *numbers = Path("words.vec").read_text("utf-8").splitlines()[1].split()

    classifier = recipe.train(track)

    row = classifier.network.embedding.weight[classifier.tokenizers["words"].token_to_id(word)]
    assert torch.equal(row, torch.tensor(list(map(float, numbers)))) == static


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("tfidf", {"buckets": 4096}),
        ("cnn", {"width": 4, "epochs": 1}),
        ("bilstm-maxpool", {"width": 4, "epochs": 1}),
        ("ulmfit", {"weights": "lm.pth", "pieces": "lm.vocab", "epochs": 1, "language_epochs": 1}),
    ],
)
def test_padding_changes_no_score(name: str, settings: dict[str, object], track: Track) -> None:
    classifier = RECIPES[name](**settings).train(track)

    alone = classifier.outputs(classifier.encode(["super hai"]))
    beside_longer = classifier.outputs(classifier.encode(["super hai", "bekar hai yaar " * 4]))

    torch.testing.assert_close(alone[0], beside_longer[0], atol=1e-5, rtol=0)
