"""Byte-pair encoding over characters (Sennrich, Haddow and Birch 2016)."""

from collections.abc import Sequence

from tokenizers_impl.alphabet import Alphabet
from tokenizers_impl.merged import MergedModel, spelled
from tokenizers_impl.merging import MergeHistory, Merges, learn_merges
from tokenizers_impl.model import SPECIAL_TOKENS, Segmentation, TrainerOptions
from tokenizers_impl.progress import Progress
from tokenizers_impl.strings import code_points, utf8
from tokenizers_impl.training_text import TrainingText


class BpeModel(MergedModel):
    def __init__(
        self, alphabet: Alphabet, merges: Merges, history: MergeHistory | None = None
    ) -> None:
        tokens = spelled(utf8(alphabet.characters), merges)
        super().__init__(tokens, merges, history, alphabet.dropped)
        self._alphabet = alphabet

    def segment(self, pieces: Sequence[str]) -> Segmentation:
        characters = code_points(pieces)
        ids, lengths = self._table.apply(self._alphabet.encode(characters), self.size)
        return Segmentation.of_characters(ids, lengths, characters.values)


def train_bpe(text: TrainingText, options: TrainerOptions, progress: Progress) -> BpeModel:
    """Merge the most frequent pair, again and again."""
    pieces, weights = code_points(text.counts.pieces), text.counts.counts
    alphabet = Alphabet.learn(pieces, weights, options.room)
    learnt = learn_merges(
        alphabet.encode(pieces),
        weights,
        letters=alphabet.next_id,
        vocab_size=options.vocab_size,
        banned=alphabet.encode(code_points(SPECIAL_TOKENS)),
        record=options.record,
        progress=progress,
    )
    return BpeModel(alphabet, learnt.merges, learnt.history)
