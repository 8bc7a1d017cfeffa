"""Find the texts that two collections share, whole or by the sentence."""

from collections.abc import Iterable, Sequence

import numpy as np

from tokenizers_impl.arrays import Array, Bools, Ints
from tokenizers_impl.jit import kernel, unsigned
from tokenizers_impl.normalizer import compose
from tokenizers_impl.progress import Progress, in_batches, silent
from tokenizers_impl.strings import utf8
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.sentences import sentences_in

# Shorter sentences, such as "Yes.", turn up in unrelated texts by chance.
_TELLING_BYTES = 20
_BATCH_CHARACTERS = 4_000_000
_SLOTS_PER_SENTENCE = 256
_CROWDED = 1


def overlaps(few: Corpus, many: Corpus, progress: Progress = silent) -> tuple[set[int], set[int]]:
    """Return, for each corpus, the rows that have a near-duplicate or a sentence in the other."""
    sentences = _rows_by_text(sentences_in(_canonical(few.documents)))
    telling = utf8([each for each in sentences if len(each.encode()) >= _TELLING_BYTES])
    openings = np.zeros(_SLOTS_PER_SENTENCE << len(telling).bit_length(), np.uint8)
    _scan(telling.values, telling.offsets, openings, True)

    among_few, among_many, first = _find_duplicates(few, many), _find_duplicates(many, few), 0
    for batch in map(_canonical, in_batches(many.documents, _BATCH_CHARACTERS, progress)):
        # Finding sentences is slow, so it is done only where one of them seems to begin.
        data = utf8(batch)
        likely = np.flatnonzero(_scan(data.values, data.offsets, openings, False)).tolist()
        found = [
            (likely[number], sentences[each])
            for number, each in sentences_in([batch[row] for row in likely])
            if each in sentences and len(each.encode()) >= _TELLING_BYTES
        ]
        for row, others in found:
            among_many.add(first + row)
            among_few.update(others)
        first += len(batch)
    return among_few, among_many


def without_overlap(training: Corpus, evaluated: Corpus, progress: Progress) -> Corpus:
    _, tainted = overlaps(evaluated, training, progress)
    if not tainted:
        return training
    return training.take([row for row in range(len(training)) if row not in tainted])


def _find_duplicates(corpus: Corpus, other: Corpus) -> set[int]:
    """Return the rows of `corpus` whose key is in `other`. Missing translations do not count."""
    rows = np.flatnonzero(np.isin(corpus.duplicate_keys, other.duplicate_keys)).tolist()
    return {row for row in rows if corpus.documents[row]}


def _canonical(texts: Sequence[str]) -> list[str]:
    return [compose(text).strip() for text in texts]


def _rows_by_text(numbered: Iterable[tuple[int, str]]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, text in numbered:
        rows.setdefault(text, []).append(row)
    return rows


@kernel
def _scan(data: Array, offsets: Ints, openings: Array, note_them: bool) -> Bools:
    """Note the hash of each row's first telling bytes; or find the rows that hold a noted one."""
    holds = np.zeros(len(offsets) - 1, np.bool_)
    for row in range(len(holds)):
        start, digest = offsets[row], 0
        for position in range(start, start + _TELLING_BYTES if note_them else offsets[row + 1]):
            # After sixteen shifts by four, a byte has left the digest.
            digest = (digest << 4) + (data[position] + 1) * 0x2545F4914F6CDD1D
            mixed = digest * 0x2545F4914F6CDD1D >> 24
            slot, check = unsigned(mixed >> 8 & len(openings) - 1), mixed & 0x7F | 0x80
            if not note_them:
                holds[row] |= openings[slot] == check or openings[slot] == _CROWDED
            elif position == start + _TELLING_BYTES - 1:
                openings[slot] = check if openings[slot] in (0, check) else _CROWDED
    return holds
