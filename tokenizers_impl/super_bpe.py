"""SuperBPE (Liu et al. 2025): byte-level BPE up to a transition, and then on across spaces."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import regex

from tokenizers_impl.arrays import Bools, Ragged
from tokenizers_impl.byte_bpe import BYTES, ByteBpeModel, train_byte_bpe
from tokenizers_impl.merging import MergeHistory, Merges
from tokenizers_impl.model import TrainerOptions
from tokenizers_impl.pretokenizers import SPACED_WORD, Splitter, word_pattern
from tokenizers_impl.progress import Progress, stage
from tokenizers_impl.superwords import SuperwordModel, merge_runs
from tokenizers_impl.training_text import TrainingText

_WORD = regex.compile(SPACED_WORD)
_SPACE_AFTER_TEXT = regex.compile(r"\S ")
_FIRST_STAGE_SHARE = 0.3


class SuperBpeModel(SuperwordModel):
    """It is plain BPE over runs of words. Merges that stay inside a word are just done sooner."""

    def __init__(self, merges: Merges, history: MergeHistory | None = None) -> None:
        plain = ByteBpeModel(merges).vocabulary[BYTES.next_id :]
        spans_words = [_SPACE_AFTER_TEXT.search(token) is not None for token in plain]
        super().__init__(merges, history, np.logical_or.accumulate(spans_words, dtype=np.bool_))

    def joinable(self, pieces: Sequence[str], ids: Ragged) -> Bools:
        return np.array([_WORD.fullmatch(each, concurrent=False) for each in pieces], np.bool_)


def word_splitter(splitter: Splitter) -> Splitter:
    """The second stage cuts only at white space and digits."""
    return replace(splitter, pattern=word_pattern(splitter.pattern))


def sweep_super_bpe(
    text: TrainingText, options: TrainerOptions, sizes: Sequence[int], progress: Progress
) -> Iterator[SuperBpeModel]:
    """One first stage serves every size."""

    def transition(size: int) -> int:
        return max(round(options.transition * size), BYTES.next_id)

    first_options = replace(options, vocab_size=transition(sizes[0]))
    first = train_byte_bpe(text, first_options, stage(progress, 0, _FIRST_STAGE_SHARE))
    words, rest = (
        replace(text, splitter=word_splitter(text.splitter)),
        stage(progress, _FIRST_STAGE_SHARE, 1),
    )
    for number, size in enumerate(sizes):
        start = SuperBpeModel(first.merges[: transition(size) - BYTES.next_id])
        tokens = range(start.size)
        learnt = merge_runs(
            start,
            words,
            replace(options, vocab_size=size),
            stage(rest, number / len(sizes), (number + 1) / len(sizes)),
            opens_word=np.array([start.spelling(token).startswith(b" ") for token in tokens]),
        )
        history = None
        if first.history and learnt.history:
            steps = len(start.merges)
            history = first.history._replace(
                contests=np.concatenate([first.history.contests[:steps], learnt.history.contests]),
                saved=np.concatenate([first.history.saved[:steps], learnt.history.saved]),
            )
        yield SuperBpeModel(np.concatenate([start.merges, learnt.merges]), history)
