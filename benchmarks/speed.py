"""Training, counting and `tokenprism compare`, each in turn with its native peers."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import click

from benchmarks.texts import as_lines, corpora, first_bytes
from tokenizers_impl import SPECIAL_TOKENS, Recipe, train
from tokenizers_impl.pretokenizers import split_pattern
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.holdout import hold_out

PEERS = {
    "byte-bpe": ("rustbpe", "gigatoken", "hugging-face"),
    "bpe": ("hugging-face", "sentencepiece"),
    "wordpiece": ("hugging-face",),
    "unigram": ("hugging-face", "sentencepiece"),
    "count": ("tiktoken", "gigatoken", "tokenizers-1"),
    "compare": ("hugging-face",),
}
SIZES = (100_000, 10_000_000)
PATIENCE_SECONDS = 12
"""A contender that takes longer is run only once."""

Result = dict[str, Any]


def run_job(python: str, job: Result) -> Result:
    command = [python, "-m", "benchmarks.contenders"]
    done = subprocess.run(command, input=json.dumps(job), text=True, capture_output=True)
    if done.returncode:
        raise click.ClickException(f"{job['contender']} failed: {done.stderr[-500:]}")
    result: Result = json.loads(done.stdout.splitlines()[-1])
    return result


def run_process(*command: str) -> Result:
    """From a small process between the two, because a child begins with its parent's peak."""
    timer = [sys.executable, "-m", "benchmarks.whole_process", *command]
    result: Result = json.loads(subprocess.run(timer, stdout=subprocess.PIPE, check=True).stdout)
    return result | {"tokens": None}


def in_turn(contenders: dict[str, Callable[[bool], Result]], rounds: int) -> Iterator[str]:
    """A line for each. Its ratio is the median, over the rounds, of its time over ours."""
    results = {name: [run(True)] for name, run in contenders.items()}
    for _ in range(rounds - 1):
        for name, run in contenders.items():
            if name == "ours" or results[name][0]["seconds"] < PATIENCE_SECONDS:
                results[name].append(run(False))
    for name, runs in results.items():
        seconds = [run["seconds"] for run in runs]
        own = [run["seconds"] for run in results["ours"]]
        ratio = median(a / b for a, b in zip(seconds * (rounds // len(seconds)), own, strict=True))
        tokens = f"{runs[0]['tokens']:,}" if runs[0]["tokens"] else "-"
        memory = median(run["mb"] for run in runs)
        yield f"{name:<14}{median(seconds):>8.3f} s{ratio:>7.1f}x{memory:>7.0f} MB{tokens:>12}"


def contenders_for(work: str, job: Result, peer_python: str) -> dict[str, Callable[[bool], Result]]:
    if work == "compare":
        script = [
            "-m",
            "benchmarks.hugging_face_compare",
            job["training"],
            Recipe().splitter.pattern,
        ]
        return {
            "ours": lambda _: run_process(
                sys.executable, "-m", "tokenprism", "compare", job["training"]
            ),
            "hugging-face": lambda _: run_process(peer_python, *script, str(Recipe.vocab_size)),
        }

    def run(name: str, count: bool) -> Result:
        python = sys.executable if name in ("ours", "tokenizers-1") else peer_python
        return run_job(python, job | {"algorithm": work, "contender": name, "count": count})

    return {name: partial(run, name) for name in ("ours", *PEERS[work])}


def jobs_on(corpus: Corpus, folder: Path, sizes: tuple[int, ...], **job: Any) -> Iterator[Result]:
    """The first so many bytes, and then all, of the corpus's training part."""
    split = hold_out(corpus)
    job |= {name: str(folder / f"{name}.txt") for name in ("training", "held_out", "tokenizer")}
    job["tokenizer"] = job["tokenizer"].replace(".txt", ".json")
    Path(job["held_out"]).write_bytes(as_lines(split.held_out.documents))
    whole = len(as_lines(split.training.documents))
    for size in [*(each for each in sizes if each < whole / 1.5), whole]:
        texts = first_bytes(split.training.documents, size)
        Path(job["training"]).write_bytes(as_lines(texts))
        tokenizer = train(texts, "byte-bpe", job["size"], job["pretokenizer"], nfc=False)
        tokenizer.save(job["tokenizer"])
        tokens = [each.hex() for each in tokenizer.spellings[len(SPECIAL_TOKENS) :]]
        yield job | {"tokens": tokens, "bytes": size, "pattern": split_pattern(job["pretokenizer"])}


def compile_seconds() -> float:
    """What a first training of the base six takes more with no compiled kernels."""
    script = (
        "from tokenizers_impl import *; [train(['ab ab c'], n).count(['a']) for n in "
        "BASE_ALGORITHMS]"
    )
    with tempfile.TemporaryDirectory() as folder:
        command = ["env", f"NUMBA_CACHE_DIR={folder}", sys.executable, "-c", script]
        cold, warm = (run_process(*command)["seconds"] for _ in range(2))
    return float(cold - warm)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--peer-python", default=".venv/peers/bin/python")
@click.option("--work", "works", type=click.Choice(PEERS), multiple=True, default=list(PEERS))
@click.option(
    "--bytes", "sizes", type=int, multiple=True, default=SIZES, help="Beside the full size."
)
@click.option("--vocab-size", default=32_000)
@click.option("--pretokenizer", default="gpt2", help="gigatoken knows only gpt2.")
@click.option("--rounds", default=3)
@click.option("--peers/--no-peers", default=True)
def main(
    paths: tuple[Path, ...],
    peer_python: str,
    works: tuple[str, ...],
    sizes: tuple[int, ...],
    vocab_size: int,
    pretokenizer: str,
    rounds: int,
    peers: bool,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for corpus in corpora(paths):
            for job in jobs_on(
                corpus, Path(folder), sizes, size=vocab_size, pretokenizer=pretokenizer
            ):
                click.echo(
                    f"\n{corpus.name}, {job['bytes'] / 1e6:.1f} MB: time, over ours, peak "
                    "memory, tokens"
                )
                for work in works:
                    every = contenders_for(work, job, peer_python)
                    for line in in_turn(every if peers else {"ours": every["ours"]}, rounds):
                        click.echo(f"  {work:<10}{line}")
    click.echo(f"\nCompiling the kernels, once: {compile_seconds():.1f} s")


if __name__ == "__main__":
    main()
