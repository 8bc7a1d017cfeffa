"""The algorithms by name. A new one is a module and a line here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tokenizers_impl.boundless_bpe import train_boundless_bpe
from tokenizers_impl.bpe import train_bpe
from tokenizers_impl.byte_bpe import BYTES, train_byte_bpe
from tokenizers_impl.char import train_char
from tokenizers_impl.model import FIRST_ID, Model, TrainerOptions
from tokenizers_impl.parity_bpe import train_parity_bpe
from tokenizers_impl.pretokenizers import Splitter
from tokenizers_impl.progress import Progress, silent
from tokenizers_impl.super_bpe import sweep_super_bpe, word_splitter
from tokenizers_impl.training_text import TrainingText
from tokenizers_impl.unigram import sweep_unigram
from tokenizers_impl.word import train_word
from tokenizers_impl.wordpiece import train_wordpiece

Trainer = Callable[[TrainingText, TrainerOptions, Progress], Model]
Sweeper = Callable[[TrainingText, TrainerOptions, Sequence[int], Progress], Iterator[Model]]
"""Gives, for each of the sizes from the largest down, the model that training to it would give."""


def nested(trainer: Trainer) -> Sweeper:
    """For an algorithm whose smaller vocabularies are the start of its larger ones."""

    def sweep(
        text: TrainingText, options: TrainerOptions, sizes: Sequence[int], progress: Progress
    ) -> Iterator[Model]:
        largest = trainer(text, options, progress)
        yield largest
        for size in sizes[1:]:
            yield largest.truncated(size) or trainer(
                text, replace(options, vocab_size=size), silent
            )

    return sweep


class Algorithm(NamedTuple):
    label: str
    sweeper: Sweeper
    min_vocab_size: int = FIRST_ID + 1
    encoding_splitter: Callable[[Splitter], Splitter] = lambda splitter: splitter
    needs_parallel: bool = False


ALGORITHMS = {
    "word": Algorithm("Word-level", nested(train_word)),
    "char": Algorithm("Character-level", nested(train_char)),
    "bpe": Algorithm("BPE", nested(train_bpe)),
    "byte-bpe": Algorithm("Byte-level BPE", nested(train_byte_bpe), BYTES.next_id),
    "wordpiece": Algorithm("WordPiece", nested(train_wordpiece)),
    "unigram": Algorithm("Unigram", sweep_unigram),
    "superbpe": Algorithm("SuperBPE", sweep_super_bpe, BYTES.next_id, word_splitter),
    "boundless-bpe": Algorithm("BoundlessBPE", nested(train_boundless_bpe), BYTES.next_id),
    "parity-bpe": Algorithm(
        "Parity-aware BPE", nested(train_parity_bpe), BYTES.next_id, needs_parallel=True
    ),
}
BASE_ALGORITHMS = tuple(ALGORITHMS)[:6]
