"""From rows of cells, as in a CSV file or a sheet, to a table."""

from collections.abc import Sequence

from tokenprism.corpus.files import POINTER_BYTES, SourceFile
from tokenprism.corpus.header import Row, find_header
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.table import check_shape, filled_length
from tokenprism.wording import counted


def header_row(rows: Sequence[Row], options: ReadOptions) -> int | None:
    start = None if options.header is False else find_header(rows, options.column_names)
    if start is None and options.header:
        return next((index for index, row in enumerate(rows) if filled_length(row)), None)
    return start


def columns_of(file: SourceFile, rows: Sequence[Row], header: int | None) -> dict[str, list[str]]:
    names, body = ([], rows) if header is None else (rows[header], rows[header + 1 :])
    width = max(map(filled_length, rows[header:]), default=0) or 1
    check_shape(file, len(body), width)
    file.reserve_allocation(POINTER_BYTES * len(body) * width)
    return {
        column: [row[index] if index < len(row) else "" for row in body]
        for index, column in enumerate(_column_names(names, width))
    }


def header_facts(rows: Sequence[Row], header: int | None) -> list[str]:
    if header is None:
        return ["no header row"]
    titles = sum(filled_length(row) > 0 for row in rows[:header])
    return [f"{counted(titles, 'row')} above the header left out"] if titles else []


def _column_names(header: Row, width: int) -> list[str]:
    names: list[str] = []
    for index in range(width):
        name = (header[index].strip() if index < len(header) else "") or f"column {index + 1}"
        while name in names:
            name += f" ({index + 1})"
        names.append(name)
    return names
