"""From a vector for each token to one for the text, whatever padding follows it."""

from torch import Tensor

FAR_BELOW = -1e4


def maximum(states: Tensor, mask: Tensor) -> Tensor:
    return states.masked_fill(mask[..., None] == 0, FAR_BELOW).amax(1)


def mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def last(states: Tensor, mask: Tensor) -> Tensor:
    is_last = mask * (mask.cumsum(1) == mask.sum(1, keepdim=True))
    return mean(states, is_last)
