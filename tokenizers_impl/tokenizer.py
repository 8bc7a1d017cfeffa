"""The protocol that metrics and screens rely on, whatever is behind it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from tokenizers_impl.arrays import Bools, Ints, Ragged
from tokenizers_impl.errors import InputError

WHITESPACE_CHANGE = "white space"


@dataclass(frozen=True)
class Encoding:
    """One text's tokens."""

    ids: list[int]
    tokens: list[str]
    """Readable text. A byte that is only part of a character is written like `<0xF0>`."""
    spans: list[tuple[int, int]]
    """UTF-8 byte offsets into the text as it came, before normalisation."""
    unknown: list[bool]
    exact: bool = True
    """False where the spans are estimates: a pretrained tokenizer's tokens don't spell the text."""


class EncodedBatch(NamedTuple):
    """Many texts' tokens: a row of ids for each text, and flat arrays that parallel the ids."""

    ids: Ragged
    starts: Ints
    ends: Ints
    unknown: Bools


class Usage(NamedTuple):
    per_text: Ints
    per_id: Ints

    @classmethod
    def of(cls, ids: Ragged, size: int) -> "Usage":
        return cls(ids.lengths, np.bincount(ids.values, minlength=size))


class Template(NamedTuple):
    """The special ids of a model's input: `before` a `after`, or `before` a `between` b `after`."""

    pad: int
    before: tuple[int, ...]
    between: tuple[int, ...]
    after: tuple[int, ...]

    def around(self, parts: Sequence[Sequence[int]]) -> list[int]:
        ids = [*self.before, *parts[0]]
        for part in parts[1:]:
            ids += [*self.between, *part]
        return [*ids, *self.after]

    def added(self, parts: int) -> int:
        """How many special tokens go with so many texts."""
        return len(self.around([()] * parts))


class Tokenizer(Protocol):
    @property
    def vocabulary(self) -> Sequence[str]:
        """Each id's readable text."""

    @property
    def spellings(self) -> Sequence[bytes]:
        """The UTF-8 that each id stands for, without marks like ##. The unknown token has none."""

    @property
    def vocab_size(self) -> int:
        """The size reached, special tokens included."""

    @property
    def special_ids(self) -> Sequence[int]: ...

    @property
    def unknown_id(self) -> int | None: ...

    @property
    def template(self) -> Template: ...

    @property
    def dropped_characters(self) -> int:
        """How many characters of the training text the vocabulary had no room for."""

    @property
    def changes(self) -> tuple[str, ...]:
        """How decoded text differs from the NFC input, unknown tokens aside, such as "case".

        A tokenizer with any change is lossy.
        """

    @property
    def has_full_coverage(self) -> bool:
        """Whether no text is out of vocabulary, which requires a token for each byte."""

    @property
    def has_spans(self) -> bool:
        """Whether the spans are exact for every text."""

    def spelling(self, token: int) -> bytes:
        """One of `spellings`, without making them all."""

    def normalize(self, text: str) -> str: ...

    def pieces(self, texts: Iterable[str]) -> list[list[str]]:
        """For each text, the normalised stretches that no token can leave."""

    def encode(self, text: str) -> Encoding: ...

    def encode_batch(self, texts: Iterable[str]) -> EncodedBatch: ...

    def ids(self, texts: Iterable[str]) -> Ragged:
        """A row of ids for each text. Quicker than `encode_batch`."""

    def count(self, texts: Iterable[str]) -> Ints:
        """Tokens per text."""

    def usage(self, texts: Iterable[str]) -> Usage:
        """Tokens per text, and how often each id occurs."""

    def decode(self, ids: Iterable[int]) -> str: ...


def checked_ids(ids: Iterable[int], limit: int) -> list[int]:
    tokens = list(ids)
    for token in tokens:
        if not 0 <= token < limit:
            raise InputError(f"No token has id {token}: ids run from 0 to {limit - 1}.")
    return tokens
