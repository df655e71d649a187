"""A tiny track, and tiny random stand-ins for everything pretrained. Nothing is downloaded."""

import csv
import os
import random
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"

import pytest
import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

# Out of alphabetical order, so that a model which loses the order is caught.
CUES = {"good": ["छान", "super"], "bad": ["वाईट", "bekar"], "other": ["ಹಾಡು", "movie"]}
FILLERS = ["hai", "आहे", "the", "yaar", "2021", "😂", "#tag", "@someone", "!!", "https://t.co/x"]
WORDS = [word for cues in CUES.values() for word in cues] + FILLERS
AWKWARD_TEXTS = ["@only #tags", "😂", 'छान\n"BEKAR", movie', "super " * 300, "<pad> क्‍ष İ"]
WIDTH = 32


def _write_split(file: Path, items: int, extra: list[str]) -> None:
    draw = random.Random(file.name)
    rows = [(text, "other") for text in extra]
    for label in draw.choices(list(CUES), weights=[3, 2, 2], k=items):
        words = [draw.choice(CUES[label]), *draw.choices(FILLERS, k=draw.randrange(7))]
        rows.append((" ".join(draw.sample(words, len(words))), label))
    with file.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("id", "text", "label"), *((i, *r) for i, r in enumerate(rows))])


def _save_encoder(folder: Path, model_type: str, words: list[str]) -> None:
    vocabulary = {word: i for i, word in enumerate(["<s>", "<pad>", "<unk>", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", model_max_length=30
    ).save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(vocabulary),
        hidden_size=WIDTH,
        embedding_size=WIDTH,
        intermediate_size=WIDTH,
        hidden_dim=WIDTH,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=32,
        pad_token_id=1,
        initializer_range=0.2,
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)


def _save_language_model(folder: Path) -> None:
    """Under the names that fastai gives the weights."""
    pieces = ["<unk>", "<pad>", *(f"▁{word}" for word in WORDS)]
    (folder / "lm.vocab").write_text("".join(f"{piece}\t-1\n" for piece in pieces), "utf-8")
    state = {
        "0.encoder.weight": torch.randn(len(pieces), WIDTH),
        "1.decoder.bias": torch.zeros(len(pieces)),
    }
    for i, widths in enumerate([(WIDTH, 24), (24, WIDTH)]):
        layer = torch.nn.LSTM(*widths).state_dict()
        state |= {f"0.rnns.{i}.module.{name}": weights for name, weights in layer.items()}
        state[f"0.rnns.{i}.weight_hh_l0_raw"] = layer["weight_hh_l0"]
    torch.save({"model": state}, folder / "lm.pth")


@pytest.fixture(scope="session")
def material(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("material")
    torch.manual_seed(0)
    torch.set_num_threads(1)
    _write_split(folder / "train.csv", 150, AWKWARD_TEXTS[:2])
    _write_split(folder / "dev.csv", 30, [])
    _write_split(folder / "test.csv", 60, AWKWARD_TEXTS)
    for model_type in ("bert", "albert", "xlm-roberta"):
        _save_encoder(folder / model_type, model_type, WORDS)
    # Its ids differ from the others', so a mix-up of the tokenizers changes the predictions.
    _save_encoder(folder / "use", "distilbert", WORDS[::-1])
    (folder / "use/2_Dense").mkdir()
    dense = {f"linear.{k}": v for k, v in torch.nn.Linear(WIDTH, 8).state_dict().items()}
    save_file(dense, folder / "use/2_Dense/model.safetensors")
    vectors = [" ".join([word, *map(str, torch.randn(8).tolist())]) for word in WORDS]
    (folder / "words.vec").write_text("\n".join([f"{len(WORDS)} 8", *vectors]), "utf-8")
    (folder / "corpus.txt").write_text("\n".join(f"{word} hai {word}" for word in WORDS), "utf-8")
    _save_language_model(folder)
    return folder


@pytest.fixture(autouse=True)
def _among_the_material(material: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(material)
    monkeypatch.delenv("HOLDOUT_SERVER", raising=False)
