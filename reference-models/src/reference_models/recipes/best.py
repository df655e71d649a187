import logging

from pydantic import PositiveInt
from tokenizers import normalizers
from torch import Tensor, nn

from reference_models import cleaning, pooling
from reference_models.classifier import Classifier
from reference_models.recipes.bert import FineTuning
from reference_models.recipes.tfidf import Tfidf
from reference_models.track import Track
from reference_models.training import dev_score

log = logging.getLogger(__name__)
# An SVM's margins are several times smaller than an encoder's logits.
NGRAM_WEIGHTS = (0.5, 1, 2, 3, 4, 6, 10)


class Blend(nn.Module):
    def __init__(self, encoder: nn.Module, ngrams: nn.Module, ngram_weight: float) -> None:
        super().__init__()
        self.encoder, self.ngrams, self.ngram_weight = encoder, ngrams, ngram_weight

    def forward(self, ids: Tensor, mask: Tensor, *ngram_tokens: Tensor) -> Tensor:
        logits: Tensor = self.encoder(ids, mask) + self.ngram_weight * self.ngrams(*ngram_tokens)
        return logits


class Best(FineTuning):
    """A fine-tuned XLM-R and the `tfidf` model, blended with a weight that is chosen on dev."""

    encoder: str = "FacebookAI/xlm-roberta-base"
    epochs: PositiveInt = 4
    max_length: PositiveInt = 64
    train_embeddings: bool = False

    def cleaning(self) -> normalizers.Normalizer:
        return cleaning.light()

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        # On its first token, XLM-R stayed at the commonest class for two epochs of Kannada.
        return pooling.mean(states, mask)

    def train(self, track: Track) -> Classifier:
        ngrams = Tfidf().train(track)
        encoder = super().train(track)
        margins = ngrams.outputs(ngrams.encode(track.dev.texts))
        logits = encoder.outputs(encoder.encode(track.dev.texts), bfloat16=self.bfloat16)
        scores = {weight: dev_score(track, logits + weight * margins) for weight in NGRAM_WEIGHTS}
        log.info("On dev, by the n-grams' weight: %s", {w: round(s, 4) for w, s in scores.items()})
        network = Blend(encoder.network, ngrams.network, max(scores, key=scores.__getitem__))
        return Classifier(network, encoder.tokenizers | ngrams.tokenizers)
