"""The AWD-LSTM language model of Merity et al. 2018, which ULMFiT starts from."""

from itertools import pairwise
from pathlib import Path
from pickle import UnpicklingError

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from reference_models import Refusal

# The shares that are dropped: fastai's, at the half strength that it suggests for small sets.
WORDS, INPUTS, RECURRENT_WEIGHTS, STATES = 0.025, 0.2, 0.25, 0.15


class AwdLstm(nn.Module):
    def __init__(self, tokens: int, width: int, hidden: int, layers: int = 3) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, width)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        widths = pairwise([width, *[hidden] * (layers - 1), width])
        self.layers = nn.ModuleList(nn.LSTM(a, b, batch_first=True) for a, b in widths)
        self.bias = nn.Parameter(torch.zeros(tokens))

    @torch.no_grad()
    def start_from_counts(self, corpus_ids: list[int]) -> None:
        """Otherwise the layers saturate to express the tokens' frequencies, and learn no more."""
        counts = 1 + torch.tensor(corpus_ids, dtype=torch.long).bincount(minlength=len(self.bias))
        self.bias.copy_((counts / counts.sum()).log())

    def forward(self, ids: Tensor) -> Tensor:
        states: Tensor = self.embedding(ids)
        if not self.training:
            for layer in self.layers:
                states = layer(states)[0]
            return states
        states = states * dropout(torch.ones(len(self.bias), 1), WORDS)[ids]
        for depth, layer in enumerate(self.layers):
            # The same units are dropped at every token.
            states = states * dropout(torch.ones_like(states[:, :1]), STATES if depth else INPUTS)
            thinned = dropout(layer.get_parameter("weight_hh_l0"), RECURRENT_WEIGHTS)
            states = torch.func.functional_call(layer, {"weight_hh_l0": thinned}, states)[0]
        return states

    def next_token_loss(self, ids: Tensor, mask: Tensor) -> Tensor:
        """The decoder shares the embedding's weights."""
        followed = mask[:, 1:] == 1
        logits = self(ids)[:, :-1][followed] @ self.embedding.weight.T + self.bias
        loss = nn.functional.cross_entropy(logits, ids[:, 1:][followed], reduction="sum")
        return loss / followed.sum().clamp(min=1)

    @staticmethod
    def from_fastai(file: Path) -> "AwdLstm":
        """Loads the weights that a fastai language model learner saves."""
        try:
            saved = torch.load(file, map_location="cpu", weights_only=True)
            saved = saved.get("model", saved)
            state = {"embedding.weight": saved["0.encoder.weight"], "bias": saved["1.decoder.bias"]}
            layers = sum(name.endswith("weight_hh_l0_raw") for name in saved)
            for i in range(layers):
                state[f"layers.{i}.weight_hh_l0"] = saved[f"0.rnns.{i}.weight_hh_l0_raw"]
                for name in ("weight_ih_l0", "bias_ih_l0", "bias_hh_l0"):
                    state[f"layers.{i}.{name}"] = saved[f"0.rnns.{i}.module.{name}"]
            tokens, width = state["embedding.weight"].shape
            model = AwdLstm(tokens, width, state["layers.0.weight_hh_l0"].shape[1], layers)
            model.load_state_dict(state)
        except (UnpicklingError, EOFError, KeyError, AttributeError, RuntimeError) as error:
            raise Refusal(
                f"{file} does not hold a fastai AWD-LSTM's weights, as `learn.save` writes them."
            ) from error
        return model
