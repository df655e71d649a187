"""The CNN and the BiLSTM of Kulkarni et al. 2021."""

from abc import abstractmethod
from typing import Literal

import torch
from pydantic import FilePath, PositiveFloat, PositiveInt
from torch import Tensor, nn

from reference_models import Refusal, cleaning, pooling, vocabularies
from reference_models.classifier import Classifier
from reference_models.recipe import Recipe
from reference_models.track import Track
from reference_models.training import Plan, fit_classifier
from reference_models.word_vectors import read_vectors

DENSE = 100


class Convolution(nn.Module):
    def __init__(self, inputs: int, filters: int) -> None:
        super().__init__()
        self.filters = nn.Conv1d(inputs, filters, kernel_size=3, padding=1)
        self.width = filters

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.filters((vectors * mask[..., None]).transpose(1, 2))
        return states.transpose(1, 2).relu()


class BothWays(nn.Module):
    """A BiLSTM whose second half starts at the text's end, and not at the padding's.

    That half's states stay in reverse order, which is all the same to the maximum.
    """

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, units, batch_first=True)
        self.back = nn.LSTM(inputs, units, batch_first=True)
        self.width = 2 * units

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        mirrored = mask.sum(1, keepdim=True) - mask.cumsum(1)
        backwards = vectors.gather(1, mirrored[..., None].expand_as(vectors))
        return torch.cat([self.onward(vectors)[0], self.back(backwards)[0]], 2)


class MaxPooled(nn.Module):
    def __init__(self, embedding: nn.Embedding, body: Convolution | BothWays, classes: int) -> None:
        super().__init__()
        self.embedding, self.body = embedding, body
        self.head = nn.Sequential(
            nn.Linear(body.width, DENSE), nn.ReLU(), nn.Linear(DENSE, classes)
        )

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        logits: Tensor = self.head(pooling.maximum(self.body(self.embedding(ids), mask), mask))
        return logits


class MahaSentRecipe(Recipe):
    tokens: Literal["word", "subword"] = "word"
    vectors: FilePath | None = None
    static: bool = False
    width: PositiveInt = 300
    subwords: PositiveInt = 8000
    max_length: PositiveInt = 128
    epochs: PositiveInt = 20
    patience: PositiveInt = 3
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 1e-3

    @abstractmethod
    def body(self, inputs: int) -> Convolution | BothWays: ...

    def train(self, track: Track) -> Classifier:
        if self.vectors and self.tokens == "subword":
            raise Refusal("A .vec file holds words, so vectors does not go with tokens=subword.")
        if self.static and not self.vectors:
            raise Refusal("static=true keeps pretrained vectors as they are. Give vectors=FILE.")
        if self.tokens == "subword":
            tokenizer = vocabularies.subwords(track.train.texts, cleaning.kulkarni(), self.subwords)
        else:
            tokenizer = vocabularies.words(track.train.texts, cleaning.kulkarni())
        known = read_vectors(self.vectors, tokenizer.get_vocab()) if self.vectors else {}
        width = len(next(iter(known.values()))) if known else self.width
        table = torch.empty(tokenizer.get_vocab_size(), width).uniform_(-0.05, 0.05)
        for row, vector in known.items():
            table[row] = vector
        embedding = nn.Embedding.from_pretrained(table, freeze=self.static)

        network = MaxPooled(embedding, self.body(width), len(track.labels))
        classifier = Classifier(
            network, {"words": vocabularies.limited(tokenizer, self.max_length)}
        )
        optimizer = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
        plan = Plan(self.epochs, self.batch_size, self.patience)
        fit_classifier(classifier, track, optimizer, plan)
        return classifier


class Cnn(MahaSentRecipe):
    """The CNN of Kulkarni et al. 2021: filters of width 3, max pooling and a dense layer."""

    def body(self, inputs: int) -> Convolution:
        return Convolution(inputs, self.width)


class BilstmMaxpool(MahaSentRecipe):
    """The BiLSTM of Kulkarni et al. 2021, with max pooling and a dense layer."""

    def body(self, inputs: int) -> BothWays:
        return BothWays(inputs, self.width)
