"""Tables about the tokens themselves: their use, their company and their vectors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tokenizers_impl.arrays import Floats, Ids, Ints, Ragged
from tokenprism.metrics import tf_idf, vectors, vocabulary
from tokenprism.study import Study
from tokenprism.wording import isolate, visible


@dataclass(frozen=True)
class VocabularyStudy:
    """Counts and examples are of the training text, unless they say otherwise."""

    study: Study

    def frequencies(self, name: str) -> Ints:
        tokenizer, text = self.study.tokenizer(name), self.study.documents(self.study.training)
        return self.study.measure(name, "frequencies", lambda: tokenizer.usage(text).per_id)

    def tokens(self, name: str) -> pd.DataFrame:
        def table() -> pd.DataFrame:
            held_out = self.study.evaluation(name).frequencies
            return vocabulary.token_table(
                self.study.tokenizer(name), self.frequencies(name), held_out
            )

        return self.study.measure(name, "tokens", table)

    def found(
        self, name: str, text: str, order: str, unused: bool, limit: int
    ) -> tuple[pd.DataFrame, int]:
        """The first matches with their examples, and how many there are."""

        def look_up() -> tuple[pd.DataFrame, int]:
            rows = vocabulary.search(self.tokens(name), text, order, unused)
            shown = vocabulary.with_examples(
                rows.head(limit), self.study.tokenizer(name), self._contexts(name)
            )
            return shown, len(rows)

        return self.study.measure(name, ("found", text, order, unused, limit), look_up)

    def rank_frequency(self) -> pd.DataFrame:
        return self.study.tabulate(
            "ranks", lambda name: vocabulary.rank_frequency(self.frequencies(name))
        )

    def coverage(self) -> pd.DataFrame:
        def curve(name: str) -> pd.DataFrame:
            return vocabulary.coverage(
                self.study.tokenizer(name), self.frequencies(name), self.study.word_forms()
            )

        return self.study.tabulate("coverage", curve)

    def scripts(self) -> pd.DataFrame:
        return self.study.tabulate("scripts", lambda name: vocabulary.by_script(self.tokens(name)))

    def unused(self) -> pd.DataFrame:
        return self.study.tabulate("unused", lambda name: vocabulary.unused(self.tokens(name)))

    def overlap(self) -> pd.DataFrame:
        return self.study.together("overlap", lambda: vocabulary.overlap(self.study.tokenizers()))

    def vectors(self, name: str) -> Floats:
        size = len(self.study.tokenizer(name).vocabulary)
        return self.study.measure(
            name, "vectors", lambda: vectors.token_vectors(self.sample(name), size)
        )

    def with_vectors(self, name: str, text: str, limit: int) -> tuple[dict[str, str], str | None]:
        """The most frequent such tokens that hold `text`, labelled by id; and one to begin with."""

        def find() -> tuple[dict[str, str], str | None]:
            table = vocabulary.search(self.tokens(name), text, "frequent", unused_only=False)
            top = table[self.vectors(name)[table["id"]].any(axis=1)].head(limit)
            labels = {
                str(n): f"{isolate(visible(token))}  (id {n})"
                for n, token in zip(top["id"], top["token"], strict=True)
            }
            is_telling = (
                top["token"].str.strip().str.casefold() == text.strip().casefold()
                if text
                else top["length"] > 7
            )
            return labels, next(map(str, top["id"][is_telling]), None)

        return self.study.measure(name, ("with vectors", text, limit), find)

    def neighbours(self, name: str, token: int) -> pd.DataFrame:
        tokenizer = self.study.tokenizer(name)
        return self.study.measure(
            name,
            ("neighbours", token),
            lambda: vectors.neighbours(tokenizer, self.vectors(name), token),
        )

    def company(self, name: str, token: int, window: int) -> pd.DataFrame:
        tokenizer = self.study.tokenizer(name)
        counts = self.study.measure(
            name,
            ("cooccurrence", window),
            lambda: vectors.cooccurrence(self.sample(name), len(tokenizer.vocabulary), window),
        )
        return vectors.company(tokenizer, counts, token)

    def sample(self, name: str) -> Ragged:
        """The ids that the vectors are learnt from."""
        tokenizer, text = self.study.tokenizer(name), self.study.training.documents
        return self.study.measure(name, "sample", lambda: vectors.sample_ids(tokenizer, text))

    def distinctive_of_document(self, name: str, document: str) -> pd.DataFrame:
        tokenizer = self.study.tokenizer(name)
        size = len(tokenizer.vocabulary)
        weights = self.study.measure(name, "idf", lambda: tf_idf.idf(self._ids(name), size))
        return self.study.measure(
            name,
            ("distinctive", document),
            lambda: tf_idf.distinctive(tokenizer, tokenizer.ids([document]).values, weights),
        )

    def distinctive_of_groups(self, name: str, shown: int) -> dict[str, pd.DataFrame]:
        """For so many of the largest groups. All groups count towards the IDF."""
        tokenizer, labels = self.study.tokenizer(name), pd.Series(self.study.training.groups)

        def tables() -> dict[str, pd.DataFrame]:
            groups = sorted(labels.value_counts().items(), key=lambda each: (-each[1], each[0]))
            numbers = {group: number for number, (group, _) in enumerate(groups)}
            ids = tf_idf.by_group(
                self._ids(name), labels.map(numbers).to_numpy(np.int64), len(groups)
            )
            weights = tf_idf.idf(ids, len(tokenizer.vocabulary))
            return {
                str(group): tf_idf.distinctive(tokenizer, ids[number], weights)
                for number, (group, _) in enumerate(groups[:shown])
            }

        return self.study.measure(name, ("distinctive groups", shown), tables)

    def _ids(self, name: str) -> Ragged:
        return self.study.tokenizer(name).ids(self.study.documents(self.study.training))

    def _contexts(self, name: str) -> Ids:
        size = len(self.study.tokenizer(name).vocabulary)
        return self.study.measure(
            name, "contexts", lambda: vocabulary.first_contexts(self._ids(name), size)
        )
