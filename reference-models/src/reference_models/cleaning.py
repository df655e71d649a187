"""Cleaning as a tokenizer's normalizer, so that an exported model takes raw text."""

from tokenizers import Regex, normalizers

# SentiMix's texts are tokens joined by spaces: "https // t . co / abc" and "@ some _ one".
URL = r"https?(?:://\S*| // t(?: \. )?co / \w+)|www\.\S+|pic\.twitter\.com/\S+"
MENTION = r"@ ?\w+(?: _+ \w+)*"
HASHTAG = r"#\w+"
EMOJI = r"[\x{1F000}-\x{1FAFF}\x{2600}-\x{27BF}\x{2B00}-\x{2BFF}\x{FE0F}]"
ASCII_PUNCTUATION = r"[!-/:-@\[-`{-~]"
# Marks are the vowel signs of Indian scripts, and the two joiners shape their letters.
SYMBOL = r"[^\p{L}\p{M}\p{N}\s\x{200C}\x{200D}]|\x{FE0F}"


def _replacing(*patterns: str, by: str = " ") -> normalizers.Normalizer:
    return normalizers.Replace(Regex("|".join(patterns)), by)


def _tidily(*steps: normalizers.Normalizer) -> normalizers.Normalizer:
    return normalizers.Sequence([*steps, _replacing(r"\s+"), normalizers.Strip()])


def kulkarni() -> normalizers.Normalizer:
    return _tidily(_replacing(URL, MENTION, HASHTAG), _replacing(SYMBOL))


def pavan_kumar() -> normalizers.Normalizer:
    return _tidily(
        _replacing(EMOJI, by=""),
        normalizers.Lowercase(),
        _replacing(URL, MENTION, HASHTAG),
        _replacing(ASCII_PUNCTUATION, by=""),
    )


def light() -> normalizers.Normalizer:
    """Keeps emoji, hashtags and punctuation, which carry sentiment."""
    return _tidily(_replacing(URL, MENTION), normalizers.Lowercase())
