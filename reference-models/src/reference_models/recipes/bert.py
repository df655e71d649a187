"""A pretrained encoder, fine-tuned with a linear classifier on top."""

from collections.abc import Callable

import torch
from pydantic import PositiveFloat, PositiveInt
from tokenizers import normalizers
from torch import Tensor, nn

from reference_models import cleaning
from reference_models.classifier import Classifier
from reference_models.pretrained import Encoder
from reference_models.recipe import Recipe
from reference_models.track import Track
from reference_models.training import Plan, fit_classifier


class Pooled(nn.Module):
    def __init__(
        self, encoder: Encoder, pool: Callable[[Tensor, Tensor], Tensor], classes: int
    ) -> None:
        super().__init__()
        self.encoder, self.pool = encoder, pool
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(encoder.width, classes))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        logits: Tensor = self.head(self.pool(self.encoder(ids, mask), mask))
        return logits


class FineTuning(Recipe):
    encoder: str
    epochs: PositiveInt = 3
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 3e-5
    max_length: PositiveInt = 128
    train_embeddings: bool = True
    bfloat16: bool = False

    def cleaning(self) -> normalizers.Normalizer:
        return cleaning.kulkarni()

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        return states[:, 0]

    def train(self, track: Track) -> Classifier:
        encoder = Encoder(self.encoder, self.cleaning(), self.max_length)
        if not self.train_embeddings:
            encoder.freeze_embeddings()
        network = Pooled(encoder, self.pool, len(track.labels))
        classifier = Classifier(network, {"encoder": encoder.tokenizer})
        optimizer = torch.optim.AdamW(network.parameters(), self.learning_rate, fused=True)
        plan = Plan(self.epochs, self.batch_size, fine_tuning=True, bfloat16=self.bfloat16)
        fit_classifier(classifier, track, optimizer, plan)
        return classifier


class Mbert(FineTuning):
    """Multilingual BERT, fine-tuned on its first token as in Kulkarni et al. 2021."""

    encoder: str = "google-bert/bert-base-multilingual-cased"


class IndicBert(FineTuning):
    """IndicBERT, fine-tuned on its first token as in Kulkarni et al. 2021."""

    encoder: str = "ai4bharat/indic-bert"
