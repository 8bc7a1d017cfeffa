"""Read one sheet of an .xlsx workbook."""

import datetime
import io
import warnings
from collections.abc import Iterable
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from tokenizers_impl import InputError
from tokenprism.corpus.archives import check_zip
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.grid import columns_of, header_facts, header_row
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.table import Table, check_shape, filled_length, is_blank, match_name
from tokenprism.wording import listed

MARKUP_ALLOWANCE = 4
"""A workbook's XML may be so many times the size that its text may be."""
_BYTES_PER_XML_BYTE = 8

# It warns of styles and extensions, which are not read.
warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(file: SourceFile, options: ReadOptions) -> Table:
    """The sheet asked for, or else the visible one with the most text."""
    names, sheets = _read_sheets(file, options.sheet)
    chosen = max(sheets, key=lambda name: sum(len(cell) for row in sheets[name] for cell in row))
    rows = _without_empty_columns(sheets[chosen])
    header = header_row(rows, options)
    facts = [f"sheet “{chosen}”" + f" of {len(names)}" * (len(names) > 1)]
    facts += header_facts(rows, header)
    return Table(file.name, columns_of(file, rows, header), ", ".join(facts), sheets=names)


def _read_sheets(
    file: SourceFile, wanted: str | None
) -> tuple[tuple[str, ...], dict[str, list[list[str]]]]:
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{file.name} needs a password, or is an old .xls. Save a plain .xlsx.")
    sizes = check_zip(file, MARKUP_ALLOWANCE)
    # The library streams the sheets, and loads the shared strings and the styles whole.
    loaded_bytes = sum(
        size for name, size in sizes.items() if "/worksheets/" not in name and name.endswith(".xml")
    )
    file.reserve_allocation(_BYTES_PER_XML_BYTE * loaded_bytes)
    try:
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        names = tuple(sheet.title for sheet in book.worksheets)
        read = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if wanted is not None:
            if (found := match_name(wanted, names)) is None:
                quoted = listed(f"“{name}”" for name in names)
                raise InputError(f"{file.name} has no sheet “{wanted}”. Its sheets are {quoted}.")
            read = [found]
        return names, {name: _rows(file, book[name]) for name in read or [names[0]]}
    except InputError:
        raise
    except Exception:  # The library has no error of its own for a damaged part.
        raise InputError(
            f"{file.name} is damaged, declares XML entities, or is not an .xlsx workbook."
        ) from None


def _rows(file: SourceFile, sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut the sheet short.
    rows, characters = [], 0
    for values in sheet.iter_rows(values_only=True):
        row = list(map(_text, values))
        rows.append(row[: filled_length(row)])
        characters += sum(map(len, row)) + len(row) // 8
        file.check_size(characters)
        file.reserve_allocation(2 * sum(map(len, row)), row_count=2, cell_count=len(rows[-1]))
        check_shape(file, 1, len(rows[-1]))
    return rows[: max((at + 1 for at, row in enumerate(rows) if row), default=0)]


def _text(value: object) -> str:
    if isinstance(value, str):
        # A control character is stored like _x000D_, and some programs do so with emoji's halves.
        text = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16")
        return text.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _without_empty_columns(rows: Iterable[list[str]]) -> list[list[str]]:
    rows = list(rows)
    used = sorted({at for row in rows for at, cell in enumerate(row) if not is_blank(cell)})
    return [[row[at] for at in used if at < len(row)] for row in rows]
