"""Character level: one token for each code point."""

from collections.abc import Sequence

from tokenizers_impl.alphabet import Alphabet
from tokenizers_impl.model import Model, Segmentation, TrainerOptions
from tokenizers_impl.progress import Progress
from tokenizers_impl.strings import code_points, utf8, utf8_sizes
from tokenizers_impl.training_text import TrainingText


class CharModel(Model):
    def __init__(self, alphabet: Alphabet) -> None:
        super().__init__(utf8(alphabet.characters), alphabet.dropped)
        self._alphabet = alphabet

    def truncated(self, size: int) -> "CharModel | None":
        return self if size >= self.size else None

    def segment(self, pieces: Sequence[str]) -> Segmentation:
        characters = code_points(pieces)
        return Segmentation(self._alphabet.encode(characters), utf8_sizes(characters.values))


def train_char(text: TrainingText, options: TrainerOptions, progress: Progress) -> CharModel:
    pieces, counts = text.counts
    return CharModel(Alphabet.learn(code_points(pieces), counts, options.room))
