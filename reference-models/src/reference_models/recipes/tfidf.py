"""A linear SVM on word and character n-grams.

The n-grams are counted by tensor operations, both for training and in the exported graph.
scikit-learn's own vectorizer does not come through an export unchanged.
"""

import itertools
import logging

import numpy as np
import torch
from pydantic import PositiveInt
from scipy import sparse
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from reference_models import cleaning, vocabularies
from reference_models.classifier import Classifier, Inputs
from reference_models.recipe import Recipe
from reference_models.track import Track
from reference_models.training import dev_score

log = logging.getLogger(__name__)
WORD = r"[\p{L}\p{M}\p{N}]+|\S"
CHARACTER = r"[\s\S]"
HASH_FACTOR, HASH_MODULUS = 1_000_003, 2**31 - 1
COSTS = (0.05, 0.15, 0.4)
# The tables hold bytes, which keeps a model to about a megabyte.
IDF_STEP, WEIGHT_LEVELS = 1 / 16, 127


class Ngrams(nn.Module):
    """A text's TF-IDF vector of length 1, as hash buckets and what each occurrence adds to one."""

    def __init__(self, longest: int, buckets: int) -> None:
        super().__init__()
        self.longest = longest
        self.idf = nn.Buffer(torch.ones(buckets, dtype=torch.uint8))

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        buckets, counts = [], []
        following, hashes = ids * mask, torch.zeros_like(ids)
        for _ in range(self.longest):
            hashes = ((hashes + following) * HASH_FACTOR) % HASH_MODULUS
            buckets.append(hashes % self.idf.numel())
            same = (hashes[:, :, None] == hashes[:, None, :]).float()
            counts.append((same @ mask[..., None].float())[..., 0].clamp(min=1))
            following = nn.functional.pad(following[:, 1:], (0, 1))
        bucket, count = torch.cat(buckets, 1), torch.cat(counts, 1)
        values = (1 + count.log()) * self.idf[bucket].float() * mask.repeat(1, self.longest)
        length = (values * values / count).sum(1, keepdim=True).sqrt().clamp(min=1)
        return bucket, values / count / length

    def matrix(self, inputs: Inputs) -> sparse.csr_array:
        parts = []
        for batch in inputs.sorted_batches():
            buckets, values = self(*inputs.batch(batch))
            rows = torch.tensor(batch)[:, None].expand_as(buckets)
            parts.append([part[values > 0].numpy() for part in (values, rows, buckets)])
        cells, row, column = map(np.concatenate, zip(*parts, strict=True))
        places = row.astype(np.int32), column.astype(np.int32)
        return sparse.csr_array((cells, places), shape=(len(inputs.lengths), len(self.idf)))

    def learn_idf(self, inputs: Inputs) -> None:
        """An n-gram that only one text has is left out."""
        texts = np.bincount(self.matrix(inputs).indices, minlength=len(self.idf))
        idf = 1 + np.log((1 + len(inputs.lengths)) / (1 + texts))
        self.idf.copy_(torch.tensor((idf / IDF_STEP).round().clip(max=255) * (texts > 1)))


class LinearNgrams(nn.Module):
    def __init__(self, kinds: list[Ngrams], weights: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.kinds = nn.ModuleList(kinds)
        self.offsets = list(itertools.accumulate((len(kind.idf) for kind in kinds), initial=0))
        self.step = float(weights.abs().max()) / WEIGHT_LEVELS or 1.0
        self.weights = nn.Buffer((weights / self.step).round().to(torch.int8))
        self.bias = nn.Buffer(bias.float())

    def forward(self, *tokens: Tensor) -> Tensor:
        scores: Tensor = self.bias
        for i, kind in enumerate(self.kinds):
            buckets, values = kind(*tokens[2 * i : 2 * i + 2])
            weights = self.weights[buckets + self.offsets[i]].float()
            scores = scores + (values[:, None, :] @ weights)[:, 0] * self.step
        return scores


class Tfidf(Recipe):
    """A linear SVM on TF-IDF of word and character n-grams, with its cost chosen on dev."""

    word_ngrams: PositiveInt = 2
    character_ngrams: PositiveInt = 5
    buckets: PositiveInt = 2**19
    max_characters: PositiveInt = 400

    def train(self, track: Track) -> Classifier:
        tokenizers, kinds, train_parts, dev_parts = {}, [], [], []
        for name, pattern, longest in [
            ("characters", CHARACTER, self.character_ngrams),
            ("words", WORD, self.word_ngrams),
        ]:
            tokenizer = vocabularies.matches(pattern, track.train.texts, cleaning.light(), 2)
            tokenizers[name] = vocabularies.limited(tokenizer, self.max_characters)
            inputs = Inputs({name: tokenizer}, track.train.texts)
            ngrams = Ngrams(longest, self.buckets)
            ngrams.learn_idf(inputs)
            kinds.append(ngrams)
            train_parts.append(ngrams.matrix(inputs))
            dev_parts.append(ngrams.matrix(Inputs({name: tokenizer}, track.dev.texts)))
        train, dev = sparse.hstack(train_parts, "csr"), sparse.hstack(dev_parts, "csr")
        return Classifier(LinearNgrams(kinds, *_best_svm(track, train, dev)), tokenizers)


def _best_svm(
    track: Track, train: sparse.csr_array, dev: sparse.csr_array
) -> tuple[Tensor, Tensor]:
    """Its weights, a column for each class, and its bias."""
    candidates = []
    for cost, class_weight in itertools.product(COSTS, [None, "balanced"]):
        svm = LinearSVC(C=cost, class_weight=class_weight, tol=0.01, random_state=0)
        svm.fit(train, track.train.classes)
        weights, bias = svm.coef_.T, svm.intercept_
        if len(track.labels) == 2:
            weights, bias = np.hstack([-weights, weights]), np.hstack([-bias, bias])
        score = dev_score(track, torch.tensor(dev @ weights + bias))
        log.info("Cost %s, class weights %s: %.4f on dev", cost, class_weight, score)
        candidates.append((score, torch.tensor(weights), torch.tensor(bias)))
    return max(candidates, key=lambda candidate: candidate[0])[1:]
