"""Tokenizers at many vocabulary sizes, and on parts of the training text."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from tokenizers_impl import ALGORITHMS, Tokenizer
from tokenizers_impl.progress import Progress, stage
from tokenprism.catalogue import safe_label_of
from tokenprism.metrics import digits, scorecard, sizing, tax
from tokenprism.metrics.evaluation import Evaluation, ratio
from tokenprism.study import Study, stacked

LADDER = (
    *(300, 500, 1_000, 1_500, 2_000, 3_000, 4_000, 6_000, 8_000, 12_000, 16_000, 24_000),
    *(32_000, 48_000, 64_000, 96_000, 128_000, 200_000),
)
LARGEST, POINTS = 32_000, 12
FRACTIONS = (0.125, 0.25, 0.5, 1.0)


def sizes_up_to(largest: int) -> tuple[int, ...]:
    return tuple(size for size in LADDER if size <= largest)[-POINTS:]


class Sweep(NamedTuple):
    scores: pd.DataFrame
    taxes: pd.DataFrame


@dataclass(frozen=True)
class SizeStudy:
    """A production tokenizer is one point, at its own size."""

    study: Study
    sizes: tuple[int, ...]

    def scores(self) -> pd.DataFrame:
        return self._together().scores

    def taxes(self) -> pd.DataFrame:
        return self._together().taxes

    def dearest_language(self) -> str:
        """On average, among those whose tax is withheld least often."""

        def find() -> str:
            taxes, reference = self.taxes(), self.study.bench.parallel.likely_reference()
            others = taxes[taxes["language"] != reference].groupby("language")["tax"]
            return str(others.agg(["count", "mean"]).sort_values(["count", "mean"]).index[-1])

        return self.study.workspace.remember(self._key_of_all("dearest"), find)

    def gains(self, name: str) -> "pd.Series[float]":
        return self.study.workspace.remember(
            self._key("gains", name), lambda: sizing.gains(self.learning_curve(name))
        )

    def learning_curve(self, name: str) -> pd.DataFrame:
        """Held-out tokens at each size, for tokenizers trained on the first parts of the text."""
        study = self.study

        def measure(progress: Progress) -> pd.DataFrame:
            held_out, rows = study.profile(study.evaluated), []
            for fraction in FRACTIONS[:-1]:
                part = np.arange(max(round(fraction * len(study.training)), 1))
                report = stage(progress, fraction - 0.125, 2 * fraction - 0.125)
                for size, tokenizer in study.sweep(name, self.sizes, report, part).items():
                    rows.append((fraction, size, int(tokenizer.count(held_out.documents).sum())))
            whole = self._sweep(name).scores
            rows += zip([1.0] * len(whole), whole["size_asked"], whole["tokens"], strict=True)
            curve = pd.DataFrame(rows, columns=["fraction", "size_asked", "tokens"])
            return curve.assign(fertility=ratio(curve["tokens"], held_out.word_total))

        doing = f"Training {safe_label_of(name)} on parts of the text"
        return study.workspace.run(self._key("curve", name), doing, measure, study.needs(name))

    def _together(self) -> Sweep:
        def tables() -> Sweep:
            sweeps = {name: self._sweep(name) for name in self.study.names}
            return Sweep(
                *(stacked({name: each[part] for name, each in sweeps.items()}) for part in range(2))
            )

        return self.study.workspace.remember(self._key_of_all("sweeps"), tables)

    def _key_of_all(self, what: str) -> object:
        return tuple((name, self._key(what, name)) for name in self.study.names)

    def _key(self, what: str, name: str) -> object:
        # The sidebar's size plays no part, so changing it must not start the work again.
        identity = self.study.changed(vocab_size=max(self.sizes)).identity(name)
        return (
            what,
            identity,
            self.sizes,
            self.study.evaluated.digest,
            self.study.bench.parallel.corpus.digest,
        )

    def _sweep(self, name: str) -> Sweep:
        doing = f"Training {safe_label_of(name)} at {len(self.sizes)} sizes"
        work = partial(self._measured, name)
        return self.study.workspace.run(
            self._key("sweep", name), doing, work, self.study.needs(name)
        )

    def _measured(self, name: str, progress: Progress) -> Sweep:
        study = self.study
        tokenizers: Mapping[int, Tokenizer]
        if name in ALGORITHMS:
            tokenizers = study.sweep(name, self.sizes, stage(progress, 0, 0.7))
        else:
            tokenizers = {study.tokenizer(name).vocab_size: study.tokenizer(name)}
        parallel, held_out = study.unseen_parallel(), study.profile(study.evaluated)
        on_held_out = partial(Evaluation.of, profile=held_out, sweep={})
        on_parallel = partial(Evaluation.of, sweep={})
        scores, taxes = [], []
        for done, (size, tokenizer) in enumerate(tokenizers.items()):
            progress(0.7 + 0.3 * done / len(tokenizers))
            row = scorecard.totals(on_held_out(tokenizer))
            row |= digits.totals(study.numbers().splits(tokenizer))
            rates = np.full(len(parallel.languages), np.nan)
            if parallel.rows:
                evaluation = on_parallel(tokenizer, study.profile(parallel.corpus))
                rates = tax.Pairs.of(
                    evaluation, parallel.languages, parallel.likely_reference()
                ).tax
            others = np.delete(rates, parallel.languages.index(parallel.likely_reference()))
            scores.append(
                {"size_asked": size, **row, "tax_mean": others.mean(), "gini": tax.gini(rates)}
            )
            taxes += [
                (size, tokenizer.vocab_size, *each)
                for each in zip(parallel.languages, rates, strict=True)
            ]
        columns = ["size_asked", "vocab_size", "language", "tax"]
        return Sweep(pd.DataFrame(scores), pd.DataFrame(taxes, columns=columns))
