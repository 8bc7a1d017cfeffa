"""The cache, the queues and the memory budget, and each visitor's use of them."""

import gc
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

from tokenizers_impl import InputError
from tokenprism.hosting import allocator
from tokenprism.hosting.queue import Queue
from tokenprism.hosting.results import ResultCache
from tokenprism.hosting.tabs import TabRegistry
from tokenprism.wording import counted
from tokenprism.workspace import ABSENT, Reporter

PROGRAM_BYTES = 420 << 20
"""Python, the libraries and the kernels; and a margin for dropped results that are still in use."""
DEMO_WORK_BYTES = DEMO_CACHE_BYTES = 24 << 20
"""Reserved for the demos' jobs and for their results, so that no upload can lock them out."""
LARGE_CHARACTERS = 2_000_000
_SECONDS_BETWEEN_TIDYING = 60
_RESERVATION_STEP_BYTES = 1 << 20


class TooLargeError(InputError):
    def __init__(self, needed: int, room: int, qualifier: str = "about") -> None:
        super().__init__(
            f"This needs {qualifier} {needed >> 20:,} MB of memory, and the server has "
            f"{max(room, 0) >> 20:,} MB to spare."
        )
        self.needed_bytes, self.available_bytes = needed, room


@dataclass(eq=False)
class Tenant:
    """A visitor, as the server knows them."""

    key: object = field(default_factory=object)
    holding: int = 0
    """The bytes of their uploads."""


class Server:
    def __init__(self, budget: int, cache_limit: int, upload_ttl_seconds: float = 0) -> None:
        self.cache = ResultCache(cache_limit)
        self.tabs = TabRegistry(upload_ttl_seconds)
        # Large texts have a queue of their own, so that they never hold up the demos.
        self.queues = {False: Queue(at_once=2, waiting=64), True: Queue(at_once=1, waiting=8)}
        self._budget, self._working = budget - PROGRAM_BYTES - DEMO_WORK_BYTES - DEMO_CACHE_BYTES, 0
        self._tenants: weakref.WeakSet[Tenant] = weakref.WeakSet()
        self._gone: deque[object] = deque()
        self._lock = threading.Lock()

    def new_tenant(self) -> Tenant:
        tenant = Tenant()
        # Only noted: a finaliser can run in the middle of any other code.
        weakref.finalize(tenant, self._gone.append, tenant.key)
        with self._lock:
            self._tenants.add(tenant)
        return tenant

    def forget_leavers(self) -> None:
        """Streamlit's ended sessions are cycles, which could keep an upload for hours."""
        self.tabs.release_expired_tabs()
        if self.room < self._budget:
            gc.collect()
        while self._gone:
            self.cache.drop_owned_by(self._gone.popleft())
        allocator.release_freed()

    def keep_tidy(self) -> NoReturn:
        while True:
            time.sleep(_SECONDS_BETWEEN_TIDYING)
            self.forget_leavers()

    @property
    def room(self) -> int:
        """For more work. The cache may take this, and the demos' reserve for results."""
        with self._lock:
            return self._budget - self._working - sum(each.holding for each in self._tenants)

    @contextmanager
    def memory(self, needed: int, reserved: int) -> Iterator[None]:
        """`reserved` is what the caller has set aside already."""
        more = max(needed - reserved, 0)
        with self._lock:
            self._working += more
        try:
            if more and self.room < 0:
                self.tabs.evict_idle_tabs(-self.room)
            if (left := self.room) < 0 and more:
                raise TooLargeError(needed, left + needed)
            self.cache.shrink_to(max(left, 0) + DEMO_CACHE_BYTES)
            yield
        finally:
            with self._lock:
                self._working -= more


@dataclass
class Seat:
    """The `Services` of one workspace. With an owner, its results are that visitor's alone."""

    server: Server
    owner: Tenant | None = None
    characters: int = 0
    """Of the visitor's text that the work is on."""
    is_demo: bool = False
    """Whether the work is on bundled text alone, which the demos' reserve covers."""
    _has_turn: bool = False
    _reserved: int = 0

    def look_up(self, key: Hashable) -> Any:
        own = self.server.cache.look_up((self.owner.key, key)) if self.owner else ABSENT
        return self.server.cache.look_up((None, key)) if own is ABSENT else own

    def keep(self, key: Hashable, result: object) -> bool:
        return self.server.cache.keep((self.owner and self.owner.key, key), result)

    @contextmanager
    def turn(self, report: Reporter) -> Iterator[None]:
        def wait(ahead: int) -> None:
            with report(f"Waiting for the server: {counted(ahead, 'job')} ahead") as progress:
                progress(0.0)

        if self._has_turn:  # Work inside other work.
            yield
            return
        with self.server.queues[self.characters > LARGE_CHARACTERS].turn(wait):
            self._has_turn = True
            try:
                yield
            finally:
                self._has_turn = False
                allocator.release_freed()

    @contextmanager
    def memory(self, needed: int) -> Iterator[None]:
        """Work inside other work comes before or after it, so their needs do not add up."""
        outer, needed = self._reserved, 0 if self.is_demo else needed
        with self.server.memory(needed, outer):
            self._reserved = max(needed, outer)
            try:
                yield
            finally:
                self._reserved = outer

    @contextmanager
    def track_memory(self) -> Iterator[Callable[[int], None]]:
        """For work of unknown size: yield a function that reserves more bytes, or raises."""
        total_bytes = 0

        def reserve_more(byte_count: int) -> None:
            nonlocal total_bytes
            total_bytes += byte_count
            if total_bytes > self._reserved:
                try:
                    reservations.enter_context(self.memory(total_bytes + _RESERVATION_STEP_BYTES))
                except TooLargeError as error:
                    raise TooLargeError(
                        error.needed_bytes, error.available_bytes, "at least"
                    ) from None

        with ExitStack() as reservations:
            yield reserve_more
