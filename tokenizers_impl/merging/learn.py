"""Learn a list of merges from weighted pieces.

No two merges spell the same string, so each gets a new id: a stretch between two token
boundaries is cut as it would be on its own, and so is already one token once a merge spells it.
"""

from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Array, Bools, Floats, Ids, Ints, Ragged, running_totals
from tokenizers_impl.jit import kernel
from tokenizers_impl.merging.apply import Merges
from tokenizers_impl.merging.history import CONTENDER, RIVALS, MergeHistory
from tokenizers_impl.merging.lanes import new_lanes
from tokenizers_impl.merging.pairs import NONE, PAIR, TOKEN, link_cells
from tokenizers_impl.merging.ranking import ENTRY, Score
from tokenizers_impl.merging.steps import STATE, Rules, Work, add_tokens
from tokenizers_impl.progress import Progress

_TOKENS_PER_STEP = 512
_FIRST_FLOOR = 8


class Languages(NamedTuple):
    """For parity. The pieces hold each one's training text and then its development text."""

    names: list[str]
    bounds: Ints
    """The pieces at which those begin, and the end."""
    sentences: Ints
    """How many each development text has."""


class Learnt(NamedTuple):
    origins: Ids
    """For each id, the pair that it merges, or `NONE` and the letter that it is."""
    counts: Ints
    """For each id, the count with which its pair won."""
    history: MergeHistory | None

    @property
    def merges(self) -> Merges:
        merges: Merges = self.origins[self.origins[:, 0] != NONE]
        return merges


def learn_merges(
    pieces: Ragged,
    weights: Ints,
    *,
    letters: int,
    vocab_size: int,
    banned: Ragged,
    progress: Progress,
    score: Score = Score.COUNT,
    arrivals: Floats | None = None,
    opens_word: Bools | None = None,
    languages: Languages | None = None,
    record: bool = False,
) -> Learnt:
    """Number the letters and then merges, until `vocab_size` or the pairs run out.

    Args:
        pieces: Rows of letters, none empty.
        weights: How often each piece occurs.
        letters: How many different letters there can be.
        banned: No token begins with one of these rows of letters.
        arrivals: Each letter waits until no pair scores above this. By default, none waits.
        opens_word: Which letters begin a word, if a token may hold only `MAX_WORDS`.
        languages: Makes the training parity-aware.
        record: Keep the history.
    """
    vocab_size = min(vocab_size, letters + len(pieces.values))
    if vocab_size <= letters and arrivals is None and not record:  # No room for a merge.
        origins = np.column_stack([np.full(letters, NONE), np.arange(letters)]).astype(np.int32)
        return Learnt(origins, np.zeros(letters, np.int64), None)
    work = _new_work(pieces, weights, letters, vocab_size, languages, record)
    rules = Rules(
        int(score),
        banned.values,
        banned.offsets,
        np.full(letters, np.inf) if arrivals is None else arrivals,
        np.zeros(letters, np.bool_) if opens_word is None else opens_word,
    )
    state = work.state[0]
    first_length = int(state["corpus_length"])
    while (done := int(state["tokens"])) < vocab_size and not state["exhausted"]:
        progress(done / vocab_size)
        if len(work.pairs) < (needed := state["pairs"] + 2 * vocab_size):
            # Room that is never used costs nothing, and growing does.
            work = _with_room(work, max(2 * needed, len(work.cells)))
        add_tokens(work, rules, min(done + _TOKENS_PER_STEP, vocab_size))

    tokens, history = work.tokens[:done], None
    if record:
        merged = np.flatnonzero(tokens["origin"][:, 0] != NONE)
        turns = languages and [languages.names[lane] for lane in tokens["lane"][merged].tolist()]
        history = MergeHistory(work.contests[merged], tokens["saved"][merged], first_length, turns)
    return Learnt(tokens["origin"].copy(), tokens["won_with"].copy(), history)


def _new_work(
    pieces: Ragged,
    weights: Ints,
    letters: int,
    vocab_size: int,
    languages: Languages | None,
    record: bool,
) -> Work:
    cells = link_cells(pieces, weights)
    tokens = np.zeros(vocab_size, TOKEN)
    tokens["letters"], tokens["newest"], tokens["met"] = 1, NONE, NONE
    if languages is None:
        languages = Languages([], np.array([0, len(pieces), len(pieces)]), np.ones(1, np.int64))
    lanes = new_lanes(pieces.offsets[languages.bounds], languages.sentences, cells["weight"])
    state = np.zeros(1, STATE)
    state["corpus_length"] = weights @ pieces.lengths - lanes["cost"].sum()
    lanes["floor"] = state["corpus_length"] // _FIRST_FLOOR * (len(lanes) == 1)
    letter_offsets = running_totals(pieces.weighted_counts(np.ones_like(weights), letters))
    return Work(
        state,
        lanes,
        cells,
        tokens,
        np.empty(0, PAIR),
        # A cell begins one pair at first, and each cell that a merge removes brings at most two.
        np.empty(3 * len(cells), np.int32),
        np.empty(0, ENTRY),
        pieces.values,
        _cells_by_letter(pieces.values, letter_offsets.copy()),
        letter_offsets,
        np.zeros((vocab_size * record, 1 + RIVALS), CONTENDER),
        np.empty(1 + RIVALS, np.int64),
    )


def _with_room(work: Work, capacity: int) -> Work:
    lanes = work.lanes
    starts = running_totals(np.minimum(capacity, 3 * (lanes["end"] - lanes["start"])))
    pairs, heap = np.empty(capacity, PAIR), np.empty(starts[-1], ENTRY)
    _copy(work.pairs[: work.state[0]["pairs"]], pairs)
    for lane, start in zip(lanes, starts, strict=False):
        _copy(work.heap[lane["heap"] :][: lane["size"]], heap[start:])
    lanes["heap"] = starts[:-1]
    return work._replace(pairs=pairs, heap=heap)


def _copy(source: Array, target: Array) -> None:
    target[: len(source)].view(np.uint8)[:] = source.view(np.uint8)  # Faster than field by field.


@kernel
def _cells_by_letter(letters: Ids, next_free: Ints) -> Ids:
    cells = np.empty(len(letters), np.int32)
    for here in range(len(letters)):
        cells[next_free[letters[here]]] = here
        next_free[letters[here]] += 1
    return cells
