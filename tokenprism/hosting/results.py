"""A cache that is bounded in bytes. Threads may share it; none may change a result."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, NamedTuple

from tokenprism.hosting.weighing import weigh
from tokenprism.workspace import ABSENT

_ENTRY_BYTES = 1_500


class _Entry(NamedTuple):
    result: object
    size: int
    holds: list[Hashable]
    """The keys of the other results that are part of this one."""


class ResultCache:
    """Large, long unused results go first, and with each whatever would keep it alive.

    By age alone, one text's index would push out many tokenizers, which take far longer to make.
    """

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._keys_by_id: dict[int, Hashable] = {}
        self._holders: dict[Hashable, set[Hashable]] = {}
        self._lock = threading.RLock()

    def look_up(self, key: Hashable) -> Any:
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return ABSENT
            self._entries.move_to_end(key)
            for part in entry.holds:
                self.look_up(part)
            return entry.result

    def keep(self, key: Hashable, result: object) -> bool:
        with self._lock:
            self._drop(key)
            size, held = weigh(result, self._keys_by_id)
            entry = _Entry(result, size + _ENTRY_BYTES, [self._keys_by_id[each] for each in held])
            if entry.size > self.limit:
                return False
            self._entries[key], self._holders[key] = entry, set()
            self._keys_by_id.setdefault(id(result), key)
            self.size += entry.size
            for part in entry.holds:
                self._holders[part].add(key)
            self.look_up(key)
            self.shrink_to(self.limit)
            return key in self._entries

    def shrink_to(self, size: int) -> None:
        with self._lock:
            if self.size <= size:
                return
            newest_first = enumerate(reversed(self._entries.items()), 1)
            burdens = {key: age * entry.size for age, (key, entry) in newest_first}
            for key in sorted(burdens, key=burdens.__getitem__, reverse=True):
                if self.size > size:
                    self._drop(key)

    def drop_owned_by(self, owner: Hashable) -> None:
        """Of keys that are pairs, those that begin with `owner`."""
        with self._lock:
            for key in [key for key in self._entries if isinstance(key, tuple) and key[0] == owner]:
                self._drop(key)

    def _drop(self, key: Hashable) -> None:
        if (entry := self._entries.pop(key, None)) is None:
            return
        self.size -= entry.size
        if self._keys_by_id.get(id(entry.result)) == key:
            del self._keys_by_id[id(entry.result)]
        for part in entry.holds:
            self._holders.get(part, set()).discard(key)
        for holder in self._holders.pop(key):
            self._drop(holder)
