"""The three models of Pavan Kumar et al. 2021, as the authors' Keras notebooks have them."""

from abc import abstractmethod
from typing import Any, ClassVar

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn

from reference_models import cleaning, vocabularies
from reference_models.classifier import Classifier
from reference_models.recipe import Recipe
from reference_models.track import Track
from reference_models.training import Plan, fit_classifier

TAMIL, MALAYALAM, KANNADA = (f"dravidian-2021/{x}" for x in ("tamil", "malayalam", "kannada"))
LENGTHS = {TAMIL: 124, MALAYALAM: 229, KANNADA: 96}
WIDTH, STATE, POOL = 100, 32, 5
KERAS_EPSILON = 1e-7
EMBEDDING_LEVELS = 127


class Unmasked(nn.Module):
    """The notebooks mask nothing: padding is a word like any other."""

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        logits: Tensor = self.layers(ids)
        return logits


class Transpose(nn.Module):
    def forward(self, states: Tensor) -> Tensor:
        return states.transpose(1, 2)


class FinalStates(nn.Module):
    """A BiLSTM's two last states, joined."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, STATE, batch_first=True, bidirectional=True)

    def forward(self, states: Tensor) -> Tensor:
        _, (final, _) = self.lstm(states)
        return torch.cat([final[0], final[1]], 1)


class DravidianRecipe(Recipe):
    BATCH_SIZES: ClassVar[dict[str, int]]

    epochs: PositiveInt = 100
    patience: PositiveInt = 10
    learning_rate: PositiveFloat = 0.01
    l2: NonNegativeFloat = 0.01
    length: PositiveInt | None = None
    batch_size: PositiveInt | None = None

    @abstractmethod
    def layers(self, track: Track, length: int) -> list[nn.Module]:
        """Those after the embedding."""

    @abstractmethod
    def regularizes_embedding(self, track: Track) -> bool: ...

    def train(self, track: Track) -> Classifier:
        length = max(POOL, self.length or LENGTHS.get(track.name, LENGTHS[KANNADA]))
        tokenizer = vocabularies.words(track.train.texts, cleaning.pavan_kumar())
        # Keras cuts a long text at its start.
        tokenizer.enable_truncation(length, direction="left")
        tokenizer.enable_padding(pad_token=vocabularies.PAD, length=length)

        embedding = nn.Embedding(tokenizer.get_vocab_size(), WIDTH)
        network = Unmasked(embedding, *self.layers(track, length))
        network.apply(_initialize_as_keras)
        regularized = self.regularizes_embedding(track)
        if regularized:
            nn.init.orthogonal_(embedding.weight)
        groups: list[dict[str, Any]] = [
            # The gradient of l2 times the sum of squares.
            {"params": [embedding.weight], "weight_decay": 2 * self.l2 if regularized else 0},
            {"params": [p for p in network.parameters() if p is not embedding.weight]},
        ]
        optimizer = torch.optim.Adam(groups, self.learning_rate, eps=KERAS_EPSILON, fused=True)
        batch_size = self.batch_size or self.BATCH_SIZES.get(track.name, 128)
        counts = torch.tensor(track.train.classes).bincount()

        classifier = Classifier(network, {"words": tokenizer})
        plan = Plan(self.epochs, batch_size, self.patience)
        fit_classifier(classifier, track, optimizer, plan, counts.sum() / counts, _keras_auc)
        _round(embedding.weight)
        return classifier


class CnnLstm(DravidianRecipe):
    """Model 1 of Pavan Kumar et al. 2021: a convolution, max pooling and a BiLSTM."""

    BATCH_SIZES = {TAMIL: 256}

    def regularizes_embedding(self, track: Track) -> bool:
        return track.name != TAMIL

    def layers(self, track: Track, length: int) -> list[nn.Module]:
        dropout = 0.1 if track.name == TAMIL else 0
        return [
            Transpose(),
            nn.Conv1d(WIDTH, 128, kernel_size=5, padding=2),
            nn.ReLU(),
            nn.MaxPool1d(POOL),
            Transpose(),
            nn.Dropout(dropout),
            FinalStates(128),
            nn.Linear(2 * STATE, 32),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(32, len(track.labels)),
        ]


class Bilstm(DravidianRecipe):
    """Model 2 of Pavan Kumar et al. 2021: a BiLSTM over word embeddings."""

    BATCH_SIZES = {TAMIL: 256, MALAYALAM: 64}

    def regularizes_embedding(self, track: Track) -> bool:
        return True

    def layers(self, track: Track, length: int) -> list[nn.Module]:
        return [FinalStates(WIDTH), nn.Linear(2 * STATE, len(track.labels))]


class Dnn(DravidianRecipe):
    """Model 3 of Pavan Kumar et al. 2021: a dense layer over the flattened word embeddings."""

    BATCH_SIZES = {TAMIL: 64, MALAYALAM: 64}

    def regularizes_embedding(self, track: Track) -> bool:
        return False

    def layers(self, track: Track, length: int) -> list[nn.Module]:
        hidden = nn.Linear(length * WIDTH, 128)
        return [nn.Flatten(), hidden, nn.ReLU(), nn.Linear(128, len(track.labels))]


@torch.no_grad()
def _initialize_as_keras(layer: nn.Module) -> None:
    for name, weights in layer.named_parameters(recurse=False):
        if isinstance(layer, nn.Embedding):
            weights.uniform_(-0.05, 0.05)
        elif name.startswith("weight_hh"):
            nn.init.orthogonal_(weights)
        elif name.startswith("weight"):
            nn.init.xavier_uniform_(weights)
        else:
            weights.zero_()
        if name.startswith("bias_ih"):
            weights[STATE : 2 * STATE] = 1  # The forget gate starts open.
        elif name.startswith("bias_hh"):
            weights.requires_grad_(False)  # Keras has one bias where PyTorch has two.


def _keras_auc(track: Track, logits: Tensor) -> float:
    gold = nn.functional.one_hot(torch.tensor(track.dev.classes), len(track.labels))
    return float(roc_auc_score(gold.flatten(), logits.softmax(1).flatten()))


@torch.no_grad()
def _round(weights: Tensor) -> None:
    """To 255 values, which a zip holds in a fraction of the room."""
    step = weights.abs().max() / EMBEDDING_LEVELS
    weights.copy_((weights / step).round().to(torch.int8) * step)
