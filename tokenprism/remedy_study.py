"""Byte-level BPE before and after each remedy, on held-out text."""

from dataclasses import dataclass

import pandas as pd

from tokenprism.metrics import scorecard
from tokenprism.study import Study
from tokenprism.tax_study import TaxStudy

BASELINE = "byte-bpe"
SUPERWORDS = ("superbpe", "boundless-bpe")
TRAININGS = {
    "alone": "Before: the corpus alone",
    "added": "Parallel text added",
    "reweighted": "Added, and re-weighted",
    "parity": "Added, and parity-aware",
}


@dataclass(frozen=True)
class RemedyStudy:
    study: Study
    """Its own choice of tokenizers plays no part."""

    @property
    def superwords(self) -> Study:
        return self.study.changed(algorithms=(BASELINE, *SUPERWORDS), pretrained=())

    def savings(self) -> pd.DataFrame:
        scores = self.superwords.table(scorecard.overall)
        return scores.assign(saving=1 - scores["tokens"] / scores["tokens"].iloc[0])

    def trainings(self, exponent: float) -> dict[str, TaxStudy]:
        plain = self.study.only(BASELINE, language_exponent=1.0)
        half, evaluated = plain.bench.halves()
        alone = TaxStudy.trained_on(plain.training, evaluated, plain.bench)
        added = alone.mixed_with(plain.bench.apart(half, plain.evaluated), weight=1)
        return {
            "alone": alone,
            "added": added,
            "reweighted": added.only(BASELINE, language_exponent=exponent),
            "parity": added.only("parity-bpe"),
        }

    def taxes(self, exponent: float, reference: str) -> pd.DataFrame:
        tables = [
            training.table(reference).assign(training=TRAININGS[name])
            for name, training in self.trainings(exponent).items()
        ]
        return pd.concat(tables, ignore_index=True)

    def prices(self, exponent: float, reference: str) -> pd.DataFrame:
        """For each training: how even the languages come out, and what the corpus pays for it."""
        rows = []
        for name, training in self.trainings(exponent).items():
            taxes = training.table(reference)
            own = training.study.fertility_on(self.study.evaluated).iloc[0]
            rows.append(
                {
                    "tokenizer": own["tokenizer"],
                    "training": TRAININGS[name],
                    "gini": taxes["gini"].iloc[0],
                    "tax_max": taxes["tax"].max(),
                    "sentence_tokens": taxes["tokens"].sum() / taxes["pairs"].sum(),
                    "corpus_fertility": own["fertility"],
                }
            )
        return pd.DataFrame(rows)
