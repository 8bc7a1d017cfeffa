"""Lanes: the parts of the text that each rank the pairs for themselves.

Ordinary training has one. Parity-aware training has one for each language, and the lane whose
development text takes the most tokens chooses the next merge.
"""

import numpy as np

from tokenizers_impl.arrays import Array, Ids, Ints
from tokenizers_impl.jit import subkernel, wide
from tokenizers_impl.merging.pairs import NONE

LANE = np.dtype(
    [
        ("heap", "i8"),  # Its heap is `heap[heap : heap + size]`.
        ("size", "i8"),
        ("floor", "f8"),  # A pair sleeps outside the heap while it cannot score this much.
        ("start", "i8"),  # It is trained on `cells[start:end]`.
        ("end", "i8"),
        ("dev_end", "i8"),  # Its development text runs on to here.
        ("cost", "i8"),  # The tokens of that text.
        ("sentences", "i8"),
        ("is_thin", "i8"),  # Whether no pair repeats in it any more.
    ]
)


def new_lanes(bounds: Ints, sentences: Ints, weights: Ints) -> Array:
    """`bounds` are cells: where each lane's training text begins, then its development text."""
    lanes = np.zeros(len(sentences), LANE)
    lanes["start"], lanes["end"], lanes["dev_end"] = bounds[:-1:2], bounds[1::2], bounds[2::2]
    lanes["cost"] = [weights[lane["end"] : lane["dev_end"]].sum() for lane in lanes]
    lanes["sentences"] = sentences
    return lanes


@subkernel
def dearest_lane(lanes: Array) -> int:
    """Of those with pairs left. A thin one could only memorise its text, so it waits."""
    best, highest = wide(NONE), -np.inf
    for number in range(len(lanes)):
        lane = lanes[number]
        cost = lane["cost"] / lane["sentences"]
        urgency = -1 / (1 + cost) if lane["is_thin"] else cost
        if (lane["size"] or lane["floor"]) and urgency > highest:
            best, highest = number, urgency
    return best


@subkernel
def count_in(lane: Array, cells: Array, pairs: Array, places: Ids, index: int) -> int:
    """The pair's count in the lane's training text."""
    pair = pairs[index]
    if pair["count"] == 0 or lane["end"] - lane["start"] == len(cells):
        return int(pair["count"])
    low, high = wide(pair["start"]), wide(pair["end"])
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if places[middle] < lane["start"] else (low, middle)
    count = 0
    while low < pair["end"] and places[low] < lane["end"]:
        if cells[places[low]]["pair"] == index:
            count += cells[places[low]]["weight"]
        low += 1
    return count


@subkernel
def lower_costs(lanes: Array, cells: Array, merged: Ids) -> int:
    """Returns how many of the merged places were in development text."""
    number = total = 0
    for here in merged:
        while here >= lanes[number]["dev_end"]:
            number += 1
        if here >= lanes[number]["end"]:
            lanes[number]["cost"] -= cells[here]["weight"]
            total += cells[here]["weight"]
    return total
