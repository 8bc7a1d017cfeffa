"""Each reader, each step of the analysis and each command, on a small text and a large one."""

import gzip
import io
import lzma
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path

import click
import pandas as pd

from benchmarks.speed import run_process
from benchmarks.texts import as_lines, corpora, first_bytes
from tokenizers_impl import Documents, train
from tokenprism.corpus.duplicates import compute_duplicate_keys
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.reading import read_corpus
from tokenprism.metrics import intervals, vectors
from tokenprism.metrics.evaluation import Evaluation
from tokenprism.metrics.profile import Profile
from tokenprism.pretrained import for_command_line

SIZES = (100_000, 10_000_000)
PRETRAINED = "gpt2"

Features = Iterator[tuple[str, Callable[[], object]]]


def files_of(texts: list[str]) -> dict[str, bytes]:
    table, plain = pd.DataFrame({"id": range(len(texts)), "text": texts}), as_lines(texts)
    workbook, archive = io.BytesIO(), io.BytesIO()
    table.assign(text=table["text"].str.replace(r"[\x00-\x1f]", " ", regex=True)).to_excel(workbook)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("corpus.txt", plain)
    units = (f'<tu><tuv xml:lang="en"><seg>{escape(text)}</seg></tuv></tu>' for text in texts)
    return {
        "txt": plain,
        "csv": table.to_csv(index=False).encode(),
        "jsonl": table.to_json(orient="records", lines=True).encode(),
        "json": table.to_json(orient="records").encode(),
        "parquet": table.to_parquet(),
        "xlsx": workbook.getvalue(),
        "tmx": f"<tmx><body>{''.join(units)}</body></tmx>".encode(),
        "txt.gz": gzip.compress(plain, 1),
        "txt.xz": lzma.compress(plain, preset=1),
        "zip": archive.getvalue(),
    }


def in_python(texts: list[str]) -> Features:
    for extension, data in files_of(texts).items():
        file = SourceFile(f"corpus.{extension}", data)
        yield f"read .{extension}", partial(read_corpus, [file], ReadOptions())
    yield "find the words", lambda: Profile.of(Documents(texts))
    yield f"count with {PRETRAINED}", partial(for_command_line(PRETRAINED).tokenizer.count, texts)
    for algorithm in ("byte-bpe", "superbpe", "boundless-bpe"):
        yield f"train {algorithm}", partial(train, texts, algorithm)
    tokenizer, profile = train(texts), Profile.of(Documents(texts))
    six = dict.fromkeys("abcdef", Evaluation.of(tokenizer, profile))
    yield "bootstrap six", lambda: intervals.paired_intervals(six, compute_duplicate_keys(texts))
    size = tokenizer.vocab_size
    yield "vectors", lambda: vectors.token_vectors(vectors.sample_ids(tokenizer, texts), size)


def commands(texts: list[str], folder: Path) -> Features:
    (folder / "corpus.txt").write_bytes(as_lines(texts))
    for line in (
        "--help",
        "train corpus.txt --output tokenizer.json",
        "encode Hello --pretrained tokenizer.json",
        "compare corpus.txt",
        f"compare corpus.txt --pretrained {PRETRAINED}",
        "screen tax corpus.txt",
        "sweep corpus.txt",
        "report corpus.txt --output report.html",
    ):
        words = (str(folder / word) if "." in word else word for word in line.split())
        yield line, partial(run_process, sys.executable, "-m", "tokenprism", *words)


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(paths: tuple[Path, ...]) -> None:
    for corpus in corpora(paths):
        columns = {}
        for size in SIZES:
            texts = first_bytes(corpus.documents, size)
            with tempfile.TemporaryDirectory() as folder:
                features = [*in_python(texts), *commands(texts, Path(folder))]
                columns[f"{len(as_lines(texts)) / 1e6:.1f} MB"] = {
                    name: min(seconds_for(work) for _ in range(2)) for name, work in features
                }
        click.echo(f"\n{corpus.name}: seconds, the lower of two runs")
        click.echo(pd.DataFrame(columns).round(3).to_string())


if __name__ == "__main__":
    main()
