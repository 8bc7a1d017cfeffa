"""Wall-clock timeouts for downloads. A socket timeout restarts with every byte received."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from typing import TypeVar

from tokenizers_impl.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.25


def map_with_timeout(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    timeout_seconds: float,
    thread_count: int = 1,
    progress: Progress = silent,
) -> Iterator[Result]:
    """Yield `function(item)` in order; raise `TimeoutError` if one takes over `timeout_seconds`.

    The threads are daemons: `ThreadPoolExecutor` would wait at exit for a call that is blocked.
    """
    jobs = [(item, Future[Result]()) for item in items]
    pending = iter(jobs)

    def run_jobs() -> None:
        for item, future in pending:
            try:
                future.set_result(function(item))
            except Exception as error:
                future.set_exception(error)

    for _ in range(thread_count):
        threading.Thread(target=run_jobs, daemon=True).start()
    try:
        for index, (_, future) in enumerate(jobs):
            deadline = time.monotonic() + timeout_seconds
            while not wait([future], _POLL_SECONDS).done:
                if time.monotonic() > deadline:
                    raise TimeoutError
                progress(index / len(jobs))
            yield future.result()
    finally:
        list(pending)  # Cancels the jobs that have not started.


def call_with_timeout(function: Callable[[], Result], timeout_seconds: float) -> Result:
    """Return `function()`, or raise `TimeoutError` after `timeout_seconds`."""
    (result,) = map_with_timeout(lambda _: function(), [None], timeout_seconds)
    return result
