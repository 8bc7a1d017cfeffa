"""Twenty visitors move through the demo screens: on an idle server, and while two more upload."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import click

from benchmarks.texts import as_lines, corpora, first_bytes
from benchmarks.visitor import Server, Visitor, serving
from tokenprism.screens import SCREENS

VISITORS, UPLOADERS, UPLOAD_BYTES = 20, 2, 20_000_000
PAUSE_SECONDS = (2.0, 6.0)
IDLE_SECONDS, MOST_SECONDS, MOST_MOVES = 20, 120, 60


def wander(server: Server, seed: int, stop: threading.Event) -> tuple[list[float], list[str]]:
    chance, visitor, times = random.Random(seed), Visitor(server), list[float]()
    pause = chance.uniform(0, PAUSE_SECONDS[1])
    while len(times) < MOST_MOVES and not stop.wait(pause):
        times.append(visitor.open(chance.choice(list(SCREENS))))
        pause = chance.uniform(*PAUSE_SECONDS)
    visitor.close()
    return times, visitor.errors


def upload(server: Server, data: bytes) -> list[str]:
    visitor = Visitor(server)
    visitor.open("overview")
    visitor.upload("corpus.txt", data)
    for screen in ("oov", "fertility", "tax", "digits", "vocabulary"):
        visitor.open(screen)
    return visitor.errors


def phase(server: Server, uploads: list[bytes]) -> float:
    """It lasts as long as the uploads' work does. Returns the median response."""
    stop, started = threading.Event(), time.perf_counter()
    with ThreadPoolExecutor(VISITORS + UPLOADERS) as pool:
        wanderers = [pool.submit(wander, server, seed, stop) for seed in range(VISITORS)]
        try:
            errors = [
                e
                for each in pool.map(upload, [server] * len(uploads), uploads, timeout=MOST_SECONDS)
                for e in each
            ]
            time.sleep(0 if uploads else IDLE_SECONDS)
        finally:
            stop.set()
        seconds = time.perf_counter() - started
        times = [each for wanderer in wanderers for each in wanderer.result()[0]]
        errors += [each for wanderer in wanderers for each in wanderer.result()[1]]
    click.echo(
        f"{len(uploads)} uploads, {seconds:.0f} s: {len(times)} responses, median "
        f"{1000 * median(times):.0f} ms, 95% within {1000 * quantiles(times, n=20)[-1]:.0f} ms, "
        f"{len(errors)} errors"
    )
    if errors:
        raise click.ClickException(errors[0])
    return median(times)


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def main(path: Path) -> None:
    (corpus,) = corpora([path])
    uploads = [
        as_lines(first_bytes(each, UPLOAD_BYTES))
        for each in (corpus.documents, corpus.documents[::-1])
    ]
    with serving() as server:
        first = Visitor(server)
        for screen in SCREENS:
            first.open(screen)
        idle = phase(server, [])
        click.echo(f"Under load, {phase(server, uploads) / idle:.1f} times the idle median.")


if __name__ == "__main__":
    main()
