"""The choices that decide what is trained, and their form as URL parameters."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Self

from tokenizers_impl import (
    ALGORITHMS,
    BASE_ALGORITHMS,
    DIGIT_RULES,
    PRETOKENIZERS,
    InputError,
    Recipe,
)
from tokenizers_impl.errors import check_choice
from tokenizers_impl.model import FIRST_ID
from tokenizers_impl.wordpiece import WORDPIECE_SCORES
from tokenprism.catalogue import UPLOADED
from tokenprism.corpus import ntrex
from tokenprism.corpus.demos import DEMOS
from tokenprism.pretrained import hub_name
from tokenprism.wording import link_refusal

DEMO_IDS = tuple(DEMOS)
UPLOAD, BUNDLED, NTREX = "upload", "demo", "ntrex"
_OWN_DIGITS = "own"

# Limits for widgets and links. The command line has no upper ones.
VOCAB_SIZES = range(FIRST_ID + 1, 200_001)
MIN_COUNTS = range(1, 1_000_001)
SAMPLES = range(1, 101)
TRANSITIONS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
EXPONENTS = (0.0, 0.1, 0.3, 0.5, 0.7, 1.0)
MAX_PRETRAINED = 12

RECIPE_OPTIONS = tuple(each.name for each in fields(Recipe) if each.name != "algorithm")
_READ_BY = {"min_count": "word", "wordpiece_score": "wordpiece", "transition": "superbpe"}
_recipe = lru_cache(256)(Recipe)


@dataclass(frozen=True)
class Settings:
    corpus: str = DEMO_IDS[0]
    algorithms: tuple[str, ...] = BASE_ALGORITHMS
    vocab_size: int = Recipe.vocab_size
    pretokenizer: str = Recipe.pretokenizer
    digits: str | None = Recipe.digits
    nfc: bool = Recipe.nfc
    lowercase: bool = Recipe.lowercase
    min_count: int = Recipe.min_count
    wordpiece_score: str = Recipe.wordpiece_score
    transition: float = Recipe.transition
    language_exponent: float = Recipe.language_exponent
    pretrained: tuple[str, ...] = ()
    parallel: str = BUNDLED
    ntrex: tuple[str, ...] = ntrex.USUAL
    sample: int = 100
    """The percentage of the corpus to use."""

    @property
    def tokenizers(self) -> tuple[str, ...]:
        return *self.algorithms, *self.pretrained

    def recipe(self, algorithm: str) -> Recipe:
        """Options that the algorithm does not read keep their defaults, so nothing retrains."""
        names = (name for name in RECIPE_OPTIONS if _READ_BY.get(name, algorithm) == algorithm)
        return _recipe(algorithm, **{name: getattr(self, name) for name in names})

    def to_query(self, whole: bool = False) -> dict[str, str]:
        """The settings that differ from the defaults, or all of them."""
        defaults = vars(Settings())
        changed = (name for name, value in vars(self).items() if whole or value != defaults[name])
        return {name: _written(getattr(self, name)) for name in changed}

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> tuple[Self, list[str]]:
        """The settings that are valid, and a message for each that is not."""
        values, problems = {}, []
        for name in query.keys() & _PARSERS.keys():
            try:
                values[name] = _PARSERS[name](query[name])
            except InputError as error:
                problems.append(link_refusal(name, error))
        return cls(**values), sorted(problems)


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(value)
    return _OWN_DIGITS if value is None else str(value).lower()


def _one_of(choices: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        check_choice("value", text, choices)
        return text

    return parse


def _within(allowed: range) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and int(text) in allowed):
            raise InputError(f"{text!r} is not a whole number from {allowed[0]} to {allowed[-1]}.")
        return int(text)

    return parse


def _flag(text: str) -> bool:
    return _one_of(("true", "false"))(text) == "true"


def _many_of(choices: Collection[str]) -> Callable[[str], tuple[str, ...]]:
    return lambda text: tuple(dict.fromkeys(map(_one_of(choices), filter(None, text.split(",")))))


def _step_of(steps: Collection[float]) -> Callable[[str], float]:
    spellings = {spelling for step in steps for spelling in (str(step), f"{step:g}")}
    return lambda text: float(_one_of(sorted(spellings))(text))


def pretrained_names(typed: Iterable[str]) -> tuple[str, ...]:
    names = [name if name.startswith(UPLOADED) else hub_name(name) for name in typed if name]
    if len(set(names)) > MAX_PRETRAINED:
        raise InputError(f"The limit is {MAX_PRETRAINED} production tokenizers at a time.")
    return tuple(dict.fromkeys(names))


_PARSERS: dict[str, Callable[[str], Any]] = {
    "corpus": _one_of((*DEMO_IDS, UPLOAD)),
    "algorithms": _many_of(ALGORITHMS),
    "pretrained": lambda text: pretrained_names(text.split(",")),
    "vocab_size": _within(VOCAB_SIZES),
    "pretokenizer": _one_of(PRETOKENIZERS),
    "digits": lambda text: None if text == _OWN_DIGITS else _one_of(DIGIT_RULES)(text),
    "nfc": _flag,
    "lowercase": _flag,
    "min_count": _within(MIN_COUNTS),
    "wordpiece_score": _one_of(WORDPIECE_SCORES),
    "transition": _step_of(TRANSITIONS),
    "language_exponent": _step_of(EXPONENTS),
    "parallel": _one_of((BUNDLED, NTREX, UPLOAD)),
    "ntrex": _many_of(ntrex.checksums()),
    "sample": _within(SAMPLES),
}
