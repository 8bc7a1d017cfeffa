"""Keeps each browser tab's state in memory across reloads, until it expires or is evicted."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol


class TabState(Protocol):
    def get_retained_bytes(self) -> int: ...

    def is_connected(self) -> bool: ...

    def release_uploads(self) -> None: ...


@dataclass
class _Entry:
    state: TabState
    active_at: float
    disconnected_at: float | None = None


class TabRegistry:
    def __init__(self, ttl_seconds: float, get_time: Callable[[], float] = time.monotonic) -> None:
        self._ttl_seconds, self._get_time = ttl_seconds, get_time
        self._entries: dict[str, _Entry] = {}
        self._lock = threading.RLock()

    def register_tab(self, token: str, state: TabState) -> None:
        """Retain `state` under the secret `token`, and mark it as active."""
        with self._lock:
            self._entries[token] = _Entry(state, self._get_time())

    def get_state(self, token: str) -> Any:
        """Return the state of `token`, or None if it is unknown or has expired."""
        with self._lock:
            self.release_expired_tabs()
            entry = self._entries.get(token)
            return entry and entry.state

    def release_expired_tabs(self) -> None:
        """Release the tabs that have been disconnected for the time to live."""
        with self._lock:
            now = self._get_time()
            for token, entry in list(self._entries.items()):
                if entry.state.is_connected():
                    entry.disconnected_at = None
                    continue
                if entry.disconnected_at is None:
                    entry.disconnected_at = now
                if now - entry.disconnected_at >= self._ttl_seconds:
                    self._entries.pop(token).state.release_uploads()

    def evict_idle_tabs(self, byte_count: int) -> None:
        """Free `byte_count` bytes from idle tabs, or nothing if they do not hold that much.

        Disconnected tabs go first, then those unused for the time to live; the oldest first.
        """
        with self._lock:
            cutoff = self._get_time() - self._ttl_seconds
            candidates = sorted(
                (is_connected, entry.active_at, token, entry.state.get_retained_bytes())
                for token, entry in self._entries.items()
                if not (is_connected := entry.state.is_connected()) or entry.active_at < cutoff
            )
            if sum(size for *_, size in candidates) < byte_count:
                return
            for *_, token, size in candidates:
                if byte_count > 0 and size:
                    self._entries.pop(token).state.release_uploads()
                    byte_count -= size
