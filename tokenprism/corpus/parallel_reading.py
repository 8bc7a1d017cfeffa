"""Parallel text from a file for each language, a wide table, or a long one."""

from collections.abc import Sequence
from pathlib import PurePath

from tokenizers_impl import InputError
from tokenprism.corpus.languages import is_language_code
from tokenprism.corpus.options import PARALLEL_OPTIONS, ReadOptions
from tokenprism.corpus.parallel import ParallelText, find_language
from tokenprism.corpus.table import ID_NAME, Table, filled_length, is_blank, name_key
from tokenprism.wording import counted, listed

MAX_LANGUAGES = 500
MAX_GAPS = 20
"""A long table may have at most so many missing translations for each that it has."""

_LANGUAGE_WORDS = ("lang", "locale")


def parallel_of(tables: Sequence[Table], options: ReadOptions) -> ParallelText:
    if len(tables) > 1:
        name, (columns, note) = counted(len(tables), "file"), _from_files(tables, options)
    elif language_column := _language_column(tables[0], options):
        name, (columns, note) = tables[0].name, _from_long(tables[0], language_column, options)
    else:
        name, (columns, note) = tables[0].name, _from_wide(tables[0], options)
    if options.languages:
        chosen = [find_language(each, list(columns)) for each in options.languages]
        columns = {language: columns[language] for language in chosen}
    if len(columns) < 2:
        raise InputError(
            f"{name} holds fewer than two languages. Parallel text needs a file for each "
            "language, a table with a column for each, or a table of id, language and text."
        )
    _check_count(name, len(columns))
    return ParallelText.of(name, columns, [note])


def get_layout_options(tables: Sequence[Table], options: ReadOptions) -> set[str]:
    """Return the column options that affect `parallel_of` for the layout of `tables`."""
    if len(tables) > 1:
        has_columns = not all(table.is_plain for table in tables)
        return {"languages", "text_column"} if has_columns else {"languages"}
    if _language_column(tables[0], options):
        return {"text_column", *PARALLEL_OPTIONS}
    return {"languages"}


def _check_count(name: str, languages: int) -> None:
    if languages > MAX_LANGUAGES:
        raise InputError(f"{name} has {languages:,} languages. The limit is {MAX_LANGUAGES}.")


def _from_wide(table: Table, options: ReadOptions) -> tuple[dict[str, list[str]], str]:
    if options.languages:
        chosen = [find_language(each, list(table.columns)) for each in options.languages]
    else:
        chosen = table.prose_columns()
    note = f"{table.name} ({table.description}): a column for each language"
    if others := [f"“{column}”" for column in table.columns if column not in chosen]:
        note += f"; {listed(others)} not taken as a language"
    return {language: table.columns[language] for language in chosen}, note + "."


def _language_column(table: Table, options: ReadOptions) -> str | None:
    """The column that makes this a long table, if there is one."""
    if options.language_column:
        return table.find(options.language_column)
    for column, cells in table.columns.items() if len(table.columns) > 1 else ():
        values = {cell.strip() for cell in cells} - {""}
        is_so_named = any(word in name_key(column) for word in _LANGUAGE_WORDS)
        if 2 <= len(values) <= MAX_LANGUAGES and (
            is_so_named or (len(values) < len(cells) and all(map(is_language_code, values)))
        ):
            return column
    return None


def _from_long(
    table: Table, language_column: str, options: ReadOptions
) -> tuple[dict[str, list[str]], str]:
    text_column = table.text_column(options.text_column)
    texts = table.columns[text_column]
    rows = [row for row, text in enumerate(texts) if not is_blank(text)]
    id_column = _id_column(table, rows, (text_column, language_column), options)

    numbers: dict[str, int] = {}
    spellings: dict[str, str] = {}
    by_language: dict[str, dict[int, str]] = {}
    for row in rows:
        key, typed = (table.columns[name][row].strip() for name in (id_column, language_column))
        if not key or not typed:
            lacking = language_column if key else id_column
            raise InputError(f"{table.name}: row {row + 1} of the data has no “{lacking}”.")
        language = spellings.setdefault(name_key(typed), typed)
        known = by_language.setdefault(language, {})
        if known.setdefault(numbers.setdefault(key, len(numbers)), texts[row]) != texts[row]:
            raise InputError(
                f"{table.name} has two texts for “{language}” where “{id_column}” is “{key}”."
            )
    _check_count(table.name, len(by_language))
    if len(numbers) == len(rows) or len(numbers) * len(by_language) > (MAX_GAPS + 1) * len(rows):
        raise InputError(
            f"{table.name} is not parallel text: too few values of “{id_column}” come in more "
            "than one language. A sentence and its translations need the same id."
        )
    note = (
        f"{table.name} ({table.description}): “{text_column}” by “{language_column}”, "
        f"aligned by “{id_column}”."
    )
    columns = {
        language: [known.get(number, "") for number in range(len(numbers))]
        for language, known in by_language.items()
    }
    return columns, note


def _id_column(table: Table, rows: list[int], taken: tuple[str, str], options: ReadOptions) -> str:
    """The column whose values come most nearly once in each language."""
    if options.id_column:
        return table.find(options.id_column)
    languages = [table.columns[taken[1]][row] for row in rows]

    def fitness(column: str) -> tuple[bool, int, bool]:
        keys = [table.columns[column][row] for row in rows]
        pairs = len(set(zip(keys, languages, strict=True)))
        return len(set(keys)) < pairs, pairs, ID_NAME.search(column) is not None

    others = [column for column in table.columns if column not in taken]
    if not others:
        raise InputError(
            f"{table.name} has no id column, so nothing says which rows translate each other."
        )
    return max(others, key=fitness)


def _from_files(tables: Sequence[Table], options: ReadOptions) -> tuple[dict[str, list[str]], str]:
    for table in tables:
        if _language_column(table, ReadOptions()):
            raise InputError(f"{table.name} holds several languages. Give it on its own.")
    columns = [table.columns[table.text_column(options.text_column)] for table in tables]
    if len(set(map(len, columns))) > 1:  # Blank lines at the very end misalign nothing.
        columns = [cells[: filled_length(cells)] for cells in columns]
    for table, cells in zip(tables, columns, strict=True):
        if len(cells) != len(columns[0]):
            raise InputError(
                f"The files are not aligned: {tables[0].name} has "
                f"{counted(len(columns[0]), 'line')} and {table.name} has "
                f"{counted(len(cells), 'line')}. Line n of each must be the same sentence."
            )
    descriptions = listed(sorted({table.description for table in tables}))
    note = f"{counted(len(tables), 'file')} ({descriptions}), one for each language."
    return dict(zip(_language_names(tables), columns, strict=True)), note


def _language_names(tables: Sequence[Table]) -> list[str]:
    """Each file's name without its extension; for `a.en` and `a.de`, the extension."""
    paths = [PurePath(table.name) for table in tables]
    for names in zip(
        *((path.stem, path.suffix[1:], path.parent.name) for path in paths), strict=True
    ):
        if len(set(names)) == len(names) and all(names):
            return list(names)
    raise InputError(
        f"The names {listed(table.name for table in tables)} do not tell the languages apart. "
        "Name the files like en.txt and de.txt, or like text.en and text.de."
    )
