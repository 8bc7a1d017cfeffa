"""White space as the split patterns see it. `str.isspace` has a wider idea of it."""

from collections.abc import Sequence

import numpy as np
import regex

from tokenizers_impl.arrays import Bools
from tokenizers_impl.strings import Strings, code_points, utf8, utf8_sizes

_HIGHEST = 0x3000

WHITESPACE = "".join(regex.findall(r"\s", "".join(map(chr, range(_HIGHEST + 1)))))

# Indexed by code point. The last entry stands for every code point above the table.
IS_WHITESPACE = np.zeros(_HIGHEST + 2, np.bool_)
IS_WHITESPACE[[ord(character) for character in WHITESPACE]] = True


def visible_bytes(texts: Sequence[str]) -> Bools:
    """For each byte of their UTF-8, whether it is part of anything but white space."""
    characters = code_points(texts).values
    return np.repeat(~IS_WHITESPACE.take(characters, mode="clip"), utf8_sizes(characters))


def without_whitespace(pieces: Sequence[str]) -> Strings:
    return Strings(utf8(pieces).keeping(visible_bytes(pieces)))
