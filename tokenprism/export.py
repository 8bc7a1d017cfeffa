"""Tables as CSV, JSON and terminal text, in which users' text stays text."""

import pandas as pd
import regex

from tokenprism.wording import printable

_FORMULA = regex.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
# Spreadsheets in many locales split at semicolons or tabs, not at commas.
_NEEDS_QUOTES = regex.compile(r'[",;\t\r\n]')


def to_csv(table: pd.DataFrame, for_terminal: bool = False) -> str:
    """Return CSV in which an apostrophe precedes any text that a spreadsheet would evaluate.

    With `for_terminal`, control characters are escaped.
    """

    def format_cell(cell: object) -> str:
        if not isinstance(cell, str):
            return "" if _is_missing(cell) else str(cell)
        text = f"'{cell}" if _FORMULA.match(cell, concurrent=False) else cell
        if for_terminal:
            text = printable(text)
        if _NEEDS_QUOTES.search(text, concurrent=False):
            return '"' + text.replace('"', '""') + '"'
        return text

    rows = [table.columns, *_flat(table).to_numpy(object)]
    return "".join((",".join(map(format_cell, row)) or '""') + "\n" for row in rows)


def to_json(table: pd.DataFrame) -> str:
    return _flat(table).to_json(orient="records", indent=2, double_precision=15) + "\n"


def to_text(table: pd.DataFrame) -> str:
    def written(cell: object) -> str:
        if _is_missing(cell):
            return "-"
        return f"{cell:.4f}" if isinstance(cell, float) else printable(str(cell))

    return (
        _flat(table).astype(object).map(written).to_string(index=False) + "\n" if len(table) else ""
    )


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """A column of several tokenizers' names becomes text."""
    lists = (column for column in table.columns if column.endswith("_level"))
    return table.assign(
        **{column: table[column].map(",".join, na_action="ignore") for column in lists}
    )


def _is_missing(cell: object) -> bool:
    return cell is None or cell is pd.NA or cell != cell


def format_table(table: pd.DataFrame, output_format: str, for_terminal: bool) -> str:
    """Return `table` as "table", "csv" or "json". Only CSV can hold a raw control character."""
    if output_format == "csv":
        return to_csv(table, for_terminal)
    return to_json(table) if output_format == "json" else to_text(table)
