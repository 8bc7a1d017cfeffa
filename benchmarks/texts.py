"""The texts that the benchmarks run on."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import demo_corpus
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.reading import read_corpus


def corpora(paths: Sequence[Path]) -> Iterator[Corpus]:
    """A folder stands for its Python files, a line a document. With no paths, the demos."""
    for path in paths:
        if path.is_dir():
            sources = (each.read_text("utf-8", "replace") for each in sorted(path.rglob("*.py")))
            lines = [line for source in sources for line in source.split("\n") if line.strip()]
            yield Corpus(f"{path.name} (code)", lines)
        else:
            yield read_corpus([SourceFile.read(path)], ReadOptions())
    if not paths:
        yield from map(demo_corpus, ("speeches", "python"))


def first_bytes(documents: Sequence[str], size: float) -> list[str]:
    taken = []
    for document in documents:
        if size <= 0:
            break
        taken.append(document)
        size -= len(document.encode()) + 1
    return taken


def as_lines(documents: Sequence[str]) -> bytes:
    return "".join(document.replace("\n", " ") + "\n" for document in documents).encode()
