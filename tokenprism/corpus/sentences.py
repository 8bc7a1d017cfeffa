"""Sentences, by ICU's rules."""

from collections.abc import Iterator, Sequence

from icu4py.breakers import SentenceBreaker
from icu4py.locale import Locale

from tokenizers_impl.progress import Progress, in_batches, silent
from tokenprism.corpus.corpus import Corpus

# The extension keeps "Mr." and its like from ending a sentence.
_LOCALE = Locale("en", "US", extensions={"ss": "standard"})
_BATCH_CHARACTERS = 2_000_000
_PARAGRAPH_END = "\u2029"


def sentences_in(texts: Sequence[str], progress: Progress = silent) -> Iterator[tuple[int, str]]:
    """Each sentence, without the space around it, and the number of its text."""
    row = 0
    for batch in in_batches(texts, _BATCH_CHARACTERS, progress):
        # A breaker is slow to make and quick to run, so a batch shares one.
        joined = "".join(text.replace(_PARAGRAPH_END, "\n") + _PARAGRAPH_END for text in batch)
        for sentence in SentenceBreaker(joined, _LOCALE):
            if stripped := sentence.strip():
                yield row, stripped
            row += sentence.count(_PARAGRAPH_END)


def by_sentence(corpus: Corpus, progress: Progress = silent) -> Corpus:
    """The same text with each sentence as a document."""
    found = list(sentences_in(corpus.documents, progress))
    return corpus.take([row for row, _ in found], [sentence for _, sentence in found])
