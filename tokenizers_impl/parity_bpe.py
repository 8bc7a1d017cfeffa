"""Parity-aware BPE (Foroutan et al. 2025): each merge serves the language that now costs most."""

import numpy as np

from tokenizers_impl.arrays import lengths_of, running_totals
from tokenizers_impl.byte_bpe import ByteBpeModel, merge_bytes, train_byte_bpe
from tokenizers_impl.documents import Documents
from tokenizers_impl.merging.learn import Languages
from tokenizers_impl.model import TrainerOptions
from tokenizers_impl.progress import Progress
from tokenizers_impl.training_text import TrainingText


def train_parity_bpe(
    text: TrainingText, options: TrainerOptions, progress: Progress
) -> ByteBpeModel:
    """Only languages that the training text holds take part. With one, this is byte-level BPE."""
    by_language = text.by_language()
    if len(by_language) < 2:
        return train_byte_bpe(text, options, progress)
    development = [Documents(filter(None, text.parallel[name])) for name in by_language]
    counts = [
        part
        for own, sentences in zip(by_language.values(), development, strict=True)
        for part in (own.counts, sentences.piece_counts(text.splitter))
    ]
    bounds = running_totals(lengths_of(part.pieces for part in counts))
    languages = Languages(list(by_language), bounds, np.array(list(map(len, development))))
    learnt = merge_bytes(counts, options, progress, languages)
    model = ByteBpeModel(learnt.merges, learnt.history)
    model.balanced_language_count = len(by_language)
    return model
