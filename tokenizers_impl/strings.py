"""Many short texts as one array of UTF-8, which kernels read without making a string of each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import overload

import numpy as np

from tokenizers_impl.arrays import Array, Ints, Ragged, lengths_of
from tokenizers_impl.jit import kernel


class Strings(Sequence[str]):
    """A list of texts that are decoded each time someone asks for them."""

    def __init__(self, rows: Ragged) -> None:
        self.utf8 = rows

    def __len__(self) -> int:
        return len(self.utf8)

    def __iter__(self) -> Iterator[str]:
        return iter(decoded(self.utf8))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        rows = range(len(self))[index]
        if isinstance(rows, int):
            return self.utf8[rows].tobytes().decode()
        return list(self.take(np.arange(rows.start, rows.stop, rows.step)))

    def batches(self, size: int) -> Iterator["Strings"]:
        """At least one, each of about so many bytes."""
        return map(Strings, self.utf8.batches(size))

    def take(self, rows: Array) -> "Strings":
        return Strings(self.utf8.take(rows))


def utf8(strings: Sequence[str]) -> Ragged:
    if isinstance(strings, Strings):
        return strings.utf8
    return packed(list(map(str.encode, strings)))


def packed(rows: Sequence[bytes]) -> Ragged:
    return Ragged.from_lengths(np.frombuffer(bytearray().join(rows), np.uint8), lengths_of(rows))


def unpacked(rows: Ragged) -> Iterator[bytes]:
    data = rows.values.tobytes()
    return (data[start:end] for start, end in pairwise(rows.offsets.tolist()))


def decoded(rows: Ragged) -> list[str]:
    """Rows of UTF-8 as text, without any broken character."""
    return [row.decode("utf-8", "ignore") for row in unpacked(rows)]


def code_points(strings: Sequence[str]) -> Ragged:
    data = utf8(strings)
    values = np.empty(np.count_nonzero(data.values.view(np.int8) >= -0x40), np.int32)
    offsets = np.zeros(len(data.offsets), np.int64)
    _decode(data.values, data.offsets, values, offsets)
    return Ragged(values, offsets)


def utf8_sizes(characters: Array) -> Array:
    """How many bytes each code point takes."""
    sizes = np.ones(len(characters), np.int8)
    for first in (0x80, 0x800, 0x10000):
        sizes += characters >= first
    return sizes


@kernel
def _decode(data: Array, offsets: Ints, values: Array, new_offsets: Ints) -> None:
    count = position = 0
    for row in range(1, len(offsets)):
        while position < offsets[row]:
            first = point = np.int64(data[position])
            position += 1
            if first >= 0x80:
                more = 1 + (first >= 0xE0) + (first >= 0xF0)
                point &= 0x3F >> more
                for _ in range(more):
                    point = point << 6 | data[position] & 0x3F
                    position += 1
            values[count] = point
            count += 1
        new_offsets[row] = count
