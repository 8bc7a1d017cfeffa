"""The single characters that a vocabulary starts from."""

from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Ints, Ragged
from tokenizers_impl.model import FIRST_ID, UNK


class Alphabet(NamedTuple):
    letters: Ints
    """Code points or byte values, ascending. The first has id `FIRST_ID`."""
    dropped: int = 0
    """How many letters there was no room for."""

    @classmethod
    def learn(cls, pieces: Ragged, weights: Ints, room: int) -> "Alphabet":
        """The most frequent letters; a tie goes to the lower one."""
        counts = letter_counts(pieces, weights)
        seen = np.flatnonzero(counts)
        kept = seen[np.argsort(-counts[seen], kind="stable")[:room]]
        return cls(np.sort(kept), len(seen) - len(kept))

    def encode(self, pieces: Ragged) -> Ragged:
        """Letters to ids, with `UNK` for those outside the alphabet."""
        table = np.full(self.letters.max(initial=0) + 2, UNK, np.int32)
        table[self.letters] = FIRST_ID + np.arange(len(self.letters))
        return Ragged(table.take(pieces.values, mode="clip"), pieces.offsets)

    @property
    def next_id(self) -> int:
        return FIRST_ID + len(self.letters)

    @property
    def characters(self) -> list[str]:
        return [chr(letter) for letter in self.letters.tolist()]


def letter_counts(pieces: Ragged, weights: Ints) -> Ints:
    return pieces.weighted_counts(weights, pieces.values.max(initial=0) + 1)
