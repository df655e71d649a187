import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from reference_models import cleaning, pooling
from reference_models.classifier import Classifier
from reference_models.pretrained import Encoder, SentenceEncoder
from reference_models.recipe import Recipe
from reference_models.track import Track
from reference_models.training import Plan, dev_score, fit


class Joined(nn.Module):
    """The two encodings side by side, and then whatever the head makes of them."""

    def __init__(self, xlmr: Encoder, use: SentenceEncoder) -> None:
        super().__init__()
        self.xlmr, self.use = xlmr, use
        self.head: nn.Module = nn.Identity()

    def forward(self, ids: Tensor, mask: Tensor, use_ids: Tensor, use_mask: Tensor) -> Tensor:
        encodings = [pooling.mean(self.xlmr(ids, mask), mask), self.use(use_ids, use_mask)]
        outputs: Tensor = self.head(torch.cat(encodings, 1))
        return outputs


class Standardize(nn.Module):
    """XLM-R's encodings of all texts lie close together, and on another scale than the others."""

    def __init__(self, encodings: Tensor) -> None:
        super().__init__()
        self.mean = nn.Buffer(encodings.mean(0))
        self.deviation = nn.Buffer(encodings.std(0).clamp(min=1e-3))

    def forward(self, encodings: Tensor) -> Tensor:
        return (encodings - self.mean) / self.deviation


class XlmrUse(Recipe):
    """Pradhan and Sharma 2022: a dense tanh network on XLM-R's and a sentence encoder's vectors."""

    encoder: str = "FacebookAI/xlm-roberta-base"
    # The multilingual Universal Sentence Encoder is a TensorFlow graph. This is its distillation.
    sentence_encoder: str = "sentence-transformers/distiluse-base-multilingual-cased-v2"
    hidden: PositiveInt = 256
    epochs: PositiveInt = 60
    patience: PositiveInt = 15
    batch_size: PositiveInt = 64
    learning_rate: PositiveFloat = 3e-4
    max_length: PositiveInt = 64
    bfloat16: bool = False

    def train(self, track: Track) -> Classifier:
        xlmr = Encoder(self.encoder, cleaning.light(), self.max_length)
        use = SentenceEncoder(self.sentence_encoder, cleaning.light(), self.max_length)
        network = Joined(xlmr, use)
        classifier = Classifier(network, {"xlmr": xlmr.tokenizer, "use": use.encoder.tokenizer})
        # The encoders are not trained, so each text goes through them once.
        train, dev = (
            classifier.outputs(classifier.encode(split.texts), bfloat16=self.bfloat16)
            for split in (track.train, track.dev)
        )
        gold = torch.tensor(track.train.classes)
        network.head = head = nn.Sequential(
            Standardize(train),
            nn.Dropout(0.3),
            nn.Linear(train.shape[1], self.hidden),
            nn.Tanh(),
            nn.Dropout(0.3),
            nn.Linear(self.hidden, len(track.labels)),
        )
        fit(
            head,
            torch.optim.AdamW(head.parameters(), self.learning_rate, fused=True),
            Plan(self.epochs, self.batch_size, self.patience),
            lengths=[1] * len(train),
            loss=lambda batch: nn.functional.cross_entropy(head(train[batch]), gold[batch]),
            judge=lambda: dev_score(track, head(dev)),
        )
        return classifier
