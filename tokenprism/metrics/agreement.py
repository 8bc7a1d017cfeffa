"""Where tokenizers cut one text differently."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from tokenizers_impl.normalizer import CLUSTER


class Stretch(NamedTuple):
    """Bytes of the text, between two cuts that every tokenizer makes."""

    start: int
    end: int
    is_disputed: bool


def cluster_bounds(text: str) -> list[int]:
    """The byte offsets between what a reader takes for single characters, and the two ends."""
    return list(accumulate((len(each.encode()) for each in CLUSTER.findall(text)), initial=0))


def stretches(text: str, cuttings: Sequence[Sequence[tuple[int, int]]]) -> list[Stretch]:
    """`cuttings` are each tokenizer's spans. Which token takes the white space is no dispute."""
    bounds = cluster_bounds(text)
    after_space: dict[int, int] = {}
    for cluster, (start, end) in reversed(
        list(zip(CLUSTER.findall(text), pairwise(bounds), strict=True))
    ):
        if cluster.isspace():
            after_space[start] = after_space.get(end, end)
    ends = {0, after_space.get(0, 0), bounds[-1]}
    cuts = [ends | {after_space.get(start, start) for start, _ in spans} for spans in cuttings]
    shared = set.intersection(*cuts)
    others = sorted(set.union(*cuts) - shared)
    return [
        Stretch(start, end, bisect_right(others, start) < bisect_left(others, end))
        for start, end in pairwise(sorted(shared.intersection(bounds)))
    ]
