"""Byte-pair encoding over UTF-8 bytes (Radford et al. 2019). Nothing is ever unknown."""

from collections.abc import Sequence

import numpy as np

from tokenizers_impl.alphabet import Alphabet
from tokenizers_impl.arrays import Ragged
from tokenizers_impl.documents import PieceCounts
from tokenizers_impl.merged import MergedModel, spelled
from tokenizers_impl.merging import Learnt, MergeHistory, Merges, learn_merges
from tokenizers_impl.merging.learn import Languages
from tokenizers_impl.model import SPECIAL_TOKENS, Segmentation, TrainerOptions
from tokenizers_impl.progress import Progress
from tokenizers_impl.strings import utf8
from tokenizers_impl.training_text import TrainingText

BYTES = Alphabet(np.arange(256))
_EACH_BYTE = Ragged(np.arange(256, dtype=np.uint8), np.arange(257))


class ByteBpeModel(MergedModel):
    is_byte_level = True

    def __init__(self, merges: Merges, history: MergeHistory | None = None) -> None:
        super().__init__(spelled(_EACH_BYTE, merges), merges, history)

    def segment(self, pieces: Sequence[str]) -> Segmentation:
        return Segmentation(*self._table.apply(BYTES.encode(utf8(pieces)), self.size))


def train_byte_bpe(text: TrainingText, options: TrainerOptions, progress: Progress) -> ByteBpeModel:
    learnt = merge_bytes([text.counts], options, progress)
    return ByteBpeModel(learnt.merges, learnt.history)


def merge_bytes(
    counts: Sequence[PieceCounts],
    options: TrainerOptions,
    progress: Progress,
    languages: Languages | None = None,
) -> Learnt:
    return learn_merges(
        BYTES.encode(Ragged.stack([part.pieces.utf8 for part in counts])),
        np.concatenate([part.counts for part in counts]),
        letters=BYTES.next_id,
        vocab_size=options.vocab_size,
        banned=BYTES.encode(utf8(SPECIAL_TOKENS)),
        languages=languages,
        record=options.record,
        progress=progress,
    )
