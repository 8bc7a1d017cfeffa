"""Ask something only once of each character."""

from collections.abc import Callable

import numpy as np

from tokenizers_impl.arrays import Array

_CODE_POINTS = 0x110000


class CharacterTable:
    """It fills as characters are met. Threads may share it: they would write the same."""

    def __init__(self, answer: Callable[[str], int]) -> None:
        self._answer = answer
        self._table = np.zeros(_CODE_POINTS, np.uint16)  # One more than the answer; 0 for none yet.

    def __call__(self, characters: Array) -> Array:
        """The answer for each code point."""
        found = self._table.take(characters)
        if not found.all():
            new = np.flatnonzero(np.bincount(characters[found == 0]))
            self._table[new] = [self._answer(chr(point)) + 1 for point in new.tolist()]
            found = self._table.take(characters)
        found -= 1
        return found
