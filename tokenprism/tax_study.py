"""What the token tax is trained on and measured on."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from tokenizers_impl import InputError
from tokenprism.bench import Bench
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.overlap import without_overlap
from tokenprism.corpus.parallel import ParallelText
from tokenprism.metrics.causes import CAUSES, causes
from tokenprism.metrics.tax import token_tax
from tokenprism.study import Study, Supplement
from tokenprism.wording import counted

MIX_SHARE = 0.25
"""A small training half is repeated until it is about this share of the mix, in characters."""


@dataclass(frozen=True)
class TaxStudy:
    """No evaluated sentence, and no translation of one, is in the training text."""

    study: Study
    evaluated: ParallelText
    left_out: int = 0
    """Documents of the corpus that were kept out of training for that reason."""

    @classmethod
    def untrained(cls, bench: Bench) -> "TaxStudy":
        """For pretrained tokenizers alone."""
        parallel = bench.parallel
        return cls(Study(parallel.corpus, parallel.corpus, bench), parallel)

    @classmethod
    def as_trained(cls, study: Study) -> "TaxStudy":
        """The study's own tokenizers, on the sentences that they have not seen."""
        unseen = study.unseen_parallel()
        if not unseen.rows:
            raise InputError("Every sentence of the parallel text is in the training text.")
        return cls(replace(study, evaluated=unseen.corpus), unseen)

    @classmethod
    def trained_on(cls, corpus: Corpus, evaluated: ParallelText, bench: Bench) -> "TaxStudy":
        texts = evaluated.corpus
        training = bench.workspace.run(
            ("without overlap", corpus.digest, texts.digest),
            "Keeping the evaluated sentences out of training",
            lambda progress: without_overlap(corpus, texts, progress),
        )
        if not training.documents:
            raise InputError(
                f"Every document of {corpus.name} is among the sentences that the tax is "
                "measured on, so nothing is left to train on. Train on other text."
            )
        study = Study(training, texts, bench)
        return cls(study, evaluated, len(corpus) - len(training))

    @classmethod
    def trained_on_half(cls, bench: Bench) -> "TaxStudy":
        training, evaluated = bench.halves()
        if not training.rows:
            raise InputError(
                "The parallel text has too few different sentences to train on one half and "
                "measure on the other. Give other text to train on."
            )
        study = Study(training.corpus, evaluated.corpus, bench)
        return cls(study, evaluated)

    @classmethod
    def both_trainings(cls, study: Study, mixed: bool) -> tuple["TaxStudy", "TaxStudy | None"]:
        """On the study's training text, alone and in a mix: the one asked for, and the other."""
        if not study.settings.algorithms:
            return cls.untrained(study.bench), None
        half, evaluated = study.bench.halves()
        alone = cls.trained_on(study.training, evaluated, study.bench)
        if mixed:
            return alone.mixed_with(half), alone
        return alone, alone.mixed_with(half) if half.rows else None

    def mixed_with(self, training_half: ParallelText, weight: int | None = None) -> "TaxStudy":
        extra = training_half.corpus
        if not extra.documents:
            raise InputError("The parallel text has too few different sentences to mix any in.")
        times = MIX_SHARE / (1 - MIX_SHARE) * self.study.training.characters / extra.characters
        weight = weight or max(1, round(times))
        return replace(self, study=replace(self.study, supplement=Supplement(extra, weight)))

    def only(self, name: str, **changes: Any) -> "TaxStudy":
        return replace(self, study=self.study.only(name, **changes))

    def describe(self) -> str:
        note = f"Measured on {counted(len(self.evaluated.rows), 'aligned sentence')}"
        note += ", none trained on here." if self.study.settings.algorithms else "."
        if self.study.supplement:
            times = counted(self.study.supplement.weight, "time")
            note += f" In training, the other half is counted {times}."
        if self.left_out:
            documents = counted(self.left_out, "document")
            note += f" {documents} of the corpus held one, and stayed out of training."
        return note

    def table(self, reference: str) -> pd.DataFrame:
        text, base = self.evaluated, self.evaluated.find(reference)

        def named() -> pd.DataFrame:
            taxes = self.study.table(token_tax, text.languages, base)
            return taxes.merge(text.described.drop(columns="label"), how="left")

        return self.study.together(("taxes", base), named)

    def causes(self, name: str, reference: str) -> pd.DataFrame:
        """Why each language costs what it does, the dearest first."""

        def table() -> pd.DataFrame:
            found = causes(self.study.tokenizer(name), self.evaluated, reference)
            is_measured = self.only(name).table(reference)["tax"].notna()
            found["tax"] = found[list(CAUSES)].sum(axis=1).where(is_measured)
            return found.sort_values("tax", ascending=False, kind="stable")

        return self.study.measure(name, ("causes", reference), table)
