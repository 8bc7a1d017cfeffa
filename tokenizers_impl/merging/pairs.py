"""Adjacent pairs over linked cells, with counts that each merge updates in place.

A pair is born with the later of its two tokens, and from then on can only lose occurrences. So
its list of places is written once, in text order, and a place that went stale is just skipped.
"""

import numpy as np

from tokenizers_impl.arrays import Array, Ids, Ints, Ragged
from tokenizers_impl.errors import InputError
from tokenizers_impl.jit import kernel, subkernel, wide
from tokenizers_impl.prefetch import prefetch

NONE, ASLEEP = -1, -2
LEFT, RIGHT = 0, 1
_AHEAD, _CELLS_PER_CACHE_LINE = 12, 3
_NOT_YET = 2**31 - 1  # The token of a cell whose letter has not come in: later than any other.

# One for each letter of each distinct piece. `pair` is the pair that begins at the cell.
CELL = np.dtype(
    [("token", "i4"), ("before", "i4"), ("after", "i4"), ("pair", "i4"), ("weight", "u4")]
)
PAIR = np.dtype(
    [
        ("left", "i4"),
        ("right", "i4"),
        ("count", "i8"),
        ("start", "u4"),  # Its places are `places[start:end]`.
        ("end", "u4"),
        ("slot", "i4"),  # Where it stands in the heap; or `ASLEEP`, or `NONE` once it has left.
        ("older", "i4", 2),  # The next awake pair with the same left token, and the same right.
    ]
)
TOKEN = np.dtype(
    [
        ("count", "i8"),
        ("letters", "i8"),
        ("newest", "i4", 2),  # The first of the pairs that have it on the left, and on the right.
        ("met", "i4", 2),  # The same, among its pairs with a token that is no older.
        ("origin", "i4", 2),  # The pair that it merges, or `NONE` and its letter.
        ("won_with", "i8"),  # That pair's count in the lane that chose it.
        ("lane", "i8"),
        ("saved", "i8"),  # By how much it shortened the training text.
    ]
)


def link_cells(pieces: Ragged, weights: Ints) -> Array:
    """One cell for each letter. No piece may be empty."""
    if weights.max(initial=0) >= 2**32 or 3 * len(pieces.values) >= 2**32:
        raise InputError("The text is too large to train on. Take a sample of it.")
    cells = np.empty(len(pieces.values), CELL)
    _link(cells, pieces.offsets, weights)
    return cells


@kernel
def _link(cells: Array, offsets: Ints, weights: Ints) -> None:
    for piece in range(len(weights)):
        for here in range(offsets[piece], offsets[piece + 1]):
            cell = cells[here]
            cell["token"], cell["pair"], cell["weight"] = _NOT_YET, NONE, weights[piece]
            cell["before"], cell["after"] = here - 1, here + 1
        cells[offsets[piece]]["before"] = cells[offsets[piece + 1] - 1]["after"] = NONE


@subkernel
def add_pairs(
    cells: Array, tokens: Array, pairs: Array, known: int, places: Ids, token: int, beginnings: Ids
) -> int:
    """Add the pairs that begin at these cells, which are from `pair_beginnings`.

    Takes and returns the number of pairs.
    """
    total = known
    for number, here in enumerate(beginnings):
        prefetch(cells, _ahead(beginnings, number))
        cell = cells[here]
        left, right = cell["token"], cells[cell["after"]]["token"]
        other, side = (left, LEFT) if right == token else (right, RIGHT)
        if tokens[other]["met"][side] < known:
            tokens[other]["met"][side] = total
            pair = pairs[total]
            pair["left"], pair["right"], pair["slot"] = left, right, ASLEEP
            pair["count"] = pair["end"] = 0
            total += 1
        cell["pair"] = tokens[other]["met"][side]
        pairs[cell["pair"]]["count"] += cell["weight"]
        pairs[cell["pair"]]["end"] += 1

    free = wide(pairs[known - 1]["end"] if known else 0)
    for index in range(known, total):
        occurrences = pairs[index]["end"]
        pairs[index]["start"] = pairs[index]["end"] = free
        free += occurrences
    for number, here in enumerate(beginnings):
        prefetch(cells, _ahead(beginnings, number))
        pair = pairs[cells[here]["pair"]]
        places[pair["end"]] = here
        pair["end"] += 1
    return total


@kernel
def pair_beginnings(cells: Array, token: int, found: Ids) -> Ids:
    """Of the pairs that `token`, at the cells `found`, forms with itself and with older tokens."""
    beginnings = np.empty(2 * len(found), np.int32)
    count = 0
    for number, here in enumerate(found):
        prefetch(cells, _ahead(found, number))
        before, after = cells[here]["before"], cells[here]["after"]
        if before != NONE and cells[before]["token"] <= token:
            beginnings[count] = before
            count += 1
        if after != NONE and cells[after]["token"] < token:
            beginnings[count] = here
            count += 1
    return beginnings[:count]


@subkernel
def merge_pair(
    cells: Array, tokens: Array, pairs: Array, places: Ids, index: int, token: int
) -> int:
    """Replace the pair by `token`, left to right, and return how many cells now hold it.

    They are the first of the pair's places.
    """
    pair = pairs[index]
    end = wide(pair["start"])
    moved = 0
    listed = places[pair["start"] : pair["end"]]
    for number, here in enumerate(listed):
        prefetch(cells, _ahead(listed, number))
        prefetch(cells, _ahead(listed, number) + _CELLS_PER_CACHE_LINE)
        cell = cells[here]
        if cell["pair"] != index:
            continue
        gone = cell["after"]
        for broken in (cell["before"], here, gone):
            if broken != NONE and cells[broken]["pair"] != NONE:
                pairs[cells[broken]["pair"]]["count"] -= cell["weight"]
                cells[broken]["pair"] = NONE
        cell["token"], cell["after"] = token, cells[gone]["after"]
        if cell["after"] != NONE:
            cells[cell["after"]]["before"] = here
        places[end] = here  # The pair is spent, so its list can hold the result.
        end += 1
        moved += cell["weight"]
    left, right = tokens[pair["left"]], tokens[pair["right"]]
    left["count"] -= moved
    right["count"] -= moved
    tokens[token]["count"], tokens[token]["letters"] = moved, left["letters"] + right["letters"]
    return end - wide(pair["start"])


@subkernel
def _ahead(cells: Ids, number: int) -> int:
    """The one whose turn comes by the time that it has been fetched."""
    return wide(cells[min(number + _AHEAD, len(cells) - 1)])
