"""Word level: a piece is one token, or unknown."""

from collections.abc import Sequence

import numpy as np

from tokenizers_impl.arrays import Ragged
from tokenizers_impl.model import FIRST_ID, SPECIAL_TOKENS, UNK, Model, Segmentation, TrainerOptions
from tokenizers_impl.progress import Progress
from tokenizers_impl.strings import utf8
from tokenizers_impl.training_text import TrainingText


class WordModel(Model):
    drops_whitespace = True

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__(utf8(words))
        self._ids = {word: token for token, word in enumerate(words, FIRST_ID)}

    def segment(self, pieces: Sequence[str]) -> Segmentation:
        ids = np.array([self._ids.get(piece, UNK) for piece in pieces if piece], np.int32)
        sizes = utf8(pieces).lengths
        return Segmentation(Ragged.from_lengths(ids, sizes > 0), sizes[sizes > 0])

    def truncated(self, size: int) -> "WordModel":
        return WordModel(self.vocabulary[FIRST_ID:size])

    def decode(self, ids: Sequence[int]) -> str:
        return " ".join(self.vocabulary[token] for token in ids)


def train_word(text: TrainingText, options: TrainerOptions, progress: Progress) -> WordModel:
    """Keep the most frequent words that reach the minimum count; ties go by code point."""
    ranked = text.stripped.most_frequent(options.room + len(SPECIAL_TOKENS))
    words = [word for word, n in ranked if n >= options.min_count and word not in SPECIAL_TOKENS]
    return WordModel(words[: options.room])
