"""Tokenizers that are fitted on the training texts."""

from collections.abc import Iterable

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers

PAD, UNKNOWN = "<pad>", "<unk>"
EVERY_TOKEN = 10_000_000


def limited(tokenizer: Tokenizer, max_length: int, pad_token: str = PAD) -> Tokenizer:
    """Writes the cutting and padding into the tokenizer, where Holdout reads them."""
    tokenizer.enable_truncation(max_length)
    tokenizer.enable_padding(pad_id=tokenizer.token_to_id(pad_token) or 0, pad_token=pad_token)
    return tokenizer


def _fitted(
    texts: Iterable[str],
    cleaning: normalizers.Normalizer,
    splitting: pre_tokenizers.PreTokenizer,
    model: models.Model,
    trainer: trainers.Trainer,
) -> Tokenizer:
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = cleaning
    tokenizer.pre_tokenizer = splitting
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def matches(
    pattern: str, texts: Iterable[str], cleaning: normalizers.Normalizer, min_count: int = 1
) -> Tokenizer:
    """Each match of the pattern is a token."""
    trainer = trainers.WordLevelTrainer(
        vocab_size=EVERY_TOKEN,
        min_frequency=min_count,
        special_tokens=[PAD, UNKNOWN],
        show_progress=False,
    )
    splitting = pre_tokenizers.Split(Regex(pattern), "removed", invert=True)
    return _fitted(texts, cleaning, splitting, models.WordLevel(unk_token=UNKNOWN), trainer)


def words(texts: Iterable[str], cleaning: normalizers.Normalizer) -> Tokenizer:
    return matches(r"\S+", texts, cleaning)


def subwords(texts: Iterable[str], cleaning: normalizers.Normalizer, size: int) -> Tokenizer:
    trainer = trainers.BpeTrainer(
        vocab_size=size, special_tokens=[PAD, UNKNOWN], show_progress=False
    )
    model = models.BPE(unk_token=UNKNOWN)
    return _fitted(texts, cleaning, pre_tokenizers.Metaspace(), model, trainer)
