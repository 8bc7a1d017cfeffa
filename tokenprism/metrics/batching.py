"""Sequences as a model gets them: with special tokens, truncated, and padded into a batch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from tokenizers_impl import InputError, Tokenizer
from tokenizers_impl.arrays import Bools, Ids, Ints
from tokenizers_impl.tokenizer import Template

# A "sentence" can be a whole file, of which a batch keeps only the first tokens.
_ENCODED_CHARACTERS = 100_000
_SPARE_DRAWS = 19  # With its own draw, the last sequence is the shortest of twenty.


@dataclass(frozen=True)
class BatchOptions:
    size: int = 6
    max_length: int = 24
    pairs: bool = False
    pad_left: bool = False
    draw: int = 1
    """Seeds the choice of sentences."""


class Batch(NamedTuple):
    texts: list[tuple[str, ...]]
    ids: Ids
    mask: Bools
    """True at real tokens, False at padding."""
    truncated: list[int]
    """How many tokens each sequence lost."""


def sequence_rows(sentences: int, pairs: bool) -> Ints:
    """For each sequence, the number of its sentence, or of two neighbouring ones."""
    width = 2 if pairs else 1
    if sentences < width:
        raise InputError("The held-out text has only one sentence, so it has no pairs.")
    return np.arange(sentences - sentences % width).reshape(-1, width)


def draw_batch(tokenizer: Tokenizer, sentences: Sequence[str], options: BatchOptions) -> Batch:
    """A random batch. Its last sequence is a short one, so that truncation leaves some padding."""
    rows = sequence_rows(len(sentences), options.pairs)
    drawn = np.random.default_rng(options.draw).permutation(len(rows))[
        : options.size + _SPARE_DRAWS
    ]
    texts = [tuple(sentences[index] for index in row) for row in rows[drawn].tolist()]
    last = options.size - 1
    texts[last:] = sorted(texts[last:], key=lambda parts: sum(map(len, parts)))[:1]
    return build_batch(tokenizer, texts, options.max_length, options.pad_left)


def build_batch(
    tokenizer: Tokenizer,
    texts: list[tuple[str, ...]],
    max_length: int,
    pad_left: bool,
    width: int = 1,
) -> Batch:
    """Each text or pair in its special tokens, padded to the longest or `width`."""
    template = tokenizer.template
    every_part = [part for parts in texts for part in parts]
    beginnings = iter(tokenizer.ids(part[:_ENCODED_CHARACTERS] for part in every_part).tolist())
    lengths = iter(tokenizer.count(every_part).tolist())
    sequences, truncated = [], []
    for parts in texts:
        rows = list(islice(beginnings, len(parts)))
        kept = _longest_first(map(len, rows), max(max_length - template.added(len(parts)), 0))
        sequences.append(template.around([row[:n] for row, n in zip(rows, kept, strict=True)]))
        truncated.append(sum(islice(lengths, len(parts))) - sum(kept))

    ids = np.full((len(sequences), max(width, *map(len, sequences))), template.pad, np.int32)
    mask = np.zeros(ids.shape, np.bool_)
    for row, sequence in enumerate(sequences):
        columns = slice(ids.shape[1] - len(sequence), None) if pad_left else slice(len(sequence))
        ids[row, columns], mask[row, columns] = sequence, True
    return Batch(texts, ids, mask, truncated)


def _longest_first(lengths: Iterable[int], room: int) -> list[int]:
    """Take tokens from the end of whichever part is longer, until the parts fit."""
    kept = [min(length, room) for length in lengths]
    while sum(kept) > room:
        kept[kept.index(max(kept))] -= 1
    return kept


def batch_cells(batch: Batch, tokenizer: Tokenizer) -> pd.DataFrame:
    """The id and mask matrices in long form."""
    sequence, position = np.indices(batch.ids.shape).reshape(2, -1)
    ids = batch.ids.ravel()
    kinds = np.where(np.isin(ids, tokenizer.template.around([(), ()])), "special", "text")
    return pd.DataFrame(
        {
            "sequence": sequence + 1,
            "position": position,
            "token": [tokenizer.vocabulary[token] for token in ids.tolist()],
            "id": ids,
            "mask": batch.mask.ravel().astype(int),
            "kind": np.where(batch.mask.ravel(), kinds, "padding"),
        }
    )


def padding_waste(
    sentence_lengths: Ints, template: Template, batch_size: int, pairs: bool
) -> pd.DataFrame:
    """The share of positions that are padding, with nothing truncated."""
    rows = sequence_rows(len(sentence_lengths), pairs)
    lengths = sentence_lengths[rows].sum(axis=1) + template.added(rows.shape[1])
    shuffled = np.random.default_rng(0).permutation(lengths)
    return pd.DataFrame(
        {
            "sequences": [len(lengths)],
            "tokens": lengths.sum(),
            "waste_shuffled": _waste(shuffled, batch_size),
            "waste_by_length": _waste(np.sort(lengths), batch_size),
        }
    )


def _waste(lengths: Ints, batch_size: int) -> float:
    firsts = np.arange(0, len(lengths), batch_size)
    positions = np.maximum.reduceat(lengths, firsts) @ np.diff(firsts, append=len(lengths))
    return float(1 - lengths.sum() / positions if positions else 0)
