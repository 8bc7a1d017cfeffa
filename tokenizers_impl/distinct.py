"""Number equal rows of bytes alike, in order of appearance."""

import numpy as np

from tokenizers_impl.arrays import Array, Ids, Ints, Ragged, with_room
from tokenizers_impl.jit import kernel, subkernel, unsigned
from tokenizers_impl.prefetch import prefetch

_WORD = 8
_BLOCK = 64
_MIXER = 0x2545F4914F6CDD1D
# `head` is a row's first eight bytes, which for most rows is all of it. Size 0 is a free slot.
_SLOT = np.dtype([("head", "i8"), ("size", "i4"), ("number", "i4")])


class Numbering:
    """Takes rows a batch at a time, and keeps one copy of each kind."""

    def __init__(self, kind: type = np.uint8) -> None:
        self._kind, self._count = kind, 0
        self._data: Array = np.zeros(_WORD, np.uint8)
        self._offsets: Ints = np.zeros(1, np.int64)
        self._slots: Array = np.zeros(0, _SLOT)

    def __len__(self) -> int:
        return self._count

    @property
    def rows(self) -> Ragged:
        offsets = self._offsets[: self._count + 1]
        return Ragged(
            self._data[: offsets[-1]].view(self._kind), offsets // np.dtype(self._kind).itemsize
        )

    def add(self, rows: Ragged) -> Ids:
        data = np.concatenate([rows.values.view(np.uint8), np.zeros(_WORD, np.uint8)])
        offsets = rows.offsets * rows.values.itemsize
        self._data = with_room(self._data, self._offsets[self._count] + _WORD, len(data))
        self._offsets = with_room(self._offsets, self._count + 1, len(rows))
        numbers, done = np.empty(len(rows), np.int32), 0
        while done < len(rows):
            if 3 * self._count >= 2 * len(self._slots):
                self._grow(min(len(rows), 1 << 14))
            done, self._count = self._number(_words(data), offsets, numbers, done, self._count)
        return numbers

    def _grow(self, more: int) -> None:
        self._slots = np.zeros(0, _SLOT)  # Lets the old table go first.
        self._slots = np.zeros(2 << (self._count + more).bit_length(), _SLOT)
        # Each kind is entered again, and copied onto itself.
        self._number(_words(self._data), self._offsets, np.empty(self._count, np.int32), 0, 0)

    def _number(
        self, words: Ints, offsets: Ints, numbers: Ids, done: int, count: int
    ) -> tuple[int, int]:
        return _number_rows(
            words, offsets, numbers, done, self._slots, _words(self._data), self._offsets, count
        )


def distinct(rows: Ragged) -> tuple[Ragged, Ids]:
    numbering = Numbering()
    numbers = numbering.add(rows)
    return numbering.rows, numbers


def _words(data: Array) -> Ints:
    """The eight bytes from each position on, as one number."""
    return np.ndarray((len(data) - _WORD + 1,), "<i8", data, strides=(1,))


@subkernel
def _word_at(words: Ints, position: int, end: int) -> int:
    """With zeros in place of the bytes from `end` on."""
    size = min(end - position, _WORD)
    return int(words[unsigned(position)] & ~(-1 << 4 * size << 4 * size))


@subkernel
def _find_places(
    words: Ints, offsets: Ints, first: int, last: int, slots: Array, places: Ids
) -> None:
    """Hash the rows, and start to load their slots."""
    for row in range(first, last):
        position, end = offsets[unsigned(row)], offsets[unsigned(row + 1)]
        digest = (_word_at(words, position, end) + end - position) * _MIXER
        while position + _WORD < end:
            position += _WORD
            digest = (digest ^ digest >> 29 ^ _word_at(words, position, end)) * _MIXER
        places[unsigned(row)] = ((digest ^ digest >> 32) * _MIXER >> 32) & (len(slots) - 1)
        prefetch(slots, places[unsigned(row)])


@kernel
def _number_rows(
    words: Ints,
    offsets: Ints,
    numbers: Ids,
    done: int,
    slots: Array,
    kept: Ints,
    kept_offsets: Ints,
    count: int,
) -> tuple[int, int]:
    """From the row `done` on, until the table is two thirds full. Returns both counts anew."""
    mask = len(slots) - 1
    for row in range(done, len(numbers)):
        if (row - done) % _BLOCK == 0:
            _find_places(words, offsets, row, min(row + _BLOCK, len(numbers)), slots, numbers)
        start, end = offsets[unsigned(row)], offsets[unsigned(row + 1)]
        head, size = _word_at(words, start, end), end - start + 1
        place = numbers[unsigned(row)] & mask
        while slots[unsigned(place)]["size"] != 0:
            if slots[unsigned(place)]["head"] == head and slots[unsigned(place)]["size"] == size:
                position = start + _WORD
                if position < end:
                    shift = kept_offsets[slots[unsigned(place)]["number"]] - start
                    while position < end and _word_at(words, position, end) == _word_at(
                        kept, position + shift, end + shift
                    ):
                        position += _WORD
                if position >= end:
                    break
            place = (place + 1) & mask
        slot = slots[unsigned(place)]
        if slot["size"] == 0:
            if 3 * count >= 2 * len(slots):
                return row, count
            slot["head"], slot["size"], slot["number"] = head, size, count
            shift = kept_offsets[count] - start
            for position in range(start, end, _WORD):
                kept[position + shift] = words[position]
            count += 1
            kept_offsets[count] = end + shift
        numbers[unsigned(row)] = slot["number"]
    return len(numbers), count
