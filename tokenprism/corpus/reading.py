"""From files to a corpus."""

from collections.abc import Sequence

import regex

from tokenizers_impl import InputError
from tokenizers_impl.normalizer import compose
from tokenprism.corpus.archives import unpacked
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.delimited import read_delimited
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.json_records import read_json
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.plain import plain_table
from tokenprism.corpus.table import Table, is_blank
from tokenprism.corpus.tmx import read_tmx
from tokenprism.wording import counted, listed

NO_GROUP = "(none)"
DELIMITED, WORKBOOKS, PARQUET = (".csv", ".tsv"), (".xlsx", ".xlsm"), (".parquet",)
JSON = (".json", ".jsonl", ".ndjson")

_TEXT_READERS = {
    **dict.fromkeys(DELIMITED, read_delimited),
    **dict.fromkeys(JSON, read_json),
    ".tmx": read_tmx,
}
_OPENING_FENCE = regex.compile(r"\s*```\w*\n")


def read_table(file: SourceFile, options: ReadOptions) -> Table:
    # These two libraries are slow to import, so only their files pay for them.
    if file.extension in WORKBOOKS:
        from tokenprism.corpus.workbook import read_workbook

        return read_workbook(file, options)
    if file.extension in PARQUET:
        from tokenprism.corpus.parquet import read_parquet

        return read_parquet(file)
    text, encoding = file.decode(options.encoding)
    if reader := _TEXT_READERS.get(file.extension):
        return reader(file, _unfenced(text), encoding, options)
    if file.reserve_memory and options.unit != "file":
        # A line costs a string and a few indices.
        file.reserve_allocation(cell_count=2 * text.count("\n"))
    return plain_table(file.name, text, options.unit, encoding)


def get_applicable_options(file: SourceFile) -> set[str]:
    """Return the fields of `ReadOptions` that affect how `file` is read as a corpus."""
    options = {"text_column", "group_column"}
    if file.extension in PARQUET:
        return options
    if file.extension in WORKBOOKS:
        return options | {"sheet", "header"}
    if file.extension in DELIMITED:
        return options | {"encoding", "header", "delimiter"}
    if file.extension in JSON:
        return options | {"encoding", "header"}
    return options | {"encoding"} if file.extension in _TEXT_READERS else {"encoding", "unit"}


def _unfenced(text: str) -> str:
    """Without the Markdown fence that a table copied from a chat has around it."""
    fence = _OPENING_FENCE.match(text)
    return text[fence.end() :].rstrip().removesuffix("```") if fence else text


def read_corpus(files: Sequence[SourceFile], options: ReadOptions) -> Corpus:
    return corpus_of([read_table(file, options) for file in unpacked(files)], options)


def corpus_of(tables: Sequence[Table], options: ReadOptions) -> Corpus:
    """One document for each row that has text. With no group column, each file is a group."""
    if options.group_column is not None and all(table.is_plain for table in tables):
        raise InputError(f"Plain text has no columns, so there is no “{options.group_column}”.")
    documents: list[str] = []
    groups: list[str] = []
    notes = []
    for table in tables:
        column = table.text_column(options.text_column)
        cells = table.columns[column]
        rows = [row for row, cell in enumerate(cells) if not is_blank(cell)]
        documents += [cells[row] for row in rows]
        if options.group_column is None or table.is_plain:
            groups += [table.name] * len(rows)
        else:
            labels = table.columns[table.find(options.group_column)]
            groups += [compose(labels[row].strip()) or NO_GROUP for row in rows]
        notes.append(_describe(table, column, len(rows)))

    if not documents:
        names = listed(table.name for table in tables)
        where = "" if tables[0].is_plain or not cells else f" under “{column}”"
        raise InputError(f"There is no text{where} in {names}.")
    name = tables[0].name if len(tables) == 1 else counted(len(tables), "file")
    is_grouped = options.group_column is not None or len(tables) > 1
    return Corpus(name, documents, groups if is_grouped else None, tuple(notes))


def _describe(table: Table, column: str, documents: int) -> str:
    note = f"{table.name} ({table.description}): {counted(documents, 'document')}"
    if not table.is_plain:
        note += f" from the column “{column}”"
    if blank := len(table.columns[column]) - documents:
        note += f"; {counted(blank, 'line' if table.is_plain else 'row')} without text left out"
    return note + "."
