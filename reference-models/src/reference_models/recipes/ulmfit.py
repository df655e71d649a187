import logging
from pathlib import Path

import torch
from pydantic import Field, FilePath, PositiveFloat, PositiveInt
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import Tensor, nn

from reference_models import Refusal, cleaning, pooling, vocabularies
from reference_models.awd_lstm import AwdLstm
from reference_models.classifier import Classifier, Inputs
from reference_models.recipe import Recipe
from reference_models.track import Track
from reference_models.training import Plan, fit, fit_classifier

log = logging.getLogger(__name__)
# Howard and Ruder 2018 divide the learning rate by this from each layer to the one below.
SLOWER = 2.6
DENSE = 50


class ConcatPooled(nn.Module):
    def __init__(self, language_model: AwdLstm, classes: int) -> None:
        super().__init__()
        self.language_model = language_model
        width = 3 * language_model.embedding.embedding_dim
        self.head = nn.Sequential(
            nn.BatchNorm1d(width),
            nn.Dropout(0.2),
            nn.Linear(width, DENSE),
            nn.ReLU(),
            nn.BatchNorm1d(DENSE),
            nn.Dropout(0.1),
            nn.Linear(DENSE, classes),
        )

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.language_model(ids)
        pooled = [pool(states, mask) for pool in (pooling.last, pooling.maximum, pooling.mean)]
        logits: Tensor = self.head(torch.cat(pooled, 1))
        return logits


class Ulmfit(Recipe):
    """ULMFiT: an AWD-LSTM language model, fine-tuned, then a classifier unfrozen layer by layer."""

    weights: FilePath | None = None
    pieces: FilePath | None = None
    corpus: FilePath | None = None
    # The size of a language model that is pretrained on a corpus.
    subwords: PositiveInt = 8000
    width: PositiveInt = 400
    hidden: PositiveInt = 1152
    corpus_epochs: PositiveInt = 5
    language_epochs: PositiveInt = 3
    epochs: PositiveInt = 4
    # Batch normalization needs two items, and the batches are evened out.
    batch_size: int = Field(default=32, ge=3)
    learning_rate: PositiveFloat = 5e-3
    max_length: PositiveInt = 128

    def train(self, track: Track) -> Classifier:
        language_model, tokenizer = self._pretrained(track)
        log.info("Fine-tuning the language model.")
        self._learn_language(
            language_model, tokenizer, track.train.texts, track, self.language_epochs
        )

        network = ConcatPooled(language_model, len(track.labels)).requires_grad_(False)
        classifier = Classifier(network, {"pieces": tokenizer})
        from_top = [network.head, *reversed(language_model.layers), language_model.embedding]
        for thawed in range(1, len(from_top) + 1):
            log.info("Training the classifier's top %d of %d parts.", thawed, len(from_top))
            from_top[thawed - 1].requires_grad_(True)
            groups = [
                {"params": part.parameters(), "lr": self.learning_rate / SLOWER**depth}
                for depth, part in enumerate(from_top[:thawed])
            ]
            epochs = self.epochs if thawed == len(from_top) else 1
            plan = Plan(epochs, self.batch_size, fine_tuning=True, mixed_lengths=True)
            fit_classifier(classifier, track, torch.optim.AdamW(groups, fused=True), plan)
        return classifier

    def _pretrained(self, track: Track) -> tuple[AwdLstm, Tokenizer]:
        if self.weights and self.pieces and not self.corpus:
            model, tokenizer = AwdLstm.from_fastai(self.weights), _sentencepiece(self.pieces)
            if tokenizer.get_vocab_size() != len(model.bias):
                raise Refusal(
                    f"{self.pieces} has {tokenizer.get_vocab_size()} pieces, but {self.weights}"
                    f" is a model of {len(model.bias)}."
                )
            return model, vocabularies.limited(tokenizer, self.max_length)
        if self.corpus and not (self.weights or self.pieces):
            texts = _lines(self.corpus)
            tokenizer = vocabularies.subwords(texts, cleaning.kulkarni(), self.subwords)
            vocabularies.limited(tokenizer, self.max_length)
            model = AwdLstm(tokenizer.get_vocab_size(), self.width, self.hidden)
            model.start_from_counts([i for text in texts for i in tokenizer.encode(text).ids])
            log.info("Pretraining the language model.")
            self._learn_language(model, tokenizer, texts, track, self.corpus_epochs)
            return model, tokenizer
        raise Refusal(
            "ulmfit needs one language model: either weights=FILE.pth with pieces=FILE.vocab, as"
            " iNLTK's is published, or corpus=FILE with a text on each line, to pretrain one."
        )

    def _learn_language(
        self, model: AwdLstm, tokenizer: Tokenizer, texts: list[str], track: Track, epochs: int
    ) -> None:
        train, dev = (Inputs({"pieces": tokenizer}, part) for part in (texts, track.dev.texts))

        def judge() -> float:
            losses = [model.next_token_loss(*dev.batch(batch)) for batch in dev.sorted_batches()]
            return -float(torch.stack(losses).mean())

        fit(
            model,
            torch.optim.AdamW(model.parameters(), self.learning_rate, fused=True),
            Plan(epochs, self.batch_size, fine_tuning=True),
            train.lengths,
            lambda batch: model.next_token_loss(*train.batch(batch)),
            judge,
        )


def _lines(file: Path) -> list[str]:
    try:
        lines = [line for line in file.read_text("utf-8-sig").split("\n") if line.strip()]
    except UnicodeDecodeError as error:
        raise Refusal(f"{file} is not text in UTF-8: {error}") from error
    if not lines:
        raise Refusal(f"{file} is empty.")
    return lines


def _sentencepiece(file: Path) -> Tokenizer:
    """From the list of pieces and scores that SentencePiece writes beside its model."""
    try:
        pieces = [(piece, float(score)) for piece, score in (x.split("\t") for x in _lines(file))]
        unknown = [piece for piece, _ in pieces].index(vocabularies.UNKNOWN)
    except ValueError as error:
        raise Refusal(
            f"{file} is no SentencePiece .vocab file, which has a piece, a tab and a score on"
            f" each line, and {vocabularies.UNKNOWN} among the pieces."
        ) from error
    tokenizer = Tokenizer(models.Unigram(pieces, unknown))
    tokenizer.normalizer = normalizers.Sequence([cleaning.kulkarni(), normalizers.NFKC()])
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer
