"""From nested records, as in JSON and Parquet, to columns with dotted names."""

from collections.abc import Iterator, Sequence

from tokenizers_impl import InputError
from tokenprism.corpus.files import POINTER_BYTES, SourceFile
from tokenprism.corpus.table import check_shape

MAX_NESTING = 100


def columns_of_records(file: SourceFile, records: Sequence[object]) -> dict[str, list[str]]:
    """A list's items share their name, and are joined by line feeds."""
    columns: dict[str, list[str]] = {}
    for row, record in enumerate(records):
        cells: dict[str, list[str]] = {}
        for field, text in fields(file, record):
            cells.setdefault(field, []).append(text)
        for field, texts in cells.items():
            if field not in columns:
                check_shape(file, len(records), len(columns) + 1)
                file.reserve_allocation(POINTER_BYTES * len(records))
                columns[field] = [""] * len(records)
            columns[field][row] = "\n".join(texts)
    return columns or {"text": [""] * len(records)}


def fields(
    file: SourceFile, value: object, path: str = "", depth: int = 0
) -> Iterator[tuple[str, str]]:
    """Each text within `value`, under its dotted name."""
    if depth > MAX_NESTING:
        raise too_deep(file)
    if isinstance(value, str):
        yield path or "text", value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from fields(file, item, f"{path}.{key}" if path else key, depth + 1)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from fields(file, item, path, depth + 1)
    elif value is not None:
        yield path or "text", str(value).lower() if isinstance(value, bool) else str(value)


def too_deep(file: SourceFile) -> InputError:
    return InputError(f"{file.name} is nested too deeply. The limit is {MAX_NESTING} levels.")
