"""Read JSON and JSON Lines. Either is often saved under the other's extension."""

import json
from collections.abc import Iterator
from typing import Any

import regex

from tokenizers_impl import InputError
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.grid import columns_of, header_row
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.records import columns_of_records, fields, too_deep
from tokenprism.corpus.table import TEXT_NAMES, Table, name_key
from tokenprism.wording import listed

# Numbers stay as they were written: 1.50 is not 1.5.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
_SPACE = regex.compile(r"[\s\ufeff]*")
_SURROGATE_ESCAPE = regex.compile(r"\\u[dD][89a-fA-F]")


def read_json(file: SourceFile, text: str, encoding: str, options: ReadOptions) -> Table:
    if file.reserve_memory:  # Upper bounds: the same characters occur inside strings.
        container_count = text.count("{") + text.count("[")
        scalar_count = sum(map(text.count, (",", '":', "\n")))
        file.reserve_allocation(
            row_count=container_count, cell_count=container_count + scalar_count
        )
    try:
        records, layout = list(_values(file, text)), "JSON Lines"
        if len(records) == 1 and (file.extension == ".json" or isinstance(records[0], list)):
            list(fields(file, records[0]))  # Checks the depth of the parts that are left out too.
            records, where = _records_in(file, records[0])
            layout = f"JSON{where}"
    except RecursionError:
        raise too_deep(file) from None
    if records and all(map(_is_row, records)):
        rows = [[cell if isinstance(cell, str) else "" for cell in row] for row in records]
        columns = columns_of(file, rows, header_row(rows, options))
    else:
        columns = columns_of_records(file, records)
    return Table(file.name, columns, f"{encoding}, {layout}")


def _values(file: SourceFile, text: str) -> Iterator[Any]:
    def line_at(position: int) -> str:
        line = text.count("\n", 0, position) + 1
        return f"{file.name}, line {line}"

    end = 0
    while (start := _SPACE.match(text, end, concurrent=False).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, start)
            if _SURROGATE_ESCAPE.search(text, start, end, concurrent=False):
                json.dumps(value, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            position = error.pos if file.extension == ".json" else start
            problem = error.msg.removesuffix(" at")
            raise InputError(f"{line_at(position)} is not JSON: {problem}.") from None
        except UnicodeEncodeError as error:
            half = error.object[error.start]
            raise InputError(
                f"{line_at(start)} holds {half!a}, which is half of a character."
            ) from None
        yield value


def _records_in(file: SourceFile, value: Any) -> tuple[list[Any], str]:
    """The records of a whole JSON document, and where they were found."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value], ""
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and _is_list_of(value.get("data"), list):
        return [
            dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]
        ], ""
    if _is_list_of(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
        if all(map(str.isdecimal, parts[0])):  # Columns by row number, as pandas writes them.
            return [{name: value[name][row] for name in value} for row in parts[0]], ""
        if len(parts) > 1:
            return [{"id": key, **part} for key, part in value.items()], ""

    lists = dict(_lists_in(value, ""))
    if found := {path: items for path, items in lists.items() if _is_list_of(items, dict)}:
        records = [item for items in found.values() for item in items]
    elif any(name_key(key) in TEXT_NAMES and isinstance(value[key], str) for key in value):
        return [value], ""
    elif found := lists:
        if len(set(map(len, lists.values()))) == 1:
            records = [
                dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)
            ]
        else:
            records = [{"group": path, "text": item} for path in lists for item in lists[path]]
    else:
        return [{"id": key, "text": text} for key, text in fields(file, value)], ""
    return records, f", only what is under {listed(f'“{path}”' for path in found)}"


def _lists_in(value: dict[str, Any], path: str) -> Iterator[tuple[str, list[Any]]]:
    """The lists that are nearest to the top."""
    own = [(path + key, item) for key, item in value.items() if isinstance(item, list) and item]
    yield from own
    for key, item in () if own else value.items():
        if isinstance(item, dict):
            yield from _lists_in(item, f"{path}{key}.")


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _is_row(record: object) -> bool:
    return isinstance(record, list) and not any(isinstance(cell, dict | list) for cell in record)
