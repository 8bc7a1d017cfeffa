"""Small helpers that turn data into text for people."""

from collections.abc import Iterable

import regex

_NAMES_LISTED = 12
_CONTROL = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LONE_MARK = regex.compile(r"(?<=^(?:##)?)(?=\p{M})")
_UNSEEN = regex.compile(r"(?!(?<=[^\s␣#>])[\u200c\u200d][^\s␣<])[\p{Z}\p{Cf}]")
_SIGNS = str.maketrans({" ": "␣", "\n": "↵", "\t": "⇥"})


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    """'a', 'a and b', 'a, b and c'. A long list ends with how many more there are."""
    items = list(names)
    if len(items) > _NAMES_LISTED + 1:
        items = [*items[:_NAMES_LISTED], f"{len(items) - _NAMES_LISTED:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def percent(share: float) -> str:
    """One decimal, but never rounded to none or to all."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    if 0.9995 <= share < 1 - 1e-12:
        return "over 99.9%"
    return f"{share:.1%}"


def printable(text: str) -> str:
    """With control characters spelt out, so that none can act on a terminal or a page."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def visible(text: str) -> str:
    """With a sign for white space and for each character that would not show or stand alone.

    A joiner between two characters stays, because it shapes them.
    """
    spelt = _UNSEEN.sub(lambda found: f"<U+{ord(found[0]):04X}>", printable(text.translate(_SIGNS)))
    return _LONE_MARK.sub("◌", spelt)


def quoted(token: str) -> str:
    """A token inside a sentence."""
    return f"“{isolate(shortened(visible(token), 40))}”"


def isolate(text: str) -> str:
    """Between left-to-right marks, if it could otherwise reorder the text around it."""
    return f"\u200e{text}\u200e" if _RIGHT_TO_LEFT.search(text) else text


def shortened(text: str, length: int = 300) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def link_refusal(name: str, reason: object) -> str:
    return f"The link's value for {name} was not used. {reason}"
