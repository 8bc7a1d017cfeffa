"""Rows of unequal length in flat arrays: the form in which text reaches the kernels."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tokenizers_impl.jit import kernel

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ids = NDArray[np.int32]
Ints = NDArray[np.int64]

CODE_POINT_BITS = 21


@dataclass(frozen=True)
class Ragged:
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    values: Array
    offsets: Ints

    @classmethod
    def from_lengths(cls, values: Array, lengths: Array | Sequence[int]) -> Self:
        return cls(values, running_totals(lengths))

    @classmethod
    def stack(cls, parts: Sequence["Ragged"]) -> Self:
        values = np.concatenate([part.values for part in parts])
        return cls.from_lengths(values, np.concatenate([part.lengths for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> Ints:
        return self.offsets[1:] - self.offsets[:-1]

    def spread(self, per_row: Array) -> Array:
        """Repeat each row's figure once for each of the row's values."""
        return np.repeat(per_row, self.lengths)

    def locate(self, rows: Array) -> "Ragged":
        """For each of `rows`, the positions of its values."""
        lengths = self.lengths[rows]
        offsets = running_totals(lengths)
        shifts = np.repeat(self.offsets[rows] - offsets[:-1], lengths)
        return Ragged(np.arange(offsets[-1]) + shifts, offsets)

    def take(self, rows: Array) -> "Ragged":
        offsets = running_totals(self.offsets[1:][rows] - self.offsets[rows])
        values = np.empty(offsets[-1], self.values.dtype)
        _copy_rows(self.values, self.offsets, rows.astype(np.int32, copy=False), values)
        return Ragged(values, offsets)

    def batches(self, size: int) -> Iterator["Ragged"]:
        """At least one, each of about so many values."""
        cuts = np.searchsorted(self.offsets[:-1], np.arange(size, self.offsets[-1], size))
        for first, end in pairwise([0, *np.unique(cuts).tolist(), len(self)]):
            yield self.slice_rows(first, end)

    def slice_rows(self, start: int, end: int) -> "Ragged":
        """Return the rows from `start` up to `end`, as a view of `values`."""
        offsets = self.offsets[start : end + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def keeping(self, wanted: Bools) -> "Ragged":
        """The same rows, with only these of their values."""
        return Ragged(self.values[wanted], running_totals(wanted)[self.offsets])

    def tolist(self) -> list[list[Any]]:
        values = self.values.tolist()
        return [values[start:end] for start, end in pairwise(self.offsets.tolist())]

    def joined(self, wholes: "Ragged") -> "Ragged":
        """For each row of `wholes`, the rows that it numbers, end to end."""
        parts = self.take(wholes.values)
        return Ragged(parts.values, parts.offsets[wholes.offsets])

    def sum_of(self, table: Array) -> Ints:
        """For each row, the sum of `table[value]` over its values."""
        return _sum_of(self.values, self.offsets, table.astype(np.int64, copy=False))

    def weighted_counts(self, weights: Ints, size: int) -> Ints:
        """How often each value below `size` occurs, with each row counted so many times."""
        return _weighted_counts(self.values, self.offsets, weights, np.zeros(size, np.int64))

    def starts_of(self, sizes: Array) -> Ints:
        """Where each value begins within its row, given one size per value."""
        totals = running_totals(sizes)
        starts: Ints = totals[:-1] - self.spread(totals[self.offsets[:-1]])
        return starts


@kernel
def _copy_rows(values: Array, offsets: Ints, rows: Ids, taken: Array) -> None:
    count = 0
    for row in rows:
        for position in range(offsets[row], offsets[row + 1]):
            taken[count] = values[position]
            count += 1


@kernel
def _weighted_counts(values: Array, offsets: Ints, weights: Ints, counts: Ints) -> Ints:
    for row in range(len(weights)):
        for position in range(offsets[row], offsets[row + 1]):
            counts[values[position]] += weights[row]
    return counts


@kernel
def _sum_of(values: Array, offsets: Ints, table: Ints) -> Ints:
    sums = np.empty(len(offsets) - 1, np.int64)
    for row in range(len(sums)):
        total = 0
        for position in range(offsets[row], offsets[row + 1]):
            total += table[values[position]]
        sums[row] = total
    return sums


def running_totals(sizes: Array | Sequence[int]) -> Ints:
    """0, then the total after each size."""
    totals = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, dtype=np.int64, out=totals[1:])
    return totals


def tally(ids: Array, weights: Array, size: int = 0) -> Ints:
    """The total weight of each id."""
    return np.bincount(ids, weights, minlength=size).astype(np.int64)


def lengths_of(items: Iterable[Sized]) -> Ints:
    return np.fromiter(map(len, items), np.int64)


def with_room(array: Array, used: int, more: int) -> Array:
    """The array, or a larger one that begins with its used part."""
    if used + more <= len(array):
        return array
    larger = np.empty(2 * used + more, array.dtype)
    larger[:used].view(np.uint8)[:] = array[:used].view(np.uint8)  # Faster than field by field.
    return larger
