"""Where results are remembered, who hears about the work in progress, and whose turn it is."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Protocol

from tokenizers_impl.cache import Result
from tokenizers_impl.progress import Progress, silent

Reporter = Callable[[str], AbstractContextManager[Progress]]
"""Is told what is starting, and gives the callback that follows it until it ends."""

ABSENT: Any = object()


class Services(Protocol):
    """What a server adds to a workspace: a cache that outlasts it, and a share of the machine."""

    def look_up(self, key: Hashable) -> Any:
        """The result, or `ABSENT`."""

    def keep(self, key: Hashable, result: object) -> bool:
        """Whether there was room for it."""

    def turn(self, report: Reporter) -> AbstractContextManager[None]:
        """Waits until work may start."""

    def memory(self, needed: int) -> AbstractContextManager[None]:
        """Sets so many bytes aside, or refuses."""


def unreported(doing: str) -> AbstractContextManager[Progress]:
    return nullcontext(silent)


@dataclass
class Workspace:
    """For one command, or one drawing of a screen.

    It holds only the results that no server takes, so that what a server drops is really freed.
    """

    report: Reporter = unreported
    services: Services | None = None
    _results: dict[Hashable, Any] = field(default_factory=dict)

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """For light work, or work whose heavy parts go through `run`."""
        result: Result = self._known(key)
        if result is ABSENT:
            result = compute()
            if not (self.services and self.services.keep(key, result)):
                self._results[key] = result
        return result

    def run(
        self,
        key: Hashable,
        doing: str,
        work: Callable[[Progress], Result],
        needs: Callable[[], int] = int,
    ) -> Result:
        """`doing` holds no text of a user's. `needs` estimates the work's memory in bytes."""

        def reported() -> Result:
            with self.reserve_memory(needs), self.report(doing) as progress:
                return work(progress)

        result: Result = self._known(key)
        if result is not ABSENT:
            return result
        with self.services.turn(self.report) if self.services else nullcontext():
            return self.remember(key, reported)  # Someone may have done it during the wait.

    def reserve_memory(self, estimate_bytes: Callable[[], int]) -> AbstractContextManager[None]:
        """Reserve the estimate in the server's budget. Without a server, it is not computed."""
        return self.services.memory(estimate_bytes()) if self.services else nullcontext()

    def _known(self, key: Hashable) -> Any:
        result = self._results.get(key, ABSENT)
        return self.services.look_up(key) if result is ABSENT and self.services else result
