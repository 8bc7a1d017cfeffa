"""Tokens that span pieces: a second round of merges, over runs of neighbouring pieces."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

import numpy as np

from tokenizers_impl.arrays import Bools, Floats, Ints, Ragged, lengths_of, running_totals
from tokenizers_impl.byte_bpe import BYTES, ByteBpeModel
from tokenizers_impl.documents import Split
from tokenizers_impl.merging import Learnt, MergeHistory, Merges, MergeTable, learn_merges
from tokenizers_impl.merging.pairs import NONE
from tokenizers_impl.merging.rare_pairs import without_rare_pairs
from tokenizers_impl.model import SPECIAL_TOKENS, Joined, TrainerOptions
from tokenizers_impl.progress import Progress
from tokenizers_impl.training_text import TrainingText

_BATCH_CHUNKS = 100_000
_SEALED = 1 << 30
"""Added to an id, so that no merge knows it."""


class SuperwordModel(ByteBpeModel):
    joins_pieces = True
    seals_other_pieces = False
    """Whether the second round leaves alone the pieces that cannot join."""

    def __init__(self, merges: Merges, history: MergeHistory | None, is_outer: Bools) -> None:
        """`is_outer` says which merges belong to the second round."""
        super().__init__(merges, history)
        self._table = MergeTable.of(merges, BYTES.next_id, ~is_outer)
        self._outer_table = MergeTable.of(merges, BYTES.next_id, is_outer)

    @abstractmethod
    def joinable(self, pieces: Sequence[str], ids: Ragged) -> Bools:
        """Which of these pieces, with these tokens, form a run with a like neighbour."""

    def join(self, pieces: Sequence[str], documents: Ragged) -> Joined:
        runs, bounds = _runs(*self._first_round(pieces), documents)
        merged, lengths = self.second_round(runs)
        firsts = running_totals(lengths)
        ids = Ragged(merged.values & ~_SEALED, np.searchsorted(firsts, bounds))
        return Joined(ids, firsts, merged.offsets)

    def open_runs(self, split: Split, documents: Ragged) -> Ragged:
        """The runs in which there is still something to merge. `documents` are of chunk numbers."""
        first_round, found = self._first_round(split.pieces), []
        for batch in documents.batches(_BATCH_CHUNKS):
            runs, _ = self.second_round(_runs(*first_round, split.piece_ids.joined(batch))[0])
            is_open = runs.values[runs.offsets[:-1]] < _SEALED
            found.append(runs.take(np.flatnonzero(is_open & (runs.lengths > 1))))
        return Ragged.stack(found)

    def second_round(self, runs: Ragged) -> tuple[Ragged, Ints]:
        return self._outer_table.apply(runs, self.size)

    def _first_round(self, pieces: Sequence[str]) -> tuple[Ragged, Bools]:
        ids = self.segment(pieces).ids
        joinable = self.joinable(pieces, ids)
        if self.seals_other_pieces:
            ids.values[ids.spread(~joinable)] |= _SEALED
        return ids, joinable


def _runs(ids: Ragged, joinable: Bools, documents: Ragged) -> tuple[Ragged, Ints]:
    """The pieces' ids in runs, and where each document begins among them."""
    tokens, joins = ids.take(documents.values), joinable[documents.values]
    begins = np.ones(len(joins) + 1, np.bool_)
    begins[1:-1] = ~(joins[1:] & joins[:-1])
    begins[documents.offsets] = True
    return Ragged(tokens.values, tokens.offsets[begins]), tokens.offsets[documents.offsets]


def merge_runs(
    first_round: SuperwordModel,
    text: TrainingText,
    options: TrainerOptions,
    progress: Progress,
    arrivals: Floats | None = None,
    opens_word: Bools | None = None,
) -> Learnt:
    """The second round, whose letters are the first round's tokens."""
    learn = partial(
        learn_merges,
        letters=first_round.size,
        vocab_size=options.vocab_size,
        banned=first_round.second_round(first_round.segment(SPECIAL_TOKENS).ids)[0],
        arrivals=arrivals,
        opens_word=opens_word,
        record=options.record,
        progress=progress,
    )
    if not options.record:  # A history shows every count, so it needs all of the text.
        waits = np.full(first_round.size, np.inf) if arrivals is None else arrivals
        runs, weights, floor = without_rare_pairs(
            *_weighted_runs(first_round, text), waits, options.vocab_size
        )
        learnt = learn(runs, weights)
        is_letter = learnt.origins[:, 0] == NONE
        lowest = np.append(learnt.counts[~is_letter], waits[: is_letter.sum()]).min()
        if floor <= 1 or (len(is_letter) == options.vocab_size and lowest >= floor):
            return learnt
    return learn(*_weighted_runs(first_round, text))


def _weighted_runs(first_round: SuperwordModel, text: TrainingText) -> tuple[Ragged, Ints]:
    runs = [
        first_round.open_runs(part.documents.split(text.splitter), part.chunk_ids)
        for part in text.parts
    ]
    return Ragged.stack(runs), np.repeat([part.weight for part in text.parts], lengths_of(runs))
