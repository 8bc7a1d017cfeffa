"""Find the row of a delimited file that names its columns."""

from collections import Counter
from collections.abc import Sequence

from tokenprism.corpus.table import (
    GROUP_NAMES,
    LETTER,
    TEXT_NAMES,
    filled_length,
    is_blank,
    name_key,
)

Row = Sequence[str]

_TITLE_ROWS = 10
_ROWS_COMPARED = 200
_NAME_LENGTH, _NAME_WORDS = 40, 4
_SENTENCE_ENDS = tuple(".!?。！？।؟።")


def find_header(rows: Sequence[Row], known_names: Sequence[str]) -> int | None:
    """The header's index, or None where the data seems to start at once.

    Rows above a header are a title: they have one cell, or fewer than the table, or end at a blank.
    """
    rows = rows[:_ROWS_COMPARED]
    widths = [filled_length(row) for row in rows]
    tallies = Counter(filter(None, widths))
    usual = max(tallies, key=lambda width: (tallies[width], width), default=0)
    candidates = []
    for index, width in enumerate(widths[:_TITLE_ROWS]):
        since_blank = index - widths[:index][::-1].index(0) if 0 in widths[:index] else 0
        if width and all(above < max(usual, 2) for above in widths[since_blank:index]):
            candidates.append(index)

    asked = {name_key(name) for name in known_names}
    usual_names = {"id", *TEXT_NAMES, *GROUP_NAMES}
    for index in candidates:
        if asked & set(map(name_key, rows[index])):
            return index
    distinct = [index for index in candidates if not _recurs(rows[index], rows[index + 1 :])]
    for index in distinct:
        if usual_names & set(map(name_key, rows[index])) and widths[index] >= min(usual, 2):
            return index
    if candidates and widths[candidates[0]] == 1 and name_key(rows[candidates[0]][0]) in TEXT_NAMES:
        return candidates[0]
    for index in distinct if usual > 1 else candidates[:1]:
        if widths[index] >= usual and all(map(_could_be_name, rows[index])):
            return index
    return None


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Whether one of the row's cells comes again in its column, as a label would."""
    return any(
        cell == other and not is_blank(cell)
        for later in below
        if later != row
        for cell, other in zip(row, later, strict=False)
    )


def _could_be_name(cell: str) -> bool:
    name = cell.strip()
    is_short = len(name) <= _NAME_LENGTH and len(name.split()) <= _NAME_WORDS
    return not name or (
        is_short and bool(LETTER.search(name)) and not name.endswith(_SENTENCE_ENDS)
    )
