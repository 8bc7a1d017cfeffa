"""Which pair merges next: the scores, and a heap of upper bounds on them."""

import math
from enum import IntEnum

import numpy as np

from tokenizers_impl.arrays import Array
from tokenizers_impl.jit import subkernel, wide
from tokenizers_impl.merging.pairs import LEFT, NONE, RIGHT


class Score(IntEnum):
    COUNT = 0
    """count(ab)"""
    LIKELIHOOD = 1
    """count(ab) · log(N · count(ab) / (count(a) · count(b))), with N tokens in the corpus"""
    RATIO = 2
    """count(ab) / (count(a) · count(b))"""


# `order` packs (left id, right id), which breaks ties.
ENTRY = np.dtype([("score", "f8"), ("order", "i8"), ("pair", "i4")])


@subkernel
def score_of(tokens: Array, pair: Array, count: int, score: int, corpus_length: int) -> float:
    together = float(count)
    if score == Score.COUNT:
        return together
    apart = float(tokens[pair["left"]]["count"]) * float(tokens[pair["right"]]["count"])
    if score == Score.RATIO:
        return together / apart
    return together * math.log(corpus_length * together / apart)


@subkernel
def highest_score(count: int, score: int, log_length: float) -> float:
    """That a pair with this count can ever have, since neither of its tokens is rarer."""
    return np.inf if score == Score.RATIO else count * (1.0 if score == Score.COUNT else log_length)


@subkernel
def rank(heap: Array, lane: Array, pairs: Array, slot: int, index: int, score: float) -> None:
    """Put the pair in the lane's heap with this score, in place of whatever was at `slot`."""
    order = wide(pairs[index]["left"]) << 32 | pairs[index]["right"]
    base, size = lane["heap"], lane["size"]
    while True:
        other = (slot - 1) >> 1
        if slot == 0 or _beats(heap[base + other], score, order):
            other = 2 * slot + 1
            if other + 1 < size:
                first = heap[base + other]
                other += _beats(heap[base + other + 1], first["score"], first["order"])
            if other >= size or not _beats(heap[base + other], score, order):
                break
        heap[base + slot] = heap[base + other]
        pairs[heap[base + slot]["pair"]]["slot"] = slot
        slot = other
    entry = heap[base + slot]
    entry["score"], entry["order"], entry["pair"] = score, order, index
    pairs[index]["slot"] = slot


@subkernel
def _beats(entry: Array, score: float, order: int) -> bool:
    return bool(entry["score"] > score or (entry["score"] == score and entry["order"] < order))


@subkernel
def push(heap: Array, lane: Array, pairs: Array, index: int, score: float) -> None:
    lane["size"] += 1
    rank(heap, lane, pairs, lane["size"] - 1, index, score)


@subkernel
def pop(heap: Array, lane: Array, pairs: Array) -> None:
    lane["size"] -= 1
    index, last = wide(heap[lane["heap"]]["pair"]), heap[lane["heap"] + lane["size"]]
    rank(heap, lane, pairs, wide(0), wide(last["pair"]), last["score"])
    pairs[index]["slot"] = NONE


@subkernel
def raise_scores(
    heap: Array, lane: Array, tokens: Array, pairs: Array, token: int, score: int, length: int
) -> None:
    """`token` became rarer, which lifts WordPiece's score of each pair that it is in."""
    for side in (LEFT, RIGHT):
        index, newer = wide(tokens[token]["newest"][side]), wide(NONE)
        while index != NONE:
            pair = pairs[index]
            if pair["count"] > 0 and pair["slot"] != NONE:
                current = score_of(tokens, pair, pair["count"], score, length)
                if current > heap[pair["slot"]]["score"]:
                    rank(heap, lane, pairs, wide(pair["slot"]), index, current)
                newer = index
            elif newer == NONE:  # It is gone for good, so it leaves the chain.
                tokens[token]["newest"][side] = pair["older"][side]
            else:
                pairs[newer]["older"][side] = pair["older"][side]
            index = wide(pair["older"][side])
