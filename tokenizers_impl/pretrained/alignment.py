"""Where tokens lie in a text, found from their spelling: the library gives no offsets."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

Span = tuple[int, int]

_SPACE = regex.compile(rb"\s*")
_SEARCHED_BYTES = 4_000


class Alignment(NamedTuple):
    spans: list[Span]
    exact: bool
    """Whether the tokens spell the text, white space aside."""


def align(text: bytes, spellings: Sequence[bytes | None]) -> Alignment:
    """None is an unknown token. Those not found share the text between their neighbours."""
    spans: list[Span] = []
    cursor, waiting, exact = 0, 0, True
    for spelling in spellings:
        span = None if spelling is None or waiting else _at(text, cursor, spelling)
        if span is None:
            exact = False
            span = None if spelling is None else _further_on(text, cursor + (waiting > 0), spelling)
        if span is None:
            waiting += 1
        else:
            spans += [*[_trimmed(text, cursor, span[0])] * waiting, span]
            cursor, waiting = span[1], 0
    spans += [_trimmed(text, cursor, len(text))] * waiting
    return Alignment(spans, exact and not text[cursor:].strip())


def _at(text: bytes, cursor: int, spelling: bytes) -> Span | None:
    """A tokenizer may drop white space, turn it into one space, or add a space of its own."""
    if text.startswith(spelling, cursor):
        return cursor, cursor + len(spelling)
    core, start = spelling.lstrip(b" "), _after_space(text, cursor)
    if text.startswith(core, start):
        return start if core == spelling else cursor, start + len(core)
    return None


def _further_on(text: bytes, cursor: int, spelling: bytes) -> Span | None:
    start = text.find(spelling, cursor, cursor + _SEARCHED_BYTES)
    return None if start < 0 else (start, start + len(spelling))


def _trimmed(text: bytes, start: int, end: int) -> Span:
    start = min(_after_space(text, start), end)
    return start, start + len(text[start:end].rstrip())


def _after_space(text: bytes, position: int) -> int:
    space = _SPACE.match(text, position, concurrent=False)
    return space.end() if space else position
