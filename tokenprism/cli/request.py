"""A command's arguments as the objects that a study takes, and the way its results go out."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from itertools import product
from pathlib import Path
from typing import Any

import click
import pandas as pd

from tokenizers_impl import ALGORITHMS, InputError
from tokenizers_impl.errors import check_choice
from tokenizers_impl.progress import Progress, silent
from tokenprism.bench import Bench
from tokenprism.choices import Choices
from tokenprism.cli.option_usage import OptionUsage
from tokenprism.corpus import ntrex
from tokenprism.corpus.archives import unpacked
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import DEMOS, demo_corpus, demo_parallel
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import COLUMN_OPTIONS, PARALLEL_OPTIONS, ReadOptions
from tokenprism.corpus.parallel import ParallelText
from tokenprism.corpus.parallel_reading import get_layout_options, parallel_of
from tokenprism.corpus.reading import corpus_of, get_applicable_options, read_table
from tokenprism.export import format_table
from tokenprism.pretrained import for_command_line
from tokenprism.settings import BUNDLED, NTREX, RECIPE_OPTIONS, UPLOAD, Settings
from tokenprism.wording import printable
from tokenprism.workspace import Workspace


class Request:
    def __init__(self, arguments: dict[str, Any]) -> None:
        self._arguments = arguments
        self.notes: list[str] = []
        """Told with the result, so that a refusal is the only message."""
        self._usage = OptionUsage()

    def __getitem__(self, name: str) -> Any:
        """None for an option that the command does not have."""
        return self._arguments.get(name)

    def bench(self, parallel_files: Sequence[Path] = ()) -> Bench:
        """Refuses a bad setting before any text is read."""
        pretrained = tuple(dict.fromkeys(self["pretrained"] or ()))
        algorithms = tuple(dict.fromkeys(self["algorithms"] or filter(None, [self["algorithm"]])))
        options = {
            name: self[name] for name in (*RECIPE_OPTIONS, "sample") if self[name] is not None
        }
        settings = Settings(
            self["corpus"] or UPLOAD,
            algorithms if algorithms or pretrained else Settings.algorithms,
            pretrained=pretrained,
            **options,
        )
        for name, size in product(settings.algorithms, self["sizes"] or [settings.vocab_size]):
            replace(settings, vocab_size=size).recipe(name)
        for name in ALGORITHMS.keys() & pretrained:
            raise InputError(f"{name} is an algorithm. Use --algorithm, or ./{name} for a file.")
        loaded = {name: for_command_line(name) for name in pretrained}

        parallel, source = self._parallel(parallel_files or self["parallel_files"] or ())
        settings = replace(
            settings, parallel=source, ntrex=parallel.languages if source == NTREX else ()
        )
        development = self._read_parallel(self["dev"]) if self["dev"] else None
        return Bench(settings, Workspace(_announce), loaded, parallel, development)

    def corpus(self, grouped: bool = True) -> Corpus:
        """That of FILE, or of --demo."""
        if self["corpus"] is None:
            return self.read(self["files"], grouped)
        if self["files"]:
            raise InputError("Give FILE or --demo, not both.")
        check_choice("demo", self["corpus"], DEMOS)
        corpus = demo_corpus(self["corpus"])
        group_column = DEMOS[self["corpus"]].group_column
        if self["group_column"] not in (None, group_column):
            columns = f"only the column “{group_column}”" if group_column else "no groups"
            raise InputError(f"--group-column: the demo {self['corpus']} has {columns}.")
        self._usage.applied_options.add("group_column")
        self.notes += corpus.notes
        return corpus

    def read(self, paths: Sequence[Path], grouped: bool = True) -> Corpus:
        options = self._options if grouped else replace(self._options, group_column=None)
        files = self._open_files(paths)
        self._usage.applied_options.update(*map(get_applicable_options, files))
        corpus = corpus_of([read_table(file, options) for file in files], options)
        self.notes += corpus.notes
        return corpus

    def choices(self) -> Choices:
        pairs = [each.partition("=") for each in self["choose"]]
        if not all(sign for _, sign, _ in pairs):
            raise InputError("--choose takes NAME=VALUE, such as price=2.5.")
        values = {name: text for name, _, text in pairs}
        for name, _, text in pairs:
            if text != values[name]:
                raise InputError(
                    f"--choose {name} takes one value, got “{text}” and “{values[name]}”."
                )
        second = {"second": UPLOAD} if self["second"] else {}
        choices = Choices.from_link(values)
        choices.texts = second | choices.texts
        return choices

    def _parallel(self, paths: Sequence[Path]) -> tuple[ParallelText, str]:
        typed = [code for each in self["ntrex"] or () for code in each.split(",") if code]
        if typed and paths:
            raise InputError("Give files of parallel text or --ntrex, not both.")
        if typed:
            reference = filter(None, [self["reference"]])
            text = ntrex.ntrex_parallel(
                ntrex.checksums() if "all" in typed else [*reference, *typed]
            )
            self.notes += text.notes
            return text, NTREX
        return (self._read_parallel(paths), UPLOAD) if paths else (demo_parallel(), BUNDLED)

    def _read_parallel(self, paths: Sequence[Path]) -> ParallelText:
        options = self._options
        if not self["reference"]:  # The other options are about the corpus.
            options = ReadOptions(**{name: getattr(options, name) for name in PARALLEL_OPTIONS})
        files = self._open_files(paths)
        tables = [read_table(file, replace(options, unit=ReadOptions.unit)) for file in files]
        text = parallel_of(tables, options)
        applicable = set[str]().union(*map(get_applicable_options, files))
        applicable = applicable - {"unit", *COLUMN_OPTIONS} | get_layout_options(tables, options)
        self._usage.applied_options |= (
            applicable if self["reference"] else applicable & {*PARALLEL_OPTIONS}
        )
        self.notes += text.notes
        return text

    @property
    def _options(self) -> ReadOptions:
        names = (each.name for each in fields(ReadOptions))
        return ReadOptions(**{name: self[name] for name in names if self[name] is not None})

    def _open_files(self, paths: Sequence[Path]) -> list[SourceFile]:
        if not paths:
            raise InputError("Missing argument 'FILE...'.")
        names = [path.name for path in paths]
        files = unpacked(
            replace(
                SourceFile.read(path), name=str(path) if names.count(path.name) > 1 else path.name
            )
            for path in paths
        )
        self._usage.file_names += [file.name for file in files]
        return files

    def check_reading_options(self) -> None:
        """Reject any reading option that applied to none of the files that were read."""
        self._usage.reject_unused_options(self._arguments)

    def list_input_paths(self) -> list[Path]:
        """Return every path that the command may read."""
        names = ("files", "second", "parallel_files", "dev", "pretrained")
        return [Path(path) for name in names for path in self[name] or ()]

    def tell(self, notes: Iterable[str] = ()) -> None:
        for note in (*self.notes, *notes):
            click.echo(printable(note), err=True)

    def answer(self, table: pd.DataFrame, notes: Iterable[str] = ()) -> None:
        self.tell(notes)
        text = format_table(table, self["format"], for_terminal=sys.stdout.isatty())
        click.echo(text.encode(), nl=False)  # UTF-8 in any locale.


@contextmanager
def _announce(doing: str) -> Iterator[Progress]:
    """Training is what takes long. The rest would only fill the terminal."""
    if doing.startswith("Training"):
        click.echo(doing, err=True)
    yield silent
