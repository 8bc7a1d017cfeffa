"""How numbers are cut. A number is a run of decimal digits, in any script."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import regex

from tokenizers_impl import Documents, Tokenizer
from tokenizers_impl.arrays import Array, Bools, Ints, Ragged, running_totals
from tokenizers_impl.characters import CharacterTable
from tokenizers_impl.distinct import distinct
from tokenizers_impl.strings import Strings, code_points, utf8, utf8_sizes
from tokenprism.metrics.evaluation import ratio
from tokenprism.metrics.profile import Profile

UNKNOWN = "unknown"
MAP_SIZE = 10_000

_DECIMAL = regex.compile(r"\p{Nd}")
_IS_DIGIT = CharacterTable(lambda character: bool(_DECIMAL.match(character)))
_DIGIT, _CUT, _LOST = 1, 2, 4


class Numbers(NamedTuple):
    """The distinct chunks of a text that hold a number. Offsets are bytes of them, end to end."""

    texts: Documents
    offsets: Ints
    begins_digit: Bools
    places: Ragged
    """The offset of each byte of each number."""
    counts: Ints
    """How often each number's chunk occurs."""

    @classmethod
    def of(cls, profile: Profile) -> "Numbers":
        return cls._in(utf8(profile.chunks.texts), profile.documents.chunk_counts)

    @classmethod
    def counting(cls) -> "Numbers":
        """0 to 9,999, each after a space as in running text."""
        return cls._in(utf8([f" {n}" for n in range(MAP_SIZE)]), np.ones(MAP_SIZE, np.int64))

    @classmethod
    def _in(cls, chunks: Ragged, counts: Ints) -> "Numbers":
        characters = code_points(Strings(chunks))
        rows = np.flatnonzero(characters.keeping(_IS_DIGIT(characters.values) > 0).lengths)
        chunks, characters = chunks.take(rows), characters.take(rows)
        is_digit, sizes = _IS_DIGIT(characters.values) > 0, utf8_sizes(characters.values)
        bytes_at = running_totals(sizes)
        begins_digit = np.zeros(len(chunks.values), np.bool_)
        begins_digit[bytes_at[:-1]] = is_digit
        follows_digit = np.append(False, is_digit)
        follows_digit[characters.offsets] = False
        starts = bytes_at[:-1][is_digit & ~follows_digit[:-1]]
        places = np.flatnonzero(np.repeat(is_digit, sizes))
        return cls(
            Documents(Strings(chunks)),
            chunks.offsets,
            begins_digit,
            Ragged(places, np.append(np.searchsorted(places, starts), len(places))),
            counts[rows][np.searchsorted(chunks.offsets, starts, "right") - 1],
        )

    def splits(self, tokenizer: Tokenizer) -> pd.DataFrame:
        """For each number in each text: length, tokens, cuts, thousands_cuts, pattern, count."""
        encoded, places = tokenizer.encode_batch(self.texts), self.places
        shifts = encoded.ids.spread(self.offsets[:-1])
        starts, ends = encoded.starts + shifts, encoded.ends + shifts
        first = np.searchsorted(ends, places.values[places.offsets[:-1]], "right")
        last = np.searchsorted(starts, places.values[places.offsets[1:] - 1], "right")
        unknowns = running_totals(encoded.unknown)

        # Few numbers differ in where their digits and tokens begin, so each kind is told once.
        flags = np.append(self.begins_digit * np.uint8(_DIGIT), np.uint8(0))
        flags[starts] |= _CUT
        layouts = flags[places.values]
        layouts[places.offsets[:-1]] = _DIGIT | _LOST * (
            (first >= last) | (unknowns[last] > unknowns[first])
        )
        kinds, kind = distinct(Ragged(layouts, places.offsets))
        described = pd.DataFrame(
            map(_describe, kinds.tolist()), columns=["length", "cuts", "thousands_cuts", "pattern"]
        )
        columns = {name: described[name].to_numpy(int)[kind] for name in described.columns[:3]}
        patterns = described["pattern"].array.take(kind)
        return pd.DataFrame(
            columns | {"tokens": last - first, "pattern": patterns, "count": self.counts}
        )


def _describe(layout: list[int]) -> tuple[int, int, int, str]:
    """The digits, the cuts, how many are at thousands, and the digits per token, such as '1+3'."""
    digits = [*(at for at, flags in enumerate(layout) if flags & _DIGIT), len(layout)]
    length, places = len(digits) - 1, []
    if layout[0] & _LOST:
        return length, 0, 0, UNKNOWN
    for cut in (at for at, flags in enumerate(layout) if flags & _CUT):
        digit = bisect_right(digits, cut) - 1  # A cut inside a digit lands on a fraction.
        places.append(digit + (cut - digits[digit]) / (digits[digit + 1] - digits[digit]))
    pattern = "+".join(f"{round(b - a, 2):g}" for a, b in pairwise([0, *places, length]))
    return length, len(places), sum((length - place) % 3 == 0 for place in places), pattern


def by_length(splits: pd.DataFrame) -> pd.DataFrame:
    lengths, sums = _sums_by_length(splits)
    return pd.DataFrame({"length": lengths} | _measures(sums))


def totals(splits: pd.DataFrame) -> dict[str, Any]:
    """The entropy is the mean of the entropies by length, weighted by their known numbers."""
    return _measures({name: each.sum() for name, each in _sums_by_length(splits)[1].items()})


def overall(splits: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame([totals(splits)])


def _sums_by_length(splits: pd.DataFrame) -> tuple[Ints, dict[str, Array]]:
    count, tokens = splits["count"].to_numpy(), splits["tokens"].to_numpy()
    known = count * (splits["pattern"] != UNKNOWN).to_numpy()
    lengths, length = np.unique(splits["length"].to_numpy(), return_inverse=True)
    pattern = pd.factorize(splits["pattern"])[0]  # A known pattern adds up to its length.
    surprise = np.log2(
        ratio(np.bincount(length, known)[length], np.bincount(pattern, known)[pattern])
    )
    per_number = {
        "numbers": count,
        "known": known,
        "whole": known * (tokens == 1),
        "bits": np.where(known > 0, known * surprise, 0),
        **{name: count * splits[name].to_numpy() for name in ("tokens", "cuts", "thousands_cuts")},
    }
    return lengths, {name: np.bincount(length, each) for name, each in per_number.items()}


def _measures(sums: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "numbers": sums["numbers"].astype(int),
        "tokens_per_number": ratio(sums["tokens"], sums["numbers"]),
        "kept_whole": ratio(sums["whole"], sums["numbers"]),
        "split_entropy": ratio(sums["bits"], sums["known"]),
        "thousands_cuts": ratio(sums["thousands_cuts"], sums["cuts"]),
        "unknown_numbers": ratio(sums["numbers"] - sums["known"], sums["numbers"]),
    }


def number_map(splits: pd.DataFrame) -> pd.DataFrame:
    """From the splits of `Numbers.counting`: each number, its tokens and its pattern."""
    return splits[["tokens", "pattern"]].reset_index(names="number")
