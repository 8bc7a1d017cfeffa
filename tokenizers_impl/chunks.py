"""Reduce documents to their distinct chunks.

A chunk ends before a space that is followed by anything but white space. Every pre-tokenizer,
NFC and ICU's word rules break there too, so each can run once per distinct chunk.

The exception is a line break and indentation at the end of a document, which the `gpt4` pattern
splits differently there than before a word. Such *terminal* chunks get ids of their own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Array, Bools, Ids, Ints, Ragged, with_room
from tokenizers_impl.distinct import Numbering
from tokenizers_impl.jit import kernel, unsigned, wide
from tokenizers_impl.progress import Progress, in_batches
from tokenizers_impl.strings import Strings, utf8
from tokenizers_impl.whitespace import IS_WHITESPACE

_BATCH_CHARACTERS = 400_000


class Chunks(NamedTuple):
    texts: Strings
    """The distinct ones in order of appearance, followed by the distinct terminal ones."""
    counts: Ints
    ids: Ragged | None
    """Each document's chunk numbers."""
    terminal_count: int


class _ChunkCounter:
    """Assigns an id to each distinct chunk and counts its occurrences."""

    def __init__(self) -> None:
        self.numbering, self._counts = Numbering(), np.zeros(0, np.int64)

    @property
    def counts(self) -> Ints:
        return self._counts[: len(self.numbering)]

    def add_chunks(self, chunks: Ragged) -> Ids:
        known_count, ids = len(self.numbering), self.numbering.add(chunks)
        self._counts = with_room(self._counts, known_count, len(self.numbering) - known_count)
        self.counts[known_count:] = 0
        _count(ids, self._counts)
        return ids


def find_chunks(documents: Sequence[str], keep_ids: bool, progress: Progress) -> Chunks:
    inner, terminal, id_batches = _ChunkCounter(), _ChunkCounter(), list[Ragged]()
    for batch in in_batches(documents, _BATCH_CHARACTERS, progress):
        chunks, start_indices, is_terminal = _cut_up(batch)
        if is_terminal.any():
            # Terminal ids are complemented until the number of inner chunks is known.
            ids = np.empty(len(chunks), np.int32)
            ids[~is_terminal] = inner.add_chunks(chunks.take(np.flatnonzero(~is_terminal)))
            ids[is_terminal] = ~terminal.add_chunks(chunks.take(np.flatnonzero(is_terminal)))
        else:
            ids = inner.add_chunks(chunks)
        if keep_ids:
            id_batches.append(Ragged(ids, start_indices))

    rows, counts = inner.numbering.rows, inner.counts
    if terminal.numbering:
        for ids in (id_batch.values for id_batch in id_batches):
            ids[ids < 0] = len(rows) + ~ids[ids < 0]
        rows = Ragged.stack([rows, terminal.numbering.rows])
        counts = np.concatenate([counts, terminal.counts])
    all_ids = Ragged.stack(id_batches) if keep_ids else None
    return Chunks(Strings(rows), counts, all_ids, len(terminal.numbering))


def _cut_up(documents: Sequence[str]) -> tuple[Ragged, Ints, Bools]:
    """Return the chunks, the index of each document's first chunk, and which are terminal."""
    text = utf8(documents)
    starts = np.empty(np.count_nonzero(text.values == ord(" ")) + len(text.offsets) + 1, np.int64)
    firsts = np.empty_like(text.offsets)
    count = _cut(text.values, text.offsets, IS_WHITESPACE, starts, firsts)
    is_terminal = np.zeros(count, np.bool_)
    _mark_terminal_chunks(text.values, starts, firsts, is_terminal)
    return Ragged(text.values, starts[: count + 1]), firsts, is_terminal


@kernel
def _mark_terminal_chunks(
    data: Array, starts: Ints, start_indices: Ints, is_terminal: Bools
) -> None:
    """Mark each document's last chunk if only possible white space follows a line break in it."""
    for document in range(len(start_indices) - 1):
        chunk = start_indices[document + 1] - 1
        if chunk < start_indices[document]:
            continue
        last_position = starts[chunk + 1] - 1
        for position in range(last_position, starts[chunk] - 1, -1):
            byte = data[unsigned(position)]
            is_line_break = (byte == 0x0A) | (byte == 0x0D)
            if is_line_break or 0x20 < byte < 0x80 or byte >= 0xE4:  # White space ends at U+3000.
                is_terminal[chunk] = is_line_break and position < last_position
                break


@kernel
def _count(numbers: Array, counts: Ints) -> None:
    for number in numbers:
        counts[unsigned(number)] += 1


@kernel
def _cut(data: Array, offsets: Ints, is_whitespace: Bools, starts: Ints, firsts: Ints) -> int:
    """Note where each chunk begins, and which chunk each document begins with."""
    count = 0
    for document in range(len(offsets) - 1):
        start, end = offsets[document], offsets[document + 1]
        firsts[document], starts[count] = count, start
        count += start < end
        # First every space, with no branch to mispredict; then those before white space go.
        found = count
        for position in range(start + 1, end - 1):
            starts[unsigned(found)] = position
            found += data[unsigned(position)] == 0x20
        for candidate in range(count, found):
            position = starts[candidate]
            following = wide(data[position + 1])
            if following >= 0xE0:  # A four-byte character lands above the table, as it should.
                high = (following & 0x1F) << 12 | (data[position + 2] & 0x3F) << 6
                following = min(high | data[position + 3] & 0x3F, len(is_whitespace) - 1)
            elif following >= 0xC0:
                following = (following & 0x1F) << 6 | data[position + 2] & 0x3F
            starts[count] = position
            count += not is_whitespace[following]
    starts[count], firsts[-1] = len(data), count
    return count
