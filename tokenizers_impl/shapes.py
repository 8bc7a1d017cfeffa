"""Run a split pattern once for each distinct shape of chunk.

The patterns tell only a few classes of character apart, and cut a run of one class only before
its last character, unless it is digits. So " Hello," and " word;" are both cut as " aa.", and a
corpus has few such shapes.
"""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
import regex

from tokenizers_impl.arrays import Array, Ints, Ragged, lengths_of
from tokenizers_impl.characters import CharacterTable
from tokenizers_impl.distinct import Numbering
from tokenizers_impl.jit import kernel, wide
from tokenizers_impl.pretokenizers import APOSTROPHES, CLASSES, CLITIC_LENGTH, remove_end_anchor
from tokenizers_impl.progress import Progress, silent
from tokenizers_impl.strings import Strings, code_points

_BATCH_BYTES = 250_000
_CLASS = regex.compile("|".join(f"({members})" for members in CLASSES.values()), regex.DOTALL)
_STAND_INS = [ord(stand_in) for stand_in in CLASSES]
_LETTER, _DIGIT = ord("a"), ord("0")
_STRAIGHT, _CURLY = map(ord, APOSTROPHES)
_LATIN_END = 0x180  # No letter beyond is a clitic's, in either case.


def cut(
    chunks: Strings, pattern: str, progress: Progress, terminal_count: int = 0
) -> tuple[Strings, Ragged]:
    """Return the distinct pieces, and each chunk's piece ids.

    Only the last `terminal_count` chunks can match the end anchor of `pattern`.
    """
    pieces, inner_count = Numbering(), len(chunks) - terminal_count
    inner = Strings(chunks.utf8.slice_rows(0, inner_count))
    ids = list(_split_batches(inner, remove_end_anchor(pattern), pieces, progress))
    if terminal_count:
        terminal = Strings(chunks.utf8.slice_rows(inner_count, len(chunks)))
        ids += _split_batches(terminal, pattern, pieces, silent)
    return Strings(pieces.rows), Ragged.stack(ids)


def _split_batches(
    chunks: Strings, pattern: str, pieces: Numbering, progress: Progress
) -> Iterator[Ragged]:
    """Yield the piece ids of each batch of `chunks`, adding new pieces to `pieces`."""
    shapes, done = Numbering(np.uint16), 0
    cuts = Ragged.from_lengths(np.zeros(0, np.int64), [])
    for batch in chunks.batches(_BATCH_BYTES):
        progress(done / max(len(chunks), 1))
        shaped, starts = _shapes_of(batch)
        numbers = shapes.add(shaped)
        new = shapes.rows.take(np.arange(len(cuts), len(shapes)))
        cuts = Ragged.stack([cuts, _cuts(new, pattern)])
        own = cuts.take(numbers)
        bounds = np.append(
            starts[own.values + own.spread(shaped.offsets[:-1])], len(batch.utf8.values)
        )
        yield Ragged(pieces.add(Ragged(batch.utf8.values, bounds)), own.offsets)
        done += len(batch)


def _shapes_of(chunks: Strings) -> tuple[Ragged, Ints]:
    """And the byte at which each stand-in's characters begin."""
    characters = code_points(chunks)
    shape, starts = _STAND_IN(characters.values), np.empty(len(characters.values), np.int64)
    offsets = np.zeros(len(chunks) + 1, np.int64)
    _shorten(characters.values, characters.offsets, shape, starts, offsets)
    return Ragged(shape[: offsets[-1]], offsets), starts


def _stand_in(character: str) -> int:
    found = _CLASS.match(character, concurrent=False)
    assert found is not None
    assert found.lastindex is not None
    return _STAND_INS[found.lastindex - 1]


_STAND_IN = CharacterTable(_stand_in)


def _cuts(shapes: Ragged, pattern: str) -> Ragged:
    """Where each shape's pieces begin."""
    text, find = shapes.values.tobytes().decode("utf-16"), regex.compile(pattern).findall
    # Releasing the GIL for matches this short is far slower when another thread is busy.
    pieces = [
        find(text[start:end], concurrent=False) for start, end in pairwise(shapes.offsets.tolist())
    ]
    lengths = Ragged.from_lengths(lengths_of(chain.from_iterable(pieces)), lengths_of(pieces))
    return Ragged(lengths.starts_of(lengths.values), lengths.offsets)


@kernel
def _shorten(
    characters: Array, offsets: Ints, shape: Array, starts: Ints, new_offsets: Ints
) -> None:
    """In place, a run of stand-ins becomes two, the second for its last character."""
    count = position = 0
    for chunk in range(len(offsets) - 1):
        last = run = spelt_out = 0
        for index in range(offsets[chunk], offsets[chunk + 1]):
            character = characters[index]
            stand_in = wide(shape[index])
            if spelt_out > 0 and stand_in == _LETTER and character < _LATIN_END:
                stand_in = character  # It may be part of a clitic.
            is_apostrophe = (stand_in == _STRAIGHT) | (stand_in == _CURLY)
            spelt_out = CLITIC_LENGTH if is_apostrophe else spelt_out - 1
            run = (run + 1) * ((stand_in == last) & (stand_in != _DIGIT))
            count -= run >= 2
            shape[count], starts[count], last = stand_in, position, stand_in
            count += 1
            position += 1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000)
        new_offsets[chunk + 1] = count
