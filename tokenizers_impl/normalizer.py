"""Unicode normalisation and lower-casing, with the way back to the text as it came."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import regex

from tokenizers_impl.arrays import Bools, Ints, Ragged
from tokenizers_impl.characters import CharacterTable
from tokenizers_impl.strings import Strings, code_points, utf8

CLUSTER = regex.compile(r"\X")
_NOT_SURELY_NFC = regex.compile(r"\P{NFC_Quick_Check=Yes}")
_UPPER, _COMPOSES, _MARK = 1, 2, 4
_FIRST_MARK_BYTE = 0xCC  # Begins U+0300. NFC changes no text that is all below it.
_BATCH_BYTES = 250_000
_MANY_MARKS = 1_000
_PILE_OF_MARKS = regex.compile(rf"(?<!\p{{M}})\p{{M}}{{{_MANY_MARKS},}}")


def compose(text: str) -> str:
    """Unicode NFC."""
    if len(text) >= _MANY_MARKS:
        if unicodedata.is_normalized("NFC", text):
            return text
        # Python takes quadratic time to order a pile of marks, unless it is in order already.
        text = _PILE_OF_MARKS.sub(lambda pile: _in_canonical_order(pile[0]), text)
    return unicodedata.normalize("NFC", text)


def _in_canonical_order(marks: str) -> str:
    decomposed = "".join(unicodedata.normalize("NFD", mark) for mark in marks)
    runs = groupby(decomposed, key=lambda mark: unicodedata.combining(mark) > 0)
    return "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)


@dataclass(frozen=True)
class Normalizer:
    nfc: bool = True
    lowercase: bool = False

    def __call__(self, text: str) -> str:
        if self.nfc:
            text = compose(text)
        if self.lowercase:
            # Character by character, as Hugging Face does: `str.lower` has a rule for final sigma.
            text = text.replace("Σ", "σ").lower()
        return text

    def each(self, texts: Strings) -> tuple[Strings, list[int]]:
        """Normalised; and the numbers of those in which byte offsets may have moved."""
        rows = np.flatnonzero(
            np.concatenate(list(map(self._may_change, texts.batches(_BATCH_BYTES))))
        )
        old = list(texts.take(rows))
        new = list(map(self, old))
        if new == old:
            return texts, []
        order = np.arange(len(texts))
        order[rows] = len(texts) + np.arange(len(rows))
        moved = [
            row
            for row, a, b in zip(rows.tolist(), old, new, strict=True)
            if a != b and not a.isascii()
        ]
        return Strings(Ragged.stack([texts.utf8, utf8(new)]).take(order)), moved

    def _may_change(self, texts: Strings) -> Bools:
        """As in Unicode's quick check: a mark alone stays, but two may change places."""
        suspects = np.zeros(len(texts), np.bool_)
        if self.lowercase or (self.nfc and texts.utf8.values.max(initial=0) >= _FIRST_MARK_BYTE):
            characters = code_points(texts)
            kinds = _KINDS(characters.values)
            is_suspect = kinds & (_UPPER * self.lowercase | _COMPOSES * self.nfc) > 0
            is_suspect[1:] |= kinds[1:] & kinds[:-1] & _MARK > 0
            suspects[
                np.searchsorted(characters.offsets, np.flatnonzero(is_suspect), "right") - 1
            ] = True
        return suspects


def _kind(character: str) -> int:
    return (
        _UPPER * (character != character.lower())
        | _COMPOSES * (_NOT_SURELY_NFC.match(character, concurrent=False) is not None)
        | _MARK * (unicodedata.combining(character) > 0)
    )


_KINDS = CharacterTable(_kind)


def origins(text: str, normalize: Callable[[str], str]) -> tuple[Ints, Ints]:
    """For each byte of the normalised text, the start and end of its source in `text`."""
    starts: list[int] = []
    ends: list[int] = []
    position = 0
    for cluster in CLUSTER.findall(text, concurrent=False):
        normalised = normalize(cluster)
        size, new_size = len(cluster.encode()), len(normalised.encode())
        if normalised == cluster or (len(cluster) == 1 and size == new_size):
            starts += range(position, position + size)
            ends += range(position + 1, position + size + 1)
        else:
            starts += [position] * new_size
            ends += [position + size] * new_size
        position += size
    return np.array(starts, np.int64), np.array(ends, np.int64)
