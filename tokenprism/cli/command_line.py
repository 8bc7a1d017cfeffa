"""The command that gives a screen's figures, and the data files that it needs."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from functools import partial
from typing import NamedTuple

from tokenprism.catalogue import UPLOADED
from tokenprism.cli import data_files
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.options import DELIMITERS, PARALLEL_OPTIONS, ReadOptions
from tokenprism.settings import NTREX, RECIPE_OPTIONS, UPLOAD, Settings
from tokenprism.view import View
from tokenprism.wording import printable


class Reading(NamedTuple):
    files: list[str]
    options: ReadOptions
    applicable_options: frozenset[str] = frozenset()
    """The fields of `options` that can affect these files."""


class Readings(NamedTuple):
    """How each text was read from the user's files; None for pasted or shared text."""

    corpus: Reading | None = None
    parallel: Reading | None = None
    second: Reading | None = None


class DataFile(NamedTuple):
    label: str
    """In the project's own words."""
    serialize: Callable[[], bytes]


class Command(NamedTuple):
    line: str
    files: dict[str, DataFile]
    """By name, the files that the user must download first."""


def build_command(
    screen: str, view: View, choices: Mapping[str, str], readings: Readings
) -> Command:
    """Return the command for `screen`. `choices` are its controls that differ from the default."""
    settings, uses_second = view.study.settings, choices.get("second") == UPLOAD
    (corpus, parallel, second), files = _resolve_inputs(view, readings, uses_second)
    is_compare = screen == "overview" and choices.keys() <= {"sentence"}
    words = ["compare"] if is_compare else ["screen", screen]
    if corpus:
        options = replace(corpus.options, group_column=None) if is_compare else corpus.options
        words += [*map(_path, corpus.files), *_changed(options)]
    else:
        words.append(f"--demo={settings.corpus}")
    if parallel:
        words += [*(f"--parallel={name}" for name in parallel.files), *_changed(parallel.options)]
    elif settings.parallel == NTREX:
        words.append(f"--ntrex={','.join(settings.ntrex)}")
    if second:
        words += [f"--second={name}" for name in second.files]
        if not corpus:
            words += _changed(replace(second.options, group_column=None))

    paths = {name: _pretrained(name) for name in settings.pretrained}
    if settings.tokenizers != Settings().tokenizers:
        words += [f"--algorithm={name}" for name in settings.algorithms]
        words += [f"--pretrained={path}" for path in paths.values()]
    uploaded = [name for name in settings.pretrained if name.startswith(UPLOADED)]
    for index, name in enumerate(uploaded, 1):
        data = view.study.bench.pretrained[name].data
        files[paths[name]] = DataFile(f"uploaded tokenizer {index}", partial(bytes, data))
    for name in (*RECIPE_OPTIONS, "sample"):
        if getattr(settings, name) != getattr(Settings, name):
            words += _flag(name, getattr(settings, name))
    if not is_compare:
        words += [f"--choose={name}={paths.get(text, text)}" for name, text in choices.items()]
    return Command(" ".join(map(quote_argument, ["tokenprism", *words])), files)


def quote_argument(argument: str) -> str:
    """Quote `argument` for a POSIX shell, with every control character but line feed escaped."""
    if printable(visible := argument.replace("\n", "")) == visible:
        return shlex.quote(argument)
    escaped = (
        character
        if printable(character) == character and character not in "'\\!"
        else "".join(f"\\{byte:03o}" for byte in character.encode())
        for character in argument
    )
    return f"$'{''.join(escaped)}'"


def _resolve_inputs(
    view: View, readings: Readings, uses_second: bool
) -> tuple[Readings, dict[str, DataFile]]:
    """Return the readings of the texts in use, exporting any that a command cannot read itself."""
    settings, files = view.study.settings, dict[str, DataFile]()
    corpus = readings.corpus if settings.corpus == UPLOAD else None
    parallel = readings.parallel if settings.parallel == UPLOAD else None
    second = readings.second if uses_second else None

    def export_corpus(stem: str, label: str, text: Corpus) -> Reading:
        name = f"{stem}-{text.digest[:8]}.jsonl"
        files[name] = DataFile(label, partial(data_files.serialize_corpus, text))
        return Reading([name], data_files.get_corpus_read_options(text))

    # One set of reading options applies to both corpora.
    if uses_second and settings.corpus == UPLOAD and not _have_same_options(corpus, second):
        corpus = second = None
    if settings.corpus == UPLOAD and not corpus:
        corpus = export_corpus("corpus", "the corpus", view.corpus)
    if uses_second and view.second and not second:
        second = export_corpus("second", "the second corpus", view.second)
    if settings.parallel == UPLOAD and not (parallel and _has_only_parallel_options(parallel)):
        text = view.study.bench.parallel
        name = f"parallel-{text.corpus.digest[:8]}.jsonl"
        files[name] = DataFile(
            "the parallel text", partial(data_files.serialize_parallel_text, text)
        )
        parallel = Reading([name], data_files.PARALLEL_READ_OPTIONS)
    return Readings(corpus, parallel, second), files


def _have_same_options(corpus: Reading | None, second: Reading | None) -> bool:
    if corpus is None or second is None:
        return False
    names = second.applicable_options - {"group_column"}
    return all(getattr(corpus.options, name) == getattr(second.options, name) for name in names)


def _has_only_parallel_options(reading: Reading) -> bool:
    values = {name: getattr(reading.options, name) for name in PARALLEL_OPTIONS}
    return reading.options == ReadOptions(**values)


def _changed(options: ReadOptions) -> Iterator[str]:
    for name in (each.name for each in fields(options)):
        value = getattr(options, name)
        if value != getattr(ReadOptions, name):
            yield from _flag(name, DELIMITERS[value] if name == "delimiter" else value)


def _flag(name: str, value: object) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, tuple):
        return [f"--{flag.removesuffix('s')}={each}" for each in value]
    return [f"--{'no-' * (not value)}{flag}" if isinstance(value, bool) else f"--{flag}={value}"]


def _pretrained(name: str) -> str:
    return f"{name.removeprefix(UPLOADED)}.json" if name.startswith(UPLOADED) else name


def _path(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name
