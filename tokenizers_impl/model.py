"""What every algorithm provides: the options that its trainer takes, and the model it yields."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Array, Ints, Ragged, running_totals
from tokenizers_impl.byte_text import readable
from tokenizers_impl.strings import unpacked, utf8, utf8_sizes

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
PAD, UNK, CLS, SEP, MASK = range(len(SPECIAL_TOKENS))
FIRST_ID = len(SPECIAL_TOKENS)
"""The id of the first learnt token."""


@dataclass(frozen=True)
class TrainerOptions:
    vocab_size: int
    min_count: int
    wordpiece_score: str
    transition: float
    record: bool
    """Whether to keep the history, for showing the training step by step."""

    @property
    def room(self) -> int:
        """How many tokens may be learnt."""
        return self.vocab_size - FIRST_ID


class Segmentation(NamedTuple):
    """Tokens that cover each piece from end to end."""

    ids: Ragged
    sizes: Ints
    """The bytes that each token covers."""

    @classmethod
    def of_characters(cls, ids: Ragged, lengths: Array, characters: Array) -> "Segmentation":
        """From tokens that are measured in code points."""
        byte_offsets = running_totals(utf8_sizes(characters))
        return cls(ids, np.diff(byte_offsets[running_totals(lengths)]))


class Joined(NamedTuple):
    """Documents' tokens, once those of neighbouring pieces have merged."""

    ids: Ragged
    firsts: Ints
    """For each token, the first of the pieces' own tokens that it holds; and their number."""
    runs: Ints
    """The tokens at which the stretches begin that no token can leave; and their number."""


class Model(ABC):
    """A vocabulary, and the rule that cuts a piece into its tokens."""

    drops_whitespace = False
    joins_pieces = False
    is_byte_level = False
    balanced_language_count = 0
    """The number of languages among which training divided the merges; 0 if it did not."""

    def __init__(self, learnt: Ragged, dropped_characters: int = 0) -> None:
        """`learnt` holds each token's bytes."""
        self._tokens = Ragged.stack([utf8(SPECIAL_TOKENS), learnt])
        self.size, self.dropped_characters = len(self._tokens), dropped_characters

    @cached_property
    def vocabulary(self) -> list[str]:
        """Made on first use: it is several times the model's size, and counting does without."""
        return list(map(readable, islice(unpacked(self._tokens), self.size)))

    @abstractmethod
    def segment(self, pieces: Sequence[str]) -> Segmentation: ...

    def join(self, pieces: Sequence[str], documents: Ragged) -> Joined:
        """If it `joins_pieces`. `documents` are rows of piece numbers."""
        raise NotImplementedError

    def truncated(self, size: int) -> "Model | None":
        """What training to this smaller size gives, where that can be read off this model."""
        return None

    def spelling(self, token: int) -> bytes:
        return self._tokens[token].tobytes()

    def decode(self, ids: Sequence[int]) -> str:
        return b"".join(map(self.spelling, ids)).decode(errors="replace")
