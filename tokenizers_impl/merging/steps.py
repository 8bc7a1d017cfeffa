"""The engine's loop: bring in one token after another, each a letter or the best pair."""

from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Array, Bools, Floats, Ids, Ints
from tokenizers_impl.jit import kernel, subkernel, wide
from tokenizers_impl.merging.history import RIVALS
from tokenizers_impl.merging.lanes import count_in, dearest_lane, lower_costs
from tokenizers_impl.merging.pairs import (
    ASLEEP,
    LEFT,
    NONE,
    RIGHT,
    add_pairs,
    merge_pair,
    pair_beginnings,
)
from tokenizers_impl.merging.ranking import (
    Score,
    highest_score,
    pop,
    push,
    raise_scores,
    rank,
    score_of,
)

MAX_WORDS = 4
_FLOOR_STEP = 2

STATE = np.dtype(
    [
        ("tokens", "i8"),
        ("letters", "i8"),  # How many of them have come in.
        ("pairs", "i8"),
        ("corpus_length", "i8"),
        ("exhausted", "i8"),
    ]
)


class Work(NamedTuple):
    state: Array
    lanes: Array
    cells: Array
    tokens: Array
    pairs: Array
    places: Ids
    heap: Array
    letters: Ids
    """Each cell's, before any merge."""
    letter_cells: Ids
    letter_offsets: Ints
    contests: Array
    """Empty, unless the history is kept."""
    rivals: Ints
    """Room for the pairs of one contest."""


class Rules(NamedTuple):
    score: int
    bans: Ids
    ban_offsets: Ints
    arrivals: Floats
    opens_word: Bools


@kernel
def add_tokens(work: Work, rules: Rules, stop: int) -> None:
    """Up to the id `stop`, or for as long as `pairs` has room."""
    state, lanes, cells, tokens, pairs = (
        work.state[0],
        work.lanes,
        work.cells,
        work.tokens,
        work.pairs,
    )
    while state["tokens"] < stop and state["pairs"] + 2 * len(tokens) <= len(pairs):
        token, letter = state["tokens"], state["letters"]
        is_waiting = letter < len(rules.arrivals)
        best = _choose(work, rules, rules.arrivals[letter] if is_waiting else -np.inf)
        if best != NONE:
            merged = merge_pair(cells, tokens, pairs, work.places, best, token)
            found = work.places[pairs[best]["start"] :][:merged]
            _count_merge(work, rules, best, found)
        elif is_waiting:
            found = work.letter_cells[work.letter_offsets[letter] : work.letter_offsets[letter + 1]]
            for here in found:
                cells[here]["token"] = token
                tokens[token]["count"] += cells[here]["weight"]
            tokens[token]["origin"][0], tokens[token]["origin"][1] = NONE, letter
            state["letters"] += 1
        else:
            state["exhausted"] = True
            return

        known = state["pairs"]
        beginnings = pair_beginnings(cells, token, found)
        state["pairs"] = add_pairs(cells, tokens, pairs, known, work.places, token, beginnings)
        for number in range(len(lanes)):
            _wake(work, rules, lanes[number], known)
        state["tokens"] += 1


@subkernel
def _wake(work: Work, rules: Rules, lane: Array, first: int) -> None:
    """From `first` on, put on the lane's heap the pairs that could score as much as its floor."""
    cells, tokens, pairs, places, heap = work.cells, work.tokens, work.pairs, work.places, work.heap
    length, is_only_lane = work.state[0]["corpus_length"], len(work.lanes) == 1
    log_length = np.log(length + 1)
    for index in range(first, work.state[0]["pairs"]):
        pair = pairs[index]
        count = (
            pair["count"] * (pair["slot"] == ASLEEP)
            if is_only_lane
            else count_in(lane, cells, pairs, places, index)
        )
        if count and highest_score(count, rules.score, log_length) >= lane["floor"]:
            push(heap, lane, pairs, index, score_of(tokens, pair, count, rules.score, length))
            left, right = tokens[pair["left"]]["newest"], tokens[pair["right"]]["newest"]
            pair["older"][LEFT], pair["older"][RIGHT] = left[LEFT], right[RIGHT]
            left[LEFT] = right[RIGHT] = index


