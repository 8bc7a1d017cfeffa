"""Read CSV and TSV. Every cell stays the string that it was."""

import csv
import io
from collections.abc import Sequence

from tokenizers_impl import InputError
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.grid import columns_of, header_facts, header_row
from tokenprism.corpus.header import Row, find_header
from tokenprism.corpus.options import DELIMITERS, ReadOptions
from tokenprism.corpus.table import Table, filled_length
from tokenprism.wording import counted

_SAMPLE_CHARACTERS = 50_000

csv.field_size_limit(2**31 - 1)


def read_delimited(file: SourceFile, text: str, encoding: str, options: ReadOptions) -> Table:
    delimiter = options.delimiter or _delimiter(file.name, text)
    rows = _parse(file, text, delimiter)
    header = header_row(rows, options)
    if header is not None and _is_spaced(rows[header]):
        rows = _parse(file, text, delimiter, spaced=True)
    if header is not None and len(rows[header]) == 1:
        rows = [[delimiter.join(row)] for row in rows]  # The "delimiter" is the text's own.
    _check_widths(file.name, rows, header)
    columns = columns_of(file, rows, header)
    layout = "one column" if len(columns) == 1 else f"separated by {DELIMITERS[delimiter]}"
    return Table(file.name, columns, ", ".join([encoding, layout, *header_facts(rows, header)]))


def _delimiter(name: str, text: str) -> str:
    """Prose can hold commas as regularly as a table does, so a header has the first word."""
    sample = text[: text.rfind("\n", 0, _SAMPLE_CHARACTERS) + 1 or _SAMPLE_CHARACTERS]
    sample = sample.strip("\n").replace("\0", "")  # The detector raises at a NUL.
    headed = [
        (start, each) for each in DELIMITERS if (start := _even_header(sample, each)) is not None
    ]
    if headed:
        return min(headed)[1]
    from clevercsv.detect import Detector  # Slow to import, and seldom needed.

    found = Detector().detect(sample, delimiters=list(DELIMITERS))
    if found is not None and found.delimiter in DELIMITERS:
        return found.delimiter
    return "\t" if name.lower().endswith(".tsv") else ","


def _even_header(sample: str, delimiter: str) -> int | None:
    """The index of a header of several cells, if the rows below it have as many."""
    rows = list(csv.reader(io.StringIO(sample), delimiter=delimiter))
    start = find_header(rows, [])
    if start is None or len(rows[start]) < 2:
        return None
    # The sample may end inside its last row.
    return start if all(len(row) in (0, len(rows[start])) for row in rows[start:-1]) else None


def _is_spaced(header: Row) -> bool:
    """Whether a space follows each delimiter, as in a file typed by hand."""
    return len(header) > 1 and all(name.startswith(" ") for name in header[1:])


def _parse(file: SourceFile, text: str, delimiter: str, spaced: bool = False) -> list[Row]:
    if file.reserve_memory:
        line_count = text.count("\n")
        file.reserve_allocation(row_count=line_count, cell_count=line_count + text.count(delimiter))
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=spaced, strict=True
    )
    rows: list[Row] = []
    try:
        rows.extend(reader)
    except csv.Error:
        if delimiter != "\t":
            raise InputError(
                f"{file.name}, row {len(rows) + 1}: a quotation mark is not closed, or text "
                "follows the closing one. Inside a quoted cell, write each quotation mark twice."
            ) from None
    else:
        swallowed_rows = ("\t" in cell and "\n" in cell for row in rows for cell in row)
        if delimiter != "\t" or not any(swallowed_rows):
            return rows
    rows.clear()
    # Many TSV files have no quoting at all: their quotation marks are text.
    return [line.split("\t") for line in text.removesuffix("\n").split("\n")]


def _check_widths(name: str, rows: Sequence[Row], header: int | None) -> None:
    """A row that has a delimiter in its text has too many cells, and would be cut short."""
    filled = [index for index in range(header or 0, len(rows)) if filled_length(rows[index])]
    for index in filled:
        row, expected = rows[index], len(rows[filled[0]])
        # With no header to go by, it may be the first row that has too many.
        if filled_length(row) > expected or (header is None and len(row) < expected):
            raise InputError(
                f"{name}, row {index + 1}: {counted(len(row), 'cell')}, where row {filled[0] + 1} "
                f"has {expected}. Put quotation marks around text that holds the delimiter, or, "
                "if each line is one document, save the file as .txt."
            )
