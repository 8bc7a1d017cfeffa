"""How one word comes to be cut as it is, read off the encoder itself."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import pandas as pd

from tokenizers_impl.model import UNK
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenizers_impl.unigram import UnigramModel
from tokenizers_impl.wordpiece import CONTINUATION, WordPieceModel
from tokenprism.metrics.history import after, merged_model
from tokenprism.wording import isolate, visible

MAX_WORD = 32


class Box(NamedTuple):
    """A token over the letters from `start` to `end`, in a row of a diagram."""

    row: int
    start: int
    end: int
    token: str
    caption: str
    is_chosen: bool
    """Whether it is one of the encoder's tokens."""


class Step(NamedTuple):
    number: int
    left: int
    right: int
    ids: list[int]
    """The word's, after this merge."""


def merge_steps(tokenizer: TrainedTokenizer, word: str) -> list[Step]:
    """The merges that touch the word, in their order."""
    model, used = merged_model(tokenizer), set[int]()
    waiting = tokenizer.encode(word).ids
    while waiting:
        if (step := waiting.pop() - model.first_merged) >= 0:
            used.add(step)
            waiting += model.merges[step].tolist()
    return [
        Step(step + 1, left, right, after(tokenizer, step + 1).encode(word).ids)
        for step, (left, right) in zip(
            sorted(used), model.merges[sorted(used)].tolist(), strict=True
        )
    ]


def steps_table(tokenizer: TrainedTokenizer, steps: list[Step]) -> pd.DataFrame:
    def spelt(ids: Sequence[int], between: str) -> str:
        return between.join(isolate(visible(tokenizer.vocabulary[token])) for token in ids)

    rows = [
        (number, spelt([left, right], " + "), spelt(ids, " · "))
        for number, left, right, ids in steps
    ]
    return pd.DataFrame(rows, columns=["step", "pair", "split"])


def merge_tree(tokenizer: TrainedTokenizer, word: str) -> list[Box]:
    """The letters are in row 0, and each merge is a row beyond the later of its two parts."""
    model, boxes = merged_model(tokenizer), []

    def grow(token: int, start: int, is_root: bool = False) -> Box:
        row, end, caption = 0, start + 1, ""
        if (step := token - model.first_merged) >= 0:
            left = grow(model.merges[step][0], start)
            right = grow(model.merges[step][1], left.end)
            row, end, caption = max(left.row, right.row) + 1, right.end, f"merge {step + 1:,}"
        boxes.append(Box(row, start, end, tokenizer.vocabulary[token], caption, is_root))
        return boxes[-1]

    position = 0
    for token in tokenizer.encode(word).ids:
        position = grow(token, position, is_root=True).end
    return boxes


class Match(NamedTuple):
    rest: str
    """What is left of the word, marked as the vocabulary would have it."""
    misses: int
    """How many longer beginnings of it are not in the vocabulary."""
    token: int


def longest_matches(tokenizer: TrainedTokenizer, word: str) -> list[list[Match]]:
    """For each piece, WordPiece's steps. One that ends in `UNK` makes the whole piece unknown."""
    model, matches = tokenizer.model, list[list[Match]]()
    assert isinstance(model, WordPieceModel)
    for piece in tokenizer.pieces([word])[0]:
        ids, sizes = model.segment([piece], keep_start=True)
        data, bounds = piece.encode(), pairwise(accumulate(sizes.tolist(), initial=0))
        is_inside = False
        for token, (start, end) in zip(ids.values.tolist(), bounds, strict=True):
            rest = data[start:].decode()
            if not is_inside:
                matches.append([])
            is_cut_off = not is_inside and rest.startswith(CONTINUATION)
            rest = rest[:1] if is_cut_off else rest
            misses = len(rest) - (token != UNK) * len(data[start:end].decode())
            matches[-1].append(Match(CONTINUATION * is_inside + rest, misses, token))
            is_inside = not is_cut_off
    return matches


def lattice(tokenizer: TrainedTokenizer, word: str) -> list[Box]:
    """Every token that fits, with its log probability. The best path is row 0."""
    model, boxes, shift = tokenizer.model, [], 0
    assert isinstance(model, UnigramModel)
    for piece in tokenizer.pieces([word])[0]:
        ids, sizes = model.segment([piece])
        cuts = [len(piece.encode()[:end].decode()) for end in accumulate(sizes.tolist(), initial=0)]
        path = dict(zip(pairwise(cuts), ids.values.tolist(), strict=True))
        free_from: list[int] = []
        for start, end, token, score in sorted(model.edges(piece), key=lambda e: (e.start, -e.end)):
            in_unknown_run = token == UNK and any(
                a <= start < b and t == UNK for (a, b), t in path.items()
            )
            row = 0
            if (start, end) not in path and not in_unknown_run:
                row = next(
                    (at for at, free in enumerate(free_from) if free <= start), len(free_from)
                )
                free_from[row : row + 1] = [end]
                row += 1
            text = tokenizer.vocabulary[token]
            boxes.append(Box(row, shift + start, shift + end, text, f"{score:.1f}", row == 0))
        shift += len(piece)
    return boxes
