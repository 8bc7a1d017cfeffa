"""How soon the screens answer, beside a Streamlit page with one small chart."""

import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import click
from playwright.sync_api import Page, sync_playwright

from benchmarks.texts import as_lines, corpora
from benchmarks.visitor import Server, Visitor, serving
from tokenprism.screens import SCREENS

SMALL_PAGE = ("-m", "streamlit", "run", str(Path(__file__).with_name("small_page.py")))
REPEATS = 7
SETTLING_SECONDS = 0.12  # Streamlit collects garbage after a run, which is no part of the next.
# For some screens, a display control and its nth value. None comes twice, so none is cached.
CONTROLS: dict[str, tuple[str, Callable[[int], Any]]] = {
    "overview": ("choice-sentence", lambda n: f"A sentence, number {n}."),
    "digits": ("choice-sum", lambda n: f"{n} + 1234"),
    "playground": ("choice-text-english", lambda n: f"A sentence, number {n}."),
    "pipeline": ("choice-padding", lambda n: n - 7),
    "training": ("choice-step-corpus", lambda n: 300 * n + 2),
    "vocabulary": ("choice-search", lambda n: chr(ord("a") + n)),
    "vectors": ("choice-find", lambda n: chr(ord("a") + n)),
    "softmax": ("choice-draw", lambda n: n + 2),
    "size": ("choice-width", lambda n: 64 * n + 65),
    "cost": ("choice-price", lambda n: n + 1.5),
}


def until_first_chart(page: Page, *arguments: str, **environment: str) -> float:
    with serving(*arguments, **environment) as server:
        page.goto(f"http://127.0.0.1:{server.port}")
        page.locator(".role-mark path").first.wait_for(state="attached", timeout=120_000)
        return time.perf_counter() - server.started


def first_charts() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as empty:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def timed(*arguments: str, **environment: str) -> float:
            with browser.new_context() as context:
                return until_first_chart(context.new_page(), *arguments, **environment)

        rounds = [
            (timed(*SMALL_PAGE), timed(), timed(NUMBA_CACHE_DIR=f"{empty}/{n}")) for n in range(3)
        ]
    small, compiled, cold = map(median, zip(*rounds, strict=True))
    click.echo(f"From server start to the first chart: the small page {small:.1f} s")
    click.echo(
        f"  compiled {compiled:.1f} s ({compiled / small:.1f}x), not compiled {cold:.1f} s "
        f"({cold / small:.1f}x)"
    )


def reruns(app: Server, small: Server, name: str, data: bytes | None) -> None:
    visitor, yardstick = Visitor(app), Visitor(small)
    yardstick.open("")
    visitor.open("corpus")
    if data:
        visitor.upload("corpus.txt", data)
    click.echo(f"\n{name}: first visit; then return, and control, each with its ratio")

    def beside(action: Callable[[int], float]) -> str:
        pairs = []
        for number in range(REPEATS):
            seconds = action(number)
            time.sleep(SETTLING_SECONDS)
            pairs.append((seconds, yardstick.open("")))
            time.sleep(SETTLING_SECONDS)
        own, other = map(median, zip(*pairs, strict=True))
        return f"{1000 * own:>6.0f} ms{own / other:>5.1f}x {1000 * other:.0f} ms"

    def return_to(screen: str, _: int) -> float:
        return visitor.open(screen)

    def move_on(screen: str, number: int) -> float:
        key, value = CONTROLS[screen]
        return visitor.move(key, value(number))

    for screen in SCREENS:
        line = f"  {screen:<12}{visitor.open(screen):>6.2f} s" + beside(partial(return_to, screen))
        line += beside(partial(move_on, screen)) if screen in CONTROLS else ""
        click.echo(line)
    if visitor.errors:
        raise click.ClickException(visitor.errors[0])


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--start/--no-start", default=True, help="Time the first chart, in Chromium.")
def main(paths: tuple[Path, ...], start: bool) -> None:
    if start:
        first_charts()
    with serving() as app, serving(*SMALL_PAGE) as small:
        reruns(app, small, "The default demo", None)
        for corpus in corpora(paths) if paths else ():
            reruns(app, small, corpus.name, as_lines(corpus.documents))


if __name__ == "__main__":
    main()
