"""BoundlessBPE (Schmidt et al. 2025): whole neighbouring words merge in the same pass as bytes.

Merging two whole pieces changes no count inside a piece. So the ordinary merges are learnt first,
and then take their turns among the others by their counts, which gives the one pass exactly.
"""

from collections.abc import Sequence

import numpy as np
import regex

from tokenizers_impl.arrays import Array, Bools, Ragged
from tokenizers_impl.byte_bpe import BYTES, merge_bytes
from tokenizers_impl.merging import MergeHistory
from tokenizers_impl.merging.pairs import NONE
from tokenizers_impl.model import TrainerOptions
from tokenizers_impl.progress import Progress, stage
from tokenizers_impl.superwords import SuperwordModel, merge_runs
from tokenizers_impl.training_text import TrainingText

_WORD = regex.compile(r"\P{N}*\p{L}\P{N}*")


class BoundlessBpeModel(SuperwordModel):
    seals_other_pieces = True

    def joinable(self, pieces: Sequence[str], ids: Ragged) -> Bools:
        is_word = np.array([_WORD.fullmatch(each, concurrent=False) for each in pieces], np.bool_)
        joinable: Bools = is_word & (ids.lengths == 1)
        return joinable


def train_boundless_bpe(
    text: TrainingText, options: TrainerOptions, progress: Progress
) -> BoundlessBpeModel:
    inner = merge_bytes([text.counts], options, stage(progress, 0, 0.3))
    first_round = BoundlessBpeModel(inner.merges, None, np.zeros(len(inner.merges), np.bool_))
    arrivals = np.where(inner.origins[:, 0] == NONE, np.inf, inner.counts)
    both = merge_runs(first_round, text, options, stage(progress, 0.3, 1), arrivals)

    is_inner = both.origins[:, 0] == NONE
    new_ids = np.flatnonzero(is_inner)
    origins = both.origins.copy()
    origins[new_ids] = new_ids[inner.origins[: len(new_ids)]]
    is_outer = ~is_inner[BYTES.next_id :]
    history = (
        inner.history and both.history and _in_turns(inner.history, both.history, is_outer, new_ids)
    )
    return BoundlessBpeModel(origins[BYTES.next_id :], history, is_outer)


def _in_turns(
    inner: MergeHistory, outer: MergeHistory, is_outer: Bools, new_ids: Array
) -> MergeHistory:
    """A merge's rivals are those of its own kind."""
    steps = np.count_nonzero(~is_outer)
    contests = inner.contests[:steps].copy()
    contests["left"], contests["right"] = new_ids[contests["left"]], new_ids[contests["right"]]
    order = np.argsort(np.argsort(is_outer, kind="stable"))
    return inner._replace(
        contests=np.concatenate([contests, outer.contests])[order],
        saved=np.concatenate([inner.saved[:steps], outer.saved])[order],
    )
