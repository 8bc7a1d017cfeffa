"""A small cache of the most recently used results."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Cache:
    """Keeps the most recently used results. Threads may share it; none may change a result."""

    def __init__(self, entries: int = 400) -> None:
        self._entries = entries
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                found: Result = self._results[key]
                return found
        result = compute()  # Outside the lock, so that one long job holds up no one else.
        with self._lock:
            self._results[key] = result
            if len(self._results) > self._entries:
                self._results.popitem(last=False)
        return result
