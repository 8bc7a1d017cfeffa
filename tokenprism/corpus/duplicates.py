"""The duplicate key: a hash that copies of a document share, computed from the document alone.

It covers the case-folded letters, marks and digits that follow any short prefix. All of the rest
counts, so documents from one template get independent keys wherever their fields are.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from tokenizers_impl.arrays import Array, Ints, lengths_of, running_totals
from tokenizers_impl.characters import CharacterTable
from tokenizers_impl.jit import kernel, unsigned, wide
from tokenizers_impl.normalizer import compose
from tokenizers_impl.progress import in_batches, silent

_PREFIX_WORDS = "re|fwd?|rt|aw|wg|sv|fyi|ps|hi|hello|hey|ok|okay|well|so|please|note|update"
_LABEL = r"[^\W\d_]{1,16}+(?:\s++[^\W\d_]{1,16}+)?"
_SHORT_PREFIX = re.compile(
    # A label has no digit, because "Ticket 17:" is a template's field.
    rf"""(?:[^\w@]*+(?:
        (?:{_PREFIX_WORDS})\b(?!['’])
        | {_LABEL}(?:\s*+[:：\]】](?!//)|\s++[-–—|]\s)
        | @\w++
        | \d{{1,3}}+[.)]\s
    )(?=\W*+\w)){{0,8}}""",
    re.VERBOSE | re.IGNORECASE,
)
_BATCH_CHARACTERS = 400_000
_SEED = 3
_MULTIPLIER = 0x2545F4914F6CDD1D
# A character's code has its class in the low two bits, and its case-folded value above them.
_IGNORED, _SYMBOL, _ALPHANUMERIC = range(3)
_FOLDED_VALUE_COUNT = 16_381


def compute_duplicate_keys(documents: Sequence[str]) -> Ints:
    """Return a uniformly distributed, non-negative 63-bit key for each document."""
    keys = []
    for batch in in_batches(documents, _BATCH_CHARACTERS, silent):
        texts = [compose(document).replace("ß", "ss") for document in batch]
        offsets = running_totals(lengths_of(texts))
        prefix_lengths = np.fromiter(map(re.Match.end, map(_SHORT_PREFIX.match, texts)), np.int64)  # type: ignore[arg-type]
        codes = _CHARACTER_CODES(np.frombuffer("".join(texts).encode("utf-32-le"), "<i4"))
        keys.append(_hash_spans(codes, offsets[:-1] + prefix_lengths, offsets[1:]))
    return np.concatenate(keys)


def count_distinct_keys(keys: Ints) -> int:
    return int(np.count_nonzero(np.diff(np.sort(keys), prepend=-1)))


def _encode_character(character: str) -> int:
    category = unicodedata.category(character)[0]
    if character.isspace() or category == "C" or character in "\u0307\ufe0e\ufe0f":
        return _IGNORED
    # Upper-casing first folds the Turkish ı and İ to i; lower-casing İ adds U+0307.
    folded_value = ord(character.upper().lower()[0]) % _FOLDED_VALUE_COUNT
    return folded_value << 2 | (_ALPHANUMERIC if category in "LMN" else _SYMBOL)


_CHARACTER_CODES = CharacterTable(_encode_character)


@kernel
def _hash_spans(codes: Array, starts: Ints, ends: Ints) -> Ints:
    """Hash the alphanumeric codes of each span, or its symbols if it has none."""
    keys = np.empty(len(starts), np.int64)
    for row in range(len(keys)):
        digest = 0
        for hashed_class in (_ALPHANUMERIC, _SYMBOL):
            for position in range(starts[row], ends[row]):
                code = wide(codes[unsigned(position)])
                updated = (digest ^ digest >> 29 ^ code) * _MULTIPLIER
                digest = updated if code & 3 == hashed_class else digest
            if digest:
                break
        digest += _SEED
        for _ in range(2):
            digest = (digest ^ digest >> 32) * _MULTIPLIER
        keys[row] = (digest ^ digest >> 32) & 0x7FFFFFFFFFFFFFFF
    return keys