@subkernel
def _choose(work: Work, rules: Rules, to_beat: float) -> int:
    """The pair to merge, off its heap; or `NONE`, if none scores above `to_beat`."""
    token = work.tokens[work.state[0]["tokens"]]
    while to_beat < np.inf:
        number = dearest_lane(work.lanes)
        if number == NONE:
            break
        lane = work.lanes[number]
        best, count, score = _pop_allowed(work, rules, lane)
        if best == NONE:
            continue
        turns_thin = count == 1 and not lane["is_thin"]
        if score > to_beat and not turns_thin:
            token["lane"], token["won_with"] = number, count
            if len(work.contests):
                _record(work, rules, lane, best, count, score)
            return best
        push(work.heap, lane, work.pairs, best, score)
        if not turns_thin:
            break
        lane["is_thin"] = True
    return wide(NONE)


@subkernel
def _pop_allowed(work: Work, rules: Rules, lane: Array) -> tuple[int, int, float]:
    """The lane's best pair that the rules allow, with its count and score.

    The heap holds upper bounds, so its top is the best pair once its own score is up to date.
    """
    heap, tokens, pairs, top = work.heap, work.tokens, work.pairs, wide(0)
    while lane["size"] or lane["floor"]:
        if lane["floor"] and (not lane["size"] or heap[lane["heap"]]["score"] < lane["floor"]):
            lane["floor"] = lane["floor"] // _FLOOR_STEP
            _wake(work, rules, lane, top)
            continue
        index = wide(heap[lane["heap"]]["pair"])
        pair = pairs[index]
        count = count_in(lane, work.cells, pairs, work.places, index)
        if count:
            score = score_of(tokens, pair, count, rules.score, work.state[0]["corpus_length"])
            if score < heap[lane["heap"]]["score"]:
                rank(heap, lane, pairs, top, index, score)
                continue
            pop(heap, lane, pairs)
            start = work.places[pair["start"]]
            end = start + tokens[pair["left"]]["letters"] + tokens[pair["right"]]["letters"]
            if _is_allowed(work.letters[start:end], rules):
                return index, count, score
        else:
            pop(heap, lane, pairs)
    return wide(NONE), wide(0), 0.0


@subkernel
def _is_allowed(spelling: Ids, rules: Rules) -> bool:
    bans, offsets = rules.bans, rules.ban_offsets
    for ban in range(len(offsets) - 1):
        start, size, same = offsets[ban], offsets[ban + 1] - offsets[ban], 0
        while same < min(size, len(spelling)) and spelling[same] == bans[start + same]:
            same += 1
        if same == size:
            return False
    words = 1
    for position in range(1, len(spelling)):
        words += rules.opens_word[spelling[position]]
    return words <= MAX_WORDS


@subkernel
def _count_merge(work: Work, rules: Rules, index: int, found: Ids) -> None:
    state, pair = work.state[0], work.pairs[index]
    token = work.tokens[state["tokens"]]
    token["origin"][0], token["origin"][1] = pair["left"], pair["right"]
    token["saved"] = token["count"] - lower_costs(work.lanes, work.cells, found)
    state["corpus_length"] -= token["saved"]
    if rules.score != Score.COUNT:
        length = state["corpus_length"]
        for part in (wide(pair["left"]), wide(pair["right"])):
            raise_scores(
                work.heap, work.lanes[0], work.tokens, work.pairs, part, rules.score, length
            )


@subkernel
def _record(work: Work, rules: Rules, lane: Array, index: int, count: int, score: float) -> None:
    """Note the winner and the pairs next in line, which then go back on the heap."""
    contest, rivals = work.contests[work.state[0]["tokens"]], work.rivals
    noted = 0
    while index != NONE:
        pair, row = work.pairs[index], contest[noted]
        row["left"], row["right"], row["count"], row["score"] = (
            pair["left"],
            pair["right"],
            count,
            score,
        )
        row["left_count"] = work.tokens[pair["left"]]["count"]
        row["right_count"] = work.tokens[pair["right"]]["count"]
        rivals[noted] = index
        noted += 1
        if noted > RIVALS:
            break
        index, count, score = _pop_allowed(work, rules, lane)
    for place in range(1, noted):
        push(work.heap, lane, work.pairs, rivals[place], contest[place]["score"])
