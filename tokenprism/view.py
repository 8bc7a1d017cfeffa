"""What a screen is about: a corpus, its split, and the study of it."""

from dataclasses import dataclass

from tokenizers_impl import InputError
from tokenprism import memory
from tokenprism.bench import Bench
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.holdout import HoldOut, Method
from tokenprism.screens import SCREENS
from tokenprism.study import Study
from tokenprism.wording import counted


@dataclass(frozen=True)
class View:
    corpus: Corpus
    split: HoldOut
    study: Study
    second: Corpus | None = None
    """A second corpus of the user's, to measure the same tokenizers on."""

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        bench: Bench,
        second: Corpus | None = None,
        split: HoldOut | None = None,
    ) -> "View":
        split = split or bench.split(corpus)
        study = Study(split.training, split.held_out, bench)
        if not study.profile(split.held_out).words:
            raise InputError(
                f"The measured part of {corpus.name} has no words: no letter or digit."
            )
        return cls(corpus, split, study, second)

    def adapt_to_screen(self, screen: str) -> "View":
        """Return the view for `screen`, with held-out text if it trains its own tokenizers."""
        if self.split.method is not Method.UNTRAINED or not SCREENS[screen].always_trains:
            return self
        bench = self.study.bench
        return View.of(self.corpus, bench, self.second, bench.split(self.corpus, always=True))

    def split_second_corpus(self, second: Corpus) -> HoldOut:
        """Pair the training text with the part of `second` that was not trained on."""
        if not self.study.settings.algorithms:
            return HoldOut(self.split.training, second, Method.UNTRAINED)
        is_by_sentence = self.split.method is Method.SENTENCE
        return self.study.workspace.run(
            ("second split", self.split.training.digest, second.digest),
            "Excluding training text from the second corpus",
            lambda _: self.split.pair_with_evaluation_corpus(second),
            lambda: memory.estimate_sentence_bytes(second) if is_by_sentence else 0,
        )

    def summary(self) -> str:
        # The two parts' profiles are needed anyway, and together they are the corpus.
        by_document = self.split.method in (Method.DOCUMENT, Method.GIVEN)
        parts = [self.split.training, self.split.held_out][not by_document :]
        if self.split.method is Method.SENTENCE and self.split.sample == 100:
            parts = [self.corpus]
        documents = counted(len(self.corpus), "document")
        if self.split.sample < 100:
            return f"{self.corpus.name}: {documents}."
        profiles = [self.study.profile(part) for part in parts]
        return (
            f"{self.corpus.name}: {documents}, "
            f"{counted(sum(each.word_total for each in profiles), 'word')} and "
            f"{counted(sum(each.character_total for each in profiles), 'character')}."
        )
