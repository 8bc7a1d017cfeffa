"""First come, first served, a few at a time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tokenizers_impl import InputError

_POLL_SECONDS = 0.3


class Queue:
    def __init__(self, at_once: int, waiting: int) -> None:
        self._at_once, self._length = at_once, at_once + waiting
        self._line: list[object] = []
        self._moved = threading.Condition()

    @contextmanager
    def turn(self, wait: Callable[[int], None]) -> Iterator[None]:
        """`wait` is told again and again how many are ahead. It may raise to leave the queue."""
        ticket = object()
        with self._moved:
            if len(self._line) >= self._length:
                raise InputError("The server has too much work waiting. Try again in a minute.")
            self._line.append(ticket)
        try:
            while (ahead := self._ahead_of(ticket)) >= self._at_once:
                wait(ahead)
            yield
        finally:
            with self._moved:
                self._line.remove(ticket)
                self._moved.notify_all()

    def _ahead_of(self, ticket: object) -> int:
        with self._moved:
            self._moved.wait_for(lambda: self._line.index(ticket) < self._at_once, _POLL_SECONDS)
            return self._line.index(ticket)
