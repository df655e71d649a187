"""A network with its tokenizers, fed as Holdout's model contract feeds it."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

BATCH_TOKENS = 2048


class Tokens:
    """Texts as one tokenizer's ids."""

    def __init__(self, tokenizer: Tokenizer, texts: Sequence[str]) -> None:
        padding = tokenizer.padding or {}
        self._pad_id: int = padding["pad_id"]
        self._fixed_length: int = padding["length"] or 0
        self._rows = []
        for text in texts:
            encoding = tokenizer.encode(text)
            # Holdout counts a text without tokens as one padding token.
            ids = encoding.ids[: sum(encoding.attention_mask)] or [self._pad_id]
            self._rows.append(torch.tensor(ids))
        self.lengths = [self._fixed_length or len(row) for row in self._rows]

    def batch(self, items: Sequence[int]) -> tuple[Tensor, Tensor]:
        """The padded ids and their mask."""
        rows = [self._rows[item] for item in items]
        places = torch.arange(max(self.lengths[item] for item in items))
        mask = places < torch.tensor([len(row) for row in rows])[:, None]
        ids = torch.full(mask.shape, self._pad_id).masked_scatter(mask, torch.cat(rows))
        return ids, mask.long()


class Inputs:
    """Texts as a network takes them: ids and a mask for each of its tokenizers."""

    def __init__(self, tokenizers: dict[str, Tokenizer], texts: Sequence[str]) -> None:
        self._tokens = [Tokens(tokenizer, texts) for tokenizer in tokenizers.values()]
        self.lengths = self._tokens[0].lengths

    def batch(self, items: Sequence[int]) -> tuple[Tensor, ...]:
        return tuple(tensor for tokens in self._tokens for tensor in tokens.batch(items))

    def sorted_batches(self) -> list[list[int]]:
        """Every item, in batches that need little padding."""
        batches: list[list[int]] = [[]]
        for item in sorted(range(len(self.lengths)), key=self.lengths.__getitem__):
            if len(batches[-1]) * self.lengths[item] >= BATCH_TOKENS:
                batches.append([])
            batches[-1].append(item)
        return batches


@dataclass(frozen=True)
class Classifier:
    network: nn.Module
    tokenizers: dict[str, Tokenizer]
    """By name, in the order of the network's arguments."""

    def encode(self, texts: Sequence[str]) -> Inputs:
        return Inputs(self.tokenizers, texts)

    @torch.no_grad()
    def outputs(self, inputs: Inputs, *, bfloat16: bool = False) -> Tensor:
        """A row for each text."""
        self.network.eval()
        batches = inputs.sorted_batches()
        with torch.autocast("cpu", enabled=bfloat16):
            rows = torch.cat([self.network(*inputs.batch(batch)).float() for batch in batches])
        return rows[torch.tensor([item for batch in batches for item in batch]).argsort()]

    def predict(self, texts: Sequence[str]) -> list[int]:
        return self.outputs(self.encode(texts)).argmax(1).tolist()
