"""The patterns that cut text into pieces. No token spans two pieces."""

from dataclasses import dataclass
from typing import NamedTuple

from tokenizers_impl.errors import check_choice
from tokenizers_impl.normalizer import Normalizer

DIGIT_RULES = {
    "runs": r"\p{N}+",
    "single": r"\p{N}",
    "left3": r"\p{N}{1,3}",
    # Only a number's first digit looks ahead, which keeps the time linear in its length.
    "right3": r"(?<!\p{N})\p{N}{1,2}(?=(?:\p{N}{3})*+(?!\p{N}))|\p{N}{1,3}",
}

_DIGITS = "<digits>"
_CLITIC = "(?:[sdmt]|ll|ve|re)"
_LETTER = "[\\p{L}\\p{M}\u200c\u200d]"
_SYMBOLS = r" ?[^\s\p{L}\p{N}]+"
_SPACE = r"\s+(?!\S)|\s+"
_TRAILING_SPACE = r"\s++$"

APOSTROPHES, CLITIC_LENGTH = "'’", 2
CLASSES = {
    "a": r"\p{L}",
    "\u0301": _LETTER,
    "0": r"\p{N}",
    " ": " ",
    "\n": r"[\r\n]",
    "\t": r"\s",
    **{mark: mark for mark in APOSTROPHES},
    ".": ".",
}
"""What the patterns tell apart, clitics aside, by a member of each. The first to fit counts."""

SPACED_WORD = r" ?[^\s\p{N}]+"


class Pretokenizer(NamedTuple):
    alternatives: tuple[str, ...]
    own_digits: str | None
    """None where digits are not set apart from their neighbours."""


PRETOKENIZERS = {
    "unicode": Pretokenizer(
        (f"['’](?i:{_CLITIC})(?!{_LETTER})", f" ?{_LETTER}+", _DIGITS, _SYMBOLS, _SPACE), "left3"
    ),
    "gpt2": Pretokenizer((f"'{_CLITIC}", r" ?\p{L}+", f" ?{_DIGITS}", _SYMBOLS, _SPACE), "runs"),
    "gpt4": Pretokenizer(
        (
            f"'(?i:{_CLITIC})",
            r"[^\r\n\p{L}\p{N}]?\p{L}+",
            _DIGITS,
            _SYMBOLS + r"[\r\n]*",
            _TRAILING_SPACE,
            r"\s*[\r\n]",
            _SPACE,
        ),
        "left3",
    ),
    "whitespace": Pretokenizer((f" ?{_DIGITS}", SPACED_WORD, _SPACE), None),
}


def split_pattern(pretokenizer: str, digits: str | None = None) -> str:
    """The pre-tokenizer's pattern, with `digits` in place of its own digit rule."""
    check_choice("pre-tokenizer", pretokenizer, PRETOKENIZERS)
    alternatives, own_digits = PRETOKENIZERS[pretokenizer]
    rule = own_digits if digits is None else digits
    if rule is None:
        return rf" ?\S+|{_SPACE}"
    check_choice("digit rule", rule, DIGIT_RULES)
    return "|".join(alternatives).replace(_DIGITS, f"(?:{DIGIT_RULES[rule]})")


def remove_end_anchor(pattern: str) -> str:
    """Return `pattern` without the alternative that matches only at the end of a document."""
    return pattern.replace(f"{_TRAILING_SPACE}|", "")


def word_pattern(pattern: str) -> str:
    """Cuts numbers as `pattern` does, and anything else at white space only."""
    rules = (f"{space}(?:{rule})" for space in (" ?", "") for rule in DIGIT_RULES.values())
    digits = next((rule for rule in rules if rule in pattern), f" ?(?:{DIGIT_RULES['runs']})")
    return f"{digits}|{SPACED_WORD}|{_SPACE}"


def phrase_pattern(words: str) -> str:
    """A `word_pattern` that keeps words together where one space parts them."""
    return words.replace(SPACED_WORD, rf"{SPACED_WORD}(?: [^\s\p{{N}}]+)*+")


def all_patterns() -> set[str]:
    """Return every pattern that an exported file can hold; `gpt4` occurs without its anchor too."""
    patterns = {
        split_pattern(name, rule) for name in PRETOKENIZERS for rule in (None, *DIGIT_RULES)
    }
    return patterns | set(map(remove_end_anchor, patterns))


@dataclass(frozen=True)
class Splitter:
    """Everything that happens to text before a model sees it."""

    pattern: str
    normalizer: Normalizer
