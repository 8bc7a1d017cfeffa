"""The server's memory: through every screen, beside each job's estimate, and over many uploads."""

import multiprocessing
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from benchmarks.contenders import megabytes
from benchmarks.texts import as_lines, corpora, first_bytes
from benchmarks.visitor import Visitor, serving
from tokenizers_impl import Documents, train
from tokenprism import memory
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.reading import read_corpus
from tokenprism.hosting import allocator
from tokenprism.metrics.evaluation import Evaluation
from tokenprism.metrics.profile import Profile
from tokenprism.screens import SCREENS

UPLOAD_BYTES, UPLOADS, EACH_BYTES = 10_000_000, 100, 1_000_000


def through_every_screen(corpus: Corpus) -> None:
    with serving() as server:
        visitor, peaks = Visitor(server), []
        for data in (None, as_lines(first_bytes(corpus.documents, UPLOAD_BYTES))):
            if data:
                visitor.upload("corpus.txt", data)
            for screen in SCREENS:
                visitor.open(screen)
            peaks.append(megabytes("VmHWM", server.process))
    click.echo(
        f"Peak: {peaks[0]:.0f} MB with the demo, {peaks[1]:.0f} MB with 10 MB of "
        f"{corpus.name} too; "
        f"{len(visitor.errors)} screens refused."
    )


def over_many_uploads(corpus: Corpus) -> None:
    with serving() as server:
        visitor, sizes = Visitor(server), []
        visitor.open("overview")
        for number in range(1, UPLOADS + 1):
            start = number * len(corpus) // (2 * UPLOADS)
            visitor.upload(
                f"{number}.txt", as_lines(first_bytes(corpus.documents[start:], EACH_BYTES))
            )
            if number % 20 == 0:
                sizes.append(f"{megabytes('VmRSS', server.process):.0f}")
    click.echo(
        f"After each 20 uploads of 1 MB: {', '.join(sizes)} MB; {len(visitor.errors)} errors."
    )


def job_peak(job: str, data: bytes) -> tuple[float, float]:
    """The estimate and the peak, in MB. It runs in a process of its own."""
    allocator.share_one_heap()
    file = SourceFile("corpus.txt", data)
    corpus = read_corpus([file], ReadOptions())
    text = Documents(corpus.documents)
    jobs: dict[str, tuple[int, Callable[[Documents], object]]] = {
        "read": (memory.to_read(len(data)), lambda _: read_corpus([file], ReadOptions())),
        "index": (memory.to_index(corpus), Documents),
        "profile": (memory.to_profile(text), Profile.of),
        "measure": (
            memory.to_measure(text),
            lambda each: Evaluation.of(train(each, "char", 50), Profile.of(each)),
        ),
    }
    estimate, work = jobs.get(job) or (memory.to_train(job, text), partial(train, algorithm=job))
    work(Documents(corpus.documents[:20]))
    allocator.release_freed()
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    work(text)
    return estimate / 2**20, megabytes("VmHWM") - before


def estimates(corpus: Corpus) -> None:
    data, found = as_lines(first_bytes(corpus.documents, UPLOAD_BYTES)), []
    for job in ("read", "index", "profile", "measure", "byte-bpe", "unigram", "superbpe"):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            estimate, peak = pool.apply(job_peak, (job, data))
        found.append(f"{job} {estimate:.0f}/{peak:.0f}")
    click.echo(f"Estimate/peak in MB, on 10 MB of {corpus.name}: {', '.join(found)}")


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--only", type=click.Choice(["screens", "estimates", "uploads"]))
def main(paths: tuple[Path, ...], only: str | None) -> None:
    for name, measure in (
        ("screens", through_every_screen),
        ("estimates", estimates),
        ("uploads", over_many_uploads),
    ):
        for corpus in (
            corpora(paths[:1] if name == "uploads" else paths) if only in (None, name) else ()
        ):
            measure(corpus)


if __name__ == "__main__":
    main()
