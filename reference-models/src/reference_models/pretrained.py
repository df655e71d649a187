"""Pretrained encoders, by their name on the Hugging Face hub or from a folder."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer, normalizers
from torch import Tensor, nn

from reference_models import Refusal, pooling, vocabularies


class Encoder(nn.Module):
    """A transformer that gives a vector for each token."""

    def __init__(self, name: str, cleaning: normalizers.Normalizer, max_length: int) -> None:
        # The import takes seconds, which the other recipes need not wait for.
        import transformers

        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.model = transformers.AutoModel.from_pretrained(
                name, attn_implementation="eager", dtype="float32"
            )
            published = transformers.AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise Refusal(f"The encoder '{name}' cannot be loaded: {error}") from error
        self.width: int = self.model.config.hidden_size
        self.tokenizer: Tokenizer = published.backend_tokenizer
        own = self.tokenizer.normalizer
        self.tokenizer.normalizer = normalizers.Sequence([cleaning, own] if own else [cleaning])
        max_length = min(max_length, published.model_max_length)
        vocabularies.limited(self.tokenizer, max_length, published.pad_token)

    def freeze_embeddings(self) -> None:
        """They are most of a multilingual encoder's weights, and a small set touches few."""
        self.model.get_input_embeddings().requires_grad_(False)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return states


class SentenceEncoder(nn.Module):
    """A Sentence Transformers model of the distiluse kind: mean pooling, then a tanh layer."""

    DENSE = "2_Dense/model.safetensors"

    def __init__(self, name: str, cleaning: normalizers.Normalizer, max_length: int) -> None:
        super().__init__()
        self.encoder = Encoder(name, cleaning, max_length)
        try:
            file = (
                Path(name, self.DENSE) if Path(name).is_dir() else hf_hub_download(name, self.DENSE)
            )
            weights = load_file(file)
        except OSError as error:
            raise Refusal(f"The sentence encoder '{name}' has no {self.DENSE}.") from error
        self.linear = nn.Linear(self.encoder.width, len(weights["linear.bias"]))
        self.linear.load_state_dict({k.removeprefix("linear."): v for k, v in weights.items()})

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        embedding: Tensor = self.linear(pooling.mean(self.encoder(ids, mask), mask))
        return embedding.tanh()
