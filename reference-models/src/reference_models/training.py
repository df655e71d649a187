"""The one training loop, and the choice between candidates on dev."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from sklearn import metrics
from torch import Tensor, nn

from reference_models import Refusal
from reference_models.classifier import Classifier
from reference_models.track import Track

log = logging.getLogger(__name__)
BATCHES_SORTED_TOGETHER = 20
WARM_UP_SHARE = 0.1


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_size: int
    patience: int | None = None
    """Epochs without a gain on dev, after which training stops."""
    fine_tuning: bool = False
    """Clips the gradients, and has the rate rise for a tenth of the steps and then fall to 0."""
    bfloat16: bool = False
    mixed_lengths: bool = False
    """For batch normalization, which would otherwise learn on texts of one length at a time."""


def dev_score(track: Track, logits: Tensor) -> float:
    """For choosing only. Every reported score comes from Holdout."""
    predicted = logits.argmax(1).tolist()
    average = {"accuracy": "micro", "weighted_f1": "weighted"}.get(track.metric, "macro")
    return float(metrics.f1_score(track.dev.classes, predicted, average=average, zero_division=0))


def fit(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    plan: Plan,
    lengths: Sequence[int],
    loss: Callable[[list[int]], Tensor],
    judge: Callable[[], float],
) -> None:
    """Lowers the loss of batches of items, and leaves the network at its best epoch on dev."""
    steps = plan.epochs * math.ceil(len(lengths) / plan.batch_size)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: _rise_and_fall((step + 0.5) / steps) if plan.fine_tuning else 1
    )
    frozen = {name for name, weights in network.named_parameters() if not weights.requires_grad}
    best_score, best_epoch, best_state = -math.inf, 0, {}
    for epoch in range(1, plan.epochs + 1):
        network.train()
        for batch in _shuffled_batches(lengths, plan):
            optimizer.zero_grad()
            with torch.autocast("cpu", enabled=plan.bfloat16):
                batch_loss = loss(batch)
            if not batch_loss.isfinite():
                raise Refusal(f"The loss diverged in epoch {epoch}. Try a lower learning_rate.")
            batch_loss.backward()
            if plan.fine_tuning:
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
        network.eval()
        with torch.no_grad():
            score = judge()
        log.info("Epoch %d: %.4f on dev, at %.0f s of CPU", epoch, score, time.process_time())
        if score > best_score:
            best_score, best_epoch = score, epoch
            best_state = {k: v.clone() for k, v in network.state_dict().items() if k not in frozen}
        elif epoch - best_epoch == plan.patience:
            break
    network.load_state_dict(best_state, strict=False)


def fit_classifier(
    classifier: Classifier,
    track: Track,
    optimizer: torch.optim.Optimizer,
    plan: Plan,
    class_weights: Tensor | None = None,
    score: Callable[[Track, Tensor], float] = dev_score,
) -> None:
    train, dev = classifier.encode(track.train.texts), classifier.encode(track.dev.texts)
    gold = torch.tensor(track.train.classes)

    def loss(batch: list[int]) -> Tensor:
        logits = classifier.network(*train.batch(batch))
        # As in Keras, the mean is over the items and not over their weights.
        return nn.functional.cross_entropy(
            logits, gold[batch], class_weights, reduction="none"
        ).mean()

    def judge() -> float:
        return score(track, classifier.outputs(dev, bfloat16=plan.bfloat16))

    fit(classifier.network, optimizer, plan, train.lengths, loss, judge)


def _rise_and_fall(progress: float) -> float:
    return max(0, min(progress / WARM_UP_SHARE, (1 - progress) / (1 - WARM_UP_SHARE)))


def _shuffled_batches(lengths: Sequence[int], plan: Plan) -> list[list[int]]:
    """Items of like length share a batch, since padding costs as much as text."""
    order = torch.randperm(len(lengths))
    size = plan.batch_size
    window = size if plan.mixed_lengths else size * BATCHES_SORTED_TOGETHER
    by_length = [
        part[torch.tensor(lengths)[part].argsort(stable=True)] for part in order.split(window)
    ]
    batches = torch.cat(by_length).tensor_split(math.ceil(len(lengths) / size))
    return [batches[i].tolist() for i in torch.randperm(len(batches)).tolist()]
