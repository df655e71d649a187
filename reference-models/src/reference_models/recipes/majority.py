import torch
from torch import Tensor, nn

from reference_models import cleaning, vocabularies
from reference_models.classifier import Classifier
from reference_models.recipe import Recipe
from reference_models.track import Track


class Prior(nn.Module):
    def __init__(self, classes: list[int]) -> None:
        super().__init__()
        self.shares = nn.Buffer(torch.tensor(classes).bincount() / len(classes))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.shares.expand(ids.shape[0], -1)


class Majority(Recipe):
    """The commonest class of the training items, whatever the text."""

    def train(self, track: Track) -> Classifier:
        no_words = vocabularies.limited(vocabularies.words([], cleaning.light()), max_length=1)
        return Classifier(Prior(track.train.classes), {"words": no_words})
