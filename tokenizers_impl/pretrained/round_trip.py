"""Determine what a pretrained tokenizer changes, by encoding and decoding probe texts."""

from collections.abc import Iterable
from itertools import chain

from tokenizers_impl.errors import InputError
from tokenizers_impl.normalizer import compose
from tokenizers_impl.tokenizer import WHITESPACE_CHANGE, Tokenizer
from tokenizers_impl.whitespace import WHITESPACE

# These run through the normalizer alone, so they apply whether or not the vocabulary has them.
_NORMALIZER_PROBES = {
    "case": ("Ab",),
    "accents": ("é", "कु"),
    "joiners": ("a\u200cb", "a\u200db"),
    "compatibility forms": ("ﬁ", "２"),
}
_WHITESPACE_TEMPLATES = ("{0}", "{0}{0}", " {0}", "{0} ", "{0}  {0}", "{0}\r\n{0}", "{0} . {0}")
_PROBE_CHARACTERS = [chr(point) for point in chain(range(0x100), range(0x2000, 0x2030))]


def find_changes(tokenizer: Tokenizer) -> tuple[str, ...]:
    """Return the kinds of change that prevent decoding from reproducing the NFC text."""
    changes = [
        kind
        for kind, probes in _NORMALIZER_PROBES.items()
        if any(compose(tokenizer.normalize(probe)).strip() != probe for probe in probes)
    ]
    letter = _find_known_letter(tokenizer)
    probes = [template.format(letter) for template in _WHITESPACE_TEMPLATES]
    probes += [letter + character + letter for character in _PROBE_CHARACTERS]
    is_spacing = [
        _strip_spaces(compose(probe)) == _strip_spaces(decoded)
        for probe, decoded in zip(probes, _decode_known_texts(tokenizer, probes), strict=True)
        if decoded is not None
        and decoded != compose(probe)
        and not (decoded == 2 * letter and _is_dropped_as_unknown(tokenizer, probe[1:-1]))
    ]
    if not changes and not all(is_spacing):
        changes.append("some characters")
    if any(is_spacing):
        changes.append(WHITESPACE_CHANGE)
    return tuple(changes)


def has_all_utf8_bytes(spellings: Iterable[bytes]) -> bool:
    """Return whether every byte that can occur in UTF-8 is a token."""
    single_bytes = {spelling[0] for spelling in spellings if len(spelling) == 1}
    return single_bytes.issuperset(chain(range(0xC0), range(0xC2, 0xF5)))


def _find_known_letter(tokenizer: Tokenizer) -> str:
    """Return a letter that is in the vocabulary and unchanged by normalization."""

    def is_known(letter: str) -> bool:
        return (_decode_known_texts(tokenizer, [letter])[0] or "").strip() == letter

    if is_known("a"):
        return "a"
    letters = (token for token in tokenizer.vocabulary if len(token) == 1 and token.isalpha())
    return next(filter(is_known, letters), "a")


def _decode_known_texts(tokenizer: Tokenizer, texts: list[str]) -> list[str | None]:
    """Return the NFC form of each text after a round trip, or None if it has an unknown token."""
    try:
        return [
            None if tokenizer.unknown_id in ids else compose(tokenizer.decode(ids))
            for ids in tokenizer.ids(texts).tolist()
        ]
    except InputError:  # Some models raise on out-of-vocabulary text.
        if len(texts) == 1:
            return [None]
        return [_decode_known_texts(tokenizer, [text])[0] for text in texts]


def _is_dropped_as_unknown(tokenizer: Tokenizer, text: str) -> bool:
    """Return whether the model drops `text` because it has no unknown token to replace it."""
    is_visible = bool(_strip_spaces(text))
    return tokenizer.unknown_id is None and is_visible and text in tokenizer.normalize(text)


def _strip_spaces(text: str) -> str:
    return "".join(character for character in text if character not in WHITESPACE)
