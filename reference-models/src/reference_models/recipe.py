"""What every recipe is: its settings, with their defaults, and a way to train."""

from abc import ABC, abstractmethod

from pydantic import BaseModel, ConfigDict

from reference_models.classifier import Classifier
from reference_models.track import Track


class Recipe(BaseModel, ABC):
    """The first line of a recipe's docstring describes the model on its card."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @abstractmethod
    def train(self, track: Track) -> Classifier: ...

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").splitlines()[0]
