"""A file's content as named columns of text, and the guesses about which column is which."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import regex

from tokenizers_impl import InputError
from tokenprism.corpus.files import SourceFile
from tokenprism.wording import listed

TEXT_NAMES = ("text", "sentence", "content", "body", "document", "message", "review", "comment")
GROUP_NAMES = ("language", "lang", "locale", "group", "category", "label", "topic", "source")

LETTER = regex.compile(r"\p{L}")
ID_NAME = regex.compile(r"(?i)(^|[^\p{L}])(id|uuid|key|index|url)$")
_SAMPLE_ROWS = 2_000
MAX_COLUMNS = 2_000
_BYTES_PER_CELL = 4


def check_shape(file: SourceFile, rows: int, columns: int) -> None:
    """Empty cells take no room in a file, but do in a table."""
    if columns > MAX_COLUMNS:
        raise InputError(f"{file.name} has more than the limit of {MAX_COLUMNS:,} columns.")
    if file.limit is not None and rows * columns > (cells := file.limit // _BYTES_PER_CELL):
        raise InputError(f"{file.name} has more than the limit of {cells:,} cells.")


def is_blank(text: str) -> bool:
    return not text or text.isspace()


def filled_length(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that holds something."""
    length = len(cells)
    while length and is_blank(cells[length - 1]):
        length -= 1
    return length


def name_key(name: str) -> str:
    """Names match whatever their case and the space around them."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def match_name(wanted: str, names: Iterable[str]) -> str | None:
    """The name that `wanted` means: itself, or else the first with the same key."""
    matches = [name for name in names if name_key(name) == name_key(wanted)]
    return wanted if wanted in matches else next(iter(matches), None)


@dataclass(frozen=True)
class Table:
    """Empty rows are kept, so that tables can be aligned by row."""

    name: str
    columns: dict[str, list[str]]
    description: str
    """How the file was read, for the user to check."""
    is_plain: bool = False
    """Plain text: one nameless column."""
    sheets: tuple[str, ...] = ()
    """All those of the workbook that it is from."""

    def has(self, wanted: str) -> bool:
        return match_name(wanted, self.columns) is not None

    def find(self, wanted: str) -> str:
        found = match_name(wanted, self.columns)
        if found is None:
            raise InputError(
                f"{self.name} has no column “{wanted}”. "
                f"Its columns are {listed(f'“{column}”' for column in self.columns)}."
            )
        return found

    def text_column(self, wanted: str | None = None) -> str:
        """The column asked for; else one with a usual name; else the one with the most text."""
        if wanted is not None and not self.is_plain:
            return self.find(wanted)
        if len(self.columns) == 1:
            return next(iter(self.columns))
        by_name = {name_key(column): column for column in self.columns}
        for name in TEXT_NAMES:
            if name in by_name and filled_length(self.columns[by_name[name]]):
                return by_name[name]
        return max(
            self.columns,
            key=lambda each: (not self._is_metadata(each), self._distinct_letters(each)),
        )

    def likely_group_column(self) -> str | None:
        by_name = {name_key(column): column for column in self.columns}
        candidates = (by_name[name] for name in GROUP_NAMES if name in by_name)
        return next((column for column in candidates if self._repeats_itself(column)), None)

    def prose_columns(self) -> list[str]:
        """The columns that hold running text, rather than ids, numbers or labels."""
        prose = []
        for column in self.columns:
            cells = self._sample(column)
            worded = sum(LETTER.search(cell) is not None for cell in cells)
            if 2 * worded > len(cells) and not self._holds_labels(column):
                prose.append(column)
        return prose

    def _sample(self, column: str) -> list[str]:
        cells = self.columns[column]
        return [cell for cell in cells[:: len(cells) // _SAMPLE_ROWS + 1] if not is_blank(cell)]

    def _distinct_letters(self, column: str) -> int:
        return len(LETTER.findall("".join(set(self._sample(column))), concurrent=False))

    def _repeats_itself(self, column: str) -> bool:
        cells = self.columns[column]
        return 2 * len(set(cells)) <= len(cells)

    def _is_terse(self, column: str) -> bool:
        return all(cell.isascii() and " " not in cell.strip() for cell in self._sample(column))

    def _is_metadata(self, column: str) -> bool:
        """The name alone will not do: `id` may hold Indonesian, and `source` the text itself."""
        is_so_named = name_key(column) in GROUP_NAMES or ID_NAME.search(column) is not None
        return is_so_named and (self._is_terse(column) or self._repeats_itself(column))

    def _holds_labels(self, column: str) -> bool:
        return self._is_metadata(column) or (
            self._is_terse(column) and self._repeats_itself(column)
        )
