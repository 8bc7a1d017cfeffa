"""Set text aside, so that no tokenizer is measured on what it was trained on."""

import hashlib
import zlib
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Array, Ints, lengths_of, running_totals
from tokenizers_impl.normalizer import compose
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.sentences import by_sentence
from tokenprism.wording import counted

MIN_DISTINCT = 20
_SEED = b"token prism"
_ONE_IN = 5


class Method(Enum):
    DOCUMENT = auto()
    SENTENCE = auto()
    ITSELF = auto()
    UNTRAINED = auto()
    GIVEN = auto()


class HoldOut(NamedTuple):
    training: Corpus
    held_out: Corpus
    method: Method
    sample: int = 100
    """The percentage of the text that the two parts keep."""
    overlap_count: int = 0
    """The number of evaluation documents or sentences excluded because they were trained on."""

    @property
    def evidence_count(self) -> int:
        """The number of distinct documents that are measured and were not trained on."""
        return 0 if self.method is Method.ITSELF else self.held_out.distinct_count

    @property
    def unit(self) -> str:
        return "sentence" if self.method is Method.SENTENCE else "document"

    def sampled(self, percent: int) -> "HoldOut":
        """The start of each part, which is a random sample, as they are in the order of keys."""
        if percent == 100:
            return self
        training, held_out = (_start(part, percent) for part in self[:2])
        is_one = self.training is self.held_out
        return HoldOut(training, training if is_one else held_out, self.method, percent)

    def describe(self) -> str:
        sample = f" That is a random sample of {self.sample}% of the text." * (self.sample < 100)
        return self._split() + sample

    def _split(self) -> str:
        if self.method is Method.UNTRAINED:
            return "Nothing is trained, so all of the text is measured."
        if self.method is Method.ITSELF and self.held_out is not self.training:
            return (
                "Every evaluation document is in the training text, so these are training-set "
                "figures. That flatters every tokenizer."
            )
        if self.method is Method.ITSELF:
            return (
                "The corpus is too small to hold any text out, so it is measured on itself. "
                "That flatters every tokenizer."
            )
        unit = self.unit
        split = (
            f"Trained on {counted(len(self.training), unit)}, "
            f"measured on {counted(len(self.held_out), f'held-out {unit}')}."
        )
        if self.overlap_count:
            return f"{split} {self.describe_overlap()}"
        return f"Too few documents to split. {split}" if unit == "sentence" else split

    def describe_overlap(self) -> str:
        return (
            f"Left out {counted(self.overlap_count, self.unit)} of {self.held_out.name} that the "
            f"training text also has; {len(self.held_out):,} remain."
        )

    def pair_with_evaluation_corpus(self, corpus: Corpus) -> "HoldOut":
        """Return this training text paired with the part of `corpus` that is not in it."""
        training_keys, method = self.training.duplicate_keys, Method.GIVEN
        if self.method is Method.SENTENCE:
            sentences = by_sentence(corpus)
            if np.isin(sentences.duplicate_keys, training_keys).any():
                corpus, method = sentences, Method.SENTENCE
        unseen_rows = np.flatnonzero(~np.isin(corpus.duplicate_keys, training_keys))
        overlap_count = len(corpus) - len(unseen_rows)
        held_out = corpus.take(unseen_rows) if overlap_count else corpus
        return HoldOut(self.training, held_out, method, overlap_count=overlap_count)


def seeded_hashes(texts: Sequence[str]) -> Array:
    """Of each one's NFC form."""
    seeded, digests = hashlib.blake2b(digest_size=8, key=_SEED), bytearray()
    for text in texts:
        (digest := seeded.copy()).update(compose(text).encode())
        digests += digest.digest()
    return np.frombuffer(digests, ">u8").astype(np.uint64)


def hold_out(corpus: Corpus) -> HoldOut:
    """A fifth of the documents; of the sentences if documents are few; else the corpus itself.

    Near-duplicates fall on one side. Both parts come in the order of `_sort_by_key`.
    """
    if corpus.set_aside:
        rows = range(len(corpus))
        parts = corpus.take(rows[: -corpus.set_aside]), corpus.take(rows[-corpus.set_aside :])
        return HoldOut(*parts, Method.GIVEN)
    if split := _split_by_key(corpus):
        return HoldOut(*split, Method.DOCUMENT)
    if split := _split_by_key(by_sentence(corpus)):
        return HoldOut(*split, Method.SENTENCE)
    return measure_whole(corpus)._replace(method=Method.ITSELF)


def measure_whole(corpus: Corpus) -> HoldOut:
    """For when nothing is trained. It is shuffled all the same, because samples take its start."""
    whole = corpus.take(_sort_by_key(corpus))
    return HoldOut(whole, whole, Method.UNTRAINED)


def split_for_evaluation(training: Corpus, evaluation: Corpus) -> HoldOut:
    """Train on all of `training`, and measure the rest of `evaluation` if there is any."""
    split = HoldOut(training, evaluation, Method.GIVEN).pair_with_evaluation_corpus(evaluation)
    return split if split.held_out.documents else HoldOut(training, evaluation, Method.ITSELF)


def _start(corpus: Corpus, percent: int) -> Corpus:
    totals = running_totals(lengths_of(corpus.documents))
    room = max(int(totals[-1]) * percent // 100, 1)
    rows = range(int(np.searchsorted(totals, room)))
    return corpus.take(rows, [corpus.documents[row][: room - totals[row]] for row in rows])


def _split_by_key(corpus: Corpus) -> tuple[Corpus, Corpus] | None:
    if corpus.distinct_count < MIN_DISTINCT:
        return None
    rows = _sort_by_key(corpus)
    is_held_out = corpus.duplicate_keys[rows] % _ONE_IN == 0
    if is_held_out.all() or not is_held_out.any():
        return None
    return corpus.take(rows[~is_held_out]), corpus.take(rows[is_held_out])


def _sort_by_key(corpus: Corpus) -> Ints:
    """Return the row indices shuffled, with near-duplicates adjacent, for any input order."""
    rows = np.argsort(corpus.duplicate_keys, kind="stable")
    keys = corpus.duplicate_keys[rows]
    is_tied = np.diff(keys, prepend=-1) == 0
    is_tied[:-1] |= is_tied[1:]
    tied_rows = rows[is_tied]
    tied_texts = (corpus.documents[row].encode() for row in tied_rows.data)
    checksums = np.fromiter(map(zlib.crc32, tied_texts), np.uint32)
    rows[is_tied] = tied_rows[np.lexsort((checksums, keys[is_tied]))]
    return rows
