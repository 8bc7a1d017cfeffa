"""From a corpus and settings to tokenizers and tables. The screens and the CLI all call this."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import pandas as pd

from tokenizers_impl import DIGIT_RULES, Documents, Tokenizer
from tokenizers_impl.arrays import Ints
from tokenizers_impl.cache import Result
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenizers_impl.progress import Progress
from tokenizers_impl.training_text import Part
from tokenprism import memory
from tokenprism.bench import Bench
from tokenprism.catalogue import safe_label_of
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.parallel import ParallelText
from tokenprism.corpus.sentences import by_sentence, sentences_in
from tokenprism.metrics import batching, digits, fertility, history, intervals, scorecard, tax
from tokenprism.metrics.evaluation import Evaluation
from tokenprism.metrics.profile import Profile
from tokenprism.settings import Settings
from tokenprism.workspace import Workspace

Metric = Callable[..., pd.DataFrame]


class Supplement(NamedTuple):
    """More training text, each document counted `weight` times."""

    corpus: Corpus
    weight: int


def stacked(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """One table, whose first column says which tokenizer each row is of."""
    table = pd.concat(tables.values(), ignore_index=True)
    table.insert(0, "tokenizer", [name for name, own in tables.items() for _ in range(len(own))])
    return table


@dataclass(frozen=True)
class Study:
    """Tokenizers trained on one text and measured on another. Nothing is computed until asked.

    Every table has a `tokenizer` column, with rows in the order of `names`.
    """

    training: Corpus
    evaluated: Corpus
    bench: Bench
    supplement: Supplement | None = None

    @property
    def settings(self) -> Settings:
        return self.bench.settings

    @property
    def workspace(self) -> Workspace:
        return self.bench.workspace

    @property
    def names(self) -> tuple[str, ...]:
        return self.settings.tokenizers

    def changed(self, **changes: Any) -> Self:
        """The same study under other settings."""
        return replace(self, bench=replace(self.bench, settings=replace(self.settings, **changes)))

    def only(self, name: str, **changes: Any) -> Self:
        """The study of one tokenizer, perhaps under other settings."""
        if name in self.bench.pretrained:
            return self.changed(algorithms=(), pretrained=(name,), **changes)
        return self.changed(algorithms=(name,), pretrained=(), **changes)

    def documents(self, corpus: Corpus) -> Documents:
        return self.workspace.run(
            ("documents", corpus.digest),
            "Reading the text",
            lambda progress: Documents(corpus.documents, progress),
            lambda: memory.to_index(corpus),
        )

    def profile(self, corpus: Corpus) -> Profile:
        nfc = self.settings.nfc
        return self.workspace.run(
            ("profile", corpus.digest, nfc),
            "Counting words",
            lambda progress: Profile.of(self.documents(corpus), nfc, progress),
            lambda: memory.to_profile(self.documents(corpus)),
        )

    def word_forms(self) -> fertility.WordForms:
        return self._of_evaluated("Listing words", fertility.WordForms.of)

    def numbers(self) -> digits.Numbers:
        return self._of_evaluated("Finding numbers", digits.Numbers.of)

    def sentences(self) -> Corpus:
        key = "sentences", self.evaluated.digest
        return self.workspace.run(
            key,
            "Finding sentences",
            partial(by_sentence, self.evaluated),
            lambda: memory.estimate_sentence_bytes(self.evaluated),
        )

    def short_sentences(self, length: int, count: int) -> list[str]:
        """Some evaluated sentences for examples, those nearest to half of this length first."""

        def find() -> list[str]:
            texts = [text[: 20 * length] for text in self.evaluated.documents[: 3 * count]]
            found = dict.fromkeys(each[:length] for _, each in sentences_in(texts))
            return sorted(found, key=lambda each: abs(len(each) - length // 2) // 10)[:count] or [
                ""
            ]

        return self.workspace.remember(("examples", self.evaluated.digest, length, count), find)

    def commonest_words(self) -> list[tuple[str, int]]:
        """Of the training text, with their counts."""
        splitter = self.settings.recipe("bpe").splitter
        return self.workspace.run(
            ("commonest", self.training.digest, splitter),
            "Counting words",
            lambda _: history.commonest_words(self.documents(self.training).piece_counts(splitter)),
        )

    def unseen_parallel(self) -> ParallelText:
        """The parallel text's measured half, without any sentence that was trained on."""
        if not self.settings.algorithms:
            return self.bench.parallel
        return self.bench.apart(self.bench.halves()[1], self.training)

    def tokenizer(self, name: str) -> Tokenizer:
        pretrained = self.bench.pretrained.get(name)
        return pretrained.tokenizer if pretrained else self.trained(name)

    def tokenizers(self) -> dict[str, Tokenizer]:
        return {name: self.tokenizer(name) for name in self.names}

    def trained(self, name: str, record: bool = False) -> TrainedTokenizer:
        """With `record`, it has the history of its training."""
        size = self.settings.vocab_size
        return self.workspace.run(
            (self.identity(name), record),
            self._doing("Training", name),
            lambda progress: self.sweep(name, [size], progress, record=record)[size],
            self.needs(name),
        )

    def sweep(
        self,
        name: str,
        sizes: Iterable[int],
        progress: Progress,
        rows: Ints | None = None,
        record: bool = False,
    ) -> dict[int, TrainedTokenizer]:
        """Trains afresh, on all of the training text or on these rows of it."""
        parts = [Part(self.documents(self.training), rows=rows)]
        if self.supplement:
            parts.append(Part(self.documents(self.supplement.corpus), self.supplement.weight))
        sizes = list(sizes)
        recipe = self.changed(vocab_size=max(sizes)).settings.recipe(name)
        development = self._development().columns if recipe.needs_parallel else None
        return recipe.sweep(sizes, parts, development, progress, record)

    def needs(self, name: str) -> Callable[[], int]:
        """Estimates the memory that training takes."""
        return lambda: memory.to_train(name, self.documents(self.training))

    def estimate_peak_bytes(self) -> int:
        """Estimate the memory of the largest job among training and measuring."""
        training = (self.needs(name)() for name in self.settings.algorithms)
        return max([memory.to_measure(self.documents(self.evaluated)), *training])

    def evaluation(self, name: str) -> Evaluation:
        return self.measure(
            name,
            "evaluation",
            lambda: Evaluation.of(
                self.tokenizer(name), self.profile(self.evaluated), self.evaluated.groups
            ),
        )

    def table(self, metric: Metric, *options: Hashable) -> pd.DataFrame:
        """A metric of each tokenizer's `Evaluation`."""
        return self.tabulate(
            (metric, options), lambda name: metric(self.evaluation(name), *options)
        )

    def word_table(self, metric: Metric, *arguments: Callable[[], object]) -> pd.DataFrame:
        """A metric of the evaluated words, each encoded alone."""

        def measured(name: str) -> pd.DataFrame:
            words = self.measure(
                name, "words", lambda: self.word_forms().encoded_alone(self.tokenizer(name))
            )
            return metric(words, *(argument() for argument in arguments))

        return self.tabulate(metric, measured)

    def number_table(self, metric: Metric) -> pd.DataFrame:
        """A metric of how the evaluated text's numbers are split."""

        def measured(name: str) -> pd.DataFrame:
            return metric(
                self.measure(name, "numbers", lambda: self.numbers().splits(self.tokenizer(name)))
            )

        return self.tabulate(metric, measured)

    def scores(self) -> pd.DataFrame:
        """The headline figures, with their intervals."""

        def table() -> pd.DataFrame:
            evaluations = {name: self.evaluation(name) for name in self.names}
            return self.table(scorecard.overall).merge(
                intervals.paired_intervals(evaluations, self.evaluated.duplicate_keys)
            )

        return self.together("scores", table)

    def scorecard(self) -> pd.DataFrame:
        def table() -> pd.DataFrame:
            parts = self.word_table(fertility.continued_words), self.number_table(digits.overall)
            return self.scores().merge(parts[0]).merge(parts[1]).assign(gini=self._ginis())

        return self.together(("scorecard", self.bench.parallel.corpus.digest), table)

    def fertility_on(self, corpus: Corpus, column: str = "fertility") -> pd.DataFrame:
        """Fertility alone, which is much quicker than a whole `Evaluation`."""

        def measured(name: str) -> pd.DataFrame:
            figure = fertility.fertility_on(self.tokenizer(name), self.profile(corpus))
            return pd.DataFrame({column: [figure]})

        return self.tabulate((column, corpus.digest), measured)

    def by_word_frequency(self) -> pd.DataFrame:
        return self.word_table(fertility.by_frequency, lambda: self.profile(self.training))

    def worst_split(self, name: str) -> pd.DataFrame:
        """The words that one tokenizer cuts finest, with their tokens."""

        def table() -> pd.DataFrame:
            return fertility.spelled_out(
                self.only(name).word_table(fertility.worst_split), self.tokenizer(name)
            )

        return self.only(name).together("worst split", table)

    def number_map(self) -> pd.DataFrame:
        def measured(name: str) -> pd.DataFrame:
            return digits.number_map(digits.Numbers.counting().splits(self.tokenizer(name)))

        return self.tabulate("number map", measured)

    def digit_rules(self, name: str) -> pd.DataFrame:
        """One algorithm, trained under each digit rule."""

        def under(rule: str) -> pd.DataFrame:
            study = self.only(name, digits=rule)
            table = study.number_table(digits.overall).merge(study.fertility_on(self.evaluated))
            table.insert(1, "digit_rule", rule)
            return table

        return self.only(name).together(
            "digit rules", lambda: pd.concat(map(under, DIGIT_RULES), ignore_index=True)
        )

    def padding_waste(self, batch_size: int, pairs: bool) -> pd.DataFrame:
        def measured(name: str) -> pd.DataFrame:
            tokenizer = self.tokenizer(name)
            lengths = self.measure(
                name, "sentences", lambda: tokenizer.count(self.documents(self.sentences()))
            )
            return batching.padding_waste(lengths, tokenizer.template, batch_size, pairs)

        return self.tabulate(("padding", batch_size, pairs), measured)

    def identity(self, name: str) -> Hashable:
        """All that decides a tokenizer, and the text that it is set against."""
        if name in self.bench.pretrained:
            return self.bench.pretrained[name].digest, self.training.digest, self.settings.nfc
        recipe = self.settings.recipe(name)
        extra = self.supplement and (self.supplement.corpus.digest, self.supplement.weight)
        guide = recipe.needs_parallel and self._development().corpus.digest
        return recipe, self.training.digest, extra, guide

    def measure(self, name: str, what: Hashable, compute: Callable[[], Result]) -> Result:
        """Something about one tokenizer and this text, computed once."""

        def work(progress: Progress) -> Result:
            self.tokenizer(name)
            progress(0.0)  # Puts the heading back, after that of the training.
            return compute()

        def needs() -> int:  # A few measures run over the training text.
            evaluated = memory.to_measure(self.documents(self.evaluated))
            return max(evaluated, memory.to_index(self.training))

        key = what, self.identity(name), self.evaluated.digest
        return self.workspace.run(key, self._doing("Measuring", name), work, needs)

    def together(self, what: Hashable, compute: Callable[[], Result]) -> Result:
        """Something about all the tokenizers, computed once."""
        key = what, self.names, tuple(map(self.identity, self.names)), self.evaluated.digest
        return self.workspace.remember(key, compute)

    def tabulate(self, what: Hashable, compute: Callable[[str], pd.DataFrame]) -> pd.DataFrame:
        def table() -> pd.DataFrame:
            return stacked(
                {name: self.measure(name, what, partial(compute, name)) for name in self.names}
            )

        return self.together(what, table)

    def _ginis(self) -> list[float]:
        text = self.unseen_parallel()
        if not text.rows:
            return [float("nan")] * len(self.names)
        evaluations = (
            Evaluation.of(self.tokenizer(name), self.profile(text.corpus)) for name in self.names
        )
        return [
            tax.gini(tax.Pairs.of(each, text.languages, text.likely_reference()).tax)
            for each in evaluations
        ]

    def _development(self) -> ParallelText:
        """Guides parity and re-weighting. It shares no sentence with the evaluated text."""
        text = self.bench.development or self.bench.halves()[0]
        return text if self.evaluated is self.training else self.bench.apart(text, self.evaluated)

    def _of_evaluated(self, doing: str, make: Callable[[Profile], Result]) -> Result:
        key = doing, self.evaluated.digest, self.settings.nfc
        return self.workspace.run(key, doing, lambda _: make(self.profile(self.evaluated)))

    def _doing(self, verb: str, name: str) -> str:
        names = self.names
        is_one_of_many = name in names and len(names) > 1
        place = f" ({names.index(name) + 1} of {len(names)})" if is_one_of_many else ""
        return f"{verb} {safe_label_of(name)}{place}"
