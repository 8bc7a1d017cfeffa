"""What a tokenizer loses of a text: characters, and the words that hold them."""

from typing import NamedTuple

import numpy as np

from tokenizers_impl import Tokenizer
from tokenizers_impl.arrays import Bools, Ints, Ragged, running_totals
from tokenizers_impl.normalizer import Normalizer
from tokenizers_impl.strings import Strings, code_points, decoded, packed, utf8
from tokenizers_impl.whitespace import IS_WHITESPACE
from tokenprism.metrics.profile import Profile


class Losses(NamedTuple):
    characters: Ints
    """For each chunk, white space aside."""
    words: Bools
    """Parallels `Profile.word_starts`."""


def losses(tokenizer: Tokenizer, profile: Profile) -> Losses:
    return (_by_spans if tokenizer.has_spans else _by_length)(tokenizer, profile)


def _by_spans(tokenizer: Tokenizer, profile: Profile) -> Losses:
    """Lost is what an unknown token covers, and what no token does."""
    encoded = tokenizer.encode_batch(profile.chunks)
    shifts = encoded.ids.spread(profile.chunk_offsets[:-1])
    starts, ends, size = encoded.starts + shifts, encoded.ends + shifts, profile.chunk_offsets[-1]
    lost = _covered(starts[encoded.unknown], ends[encoded.unknown], size)
    lost |= profile.is_visible & ~_covered(starts, ends, size)
    before = running_totals(lost)
    return Losses(
        profile.per_chunk(np.flatnonzero(lost & profile.is_visible)),
        before[profile.word_ends] > before[profile.word_starts],
    )


def _covered(starts: Ints, ends: Ints, size: int) -> Bools:
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return np.cumsum(steps)[:-1] > 0


def _by_length(tokenizer: Tokenizer, profile: Profile) -> Losses:
    """Each chunk and each word is encoded alone, and loses what its known tokens fall short by."""
    spellings = packed(tokenizer.spellings)

    def shortfalls(texts: Strings) -> tuple[Ints, Ragged]:
        ids = tokenizer.ids(texts)
        return np.maximum(_lengths(texts) - _lengths(_valid(spellings.joined(ids))), 0), ids

    missing, ids = shortfalls(profile.words)
    is_lost = missing + ids.sum_of(spellings.lengths == 0) > 0
    return Losses(shortfalls(profile.documents.chunks)[0], is_lost[profile.word_ids.values])


def _valid(rows: Ragged) -> Strings:
    """Without any broken character, which is rare enough to look for in the whole first."""
    firsts = rows.values[rows.offsets[:-1][rows.lengths > 0]]
    try:
        rows.values.tobytes().decode()
    except UnicodeDecodeError:
        return Strings(utf8(decoded(rows)))
    return Strings(utf8(decoded(rows)) if (firsts & 0xC0 == 0x80).any() else rows)


def _lengths(texts: Strings) -> Ints:
    """In NFC, white space aside."""
    characters = code_points(Normalizer().each(texts)[0])
    return characters.keeping(~IS_WHITESPACE.take(characters.values, mode="clip")).lengths
