"""The same sentences in several languages."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
import regex

from tokenizers_impl import InputError
from tokenizers_impl.progress import Progress, silent
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.holdout import seeded_hashes
from tokenprism.corpus.languages import language_name, main_scripts
from tokenprism.corpus.overlap import overlaps
from tokenprism.corpus.table import is_blank, match_name, name_key
from tokenprism.wording import counted, listed

Row = tuple[str, ...]

_ENGLISH = regex.compile(r"(?i)(.*\P{L})?(en|eng|english)(\P{L}|$)")
_ROWS_FOR_SCRIPT = 500


@dataclass(frozen=True)
class ParallelText:
    name: str
    languages: tuple[str, ...]
    rows: list[Row]
    """One text for each language; a missing translation is empty."""
    notes: tuple[str, ...] = ()
    corpus: Corpus = field(init=False)
    """Every text, row after row, grouped by language. Missing ones stay, as empty texts."""

    def __post_init__(self) -> None:
        groups = list(self.languages) * len(self.rows)
        corpus = Corpus(self.name, list(chain(*self.rows)), groups, self.notes)
        object.__setattr__(self, "corpus", corpus)

    @classmethod
    def of(cls, name: str, columns: dict[str, list[str]], notes: Sequence[str]) -> "ParallelText":
        """Rows come in the order of their hashes, so that no figure depends on the file's."""
        if len(set(map(len, columns.values()))) > 1:
            raise InputError(f"The languages of {name} differ in their number of lines.")
        cleaned = [["" if is_blank(cell) else cell for cell in cells] for cells in columns.values()]
        for language, cells in zip(columns, cleaned, strict=True):
            if not any(cells):
                raise InputError(f"There is no text for “{language}”.")
        rows = [row for row in zip(*cleaned, strict=True) if any(row)]
        hashes = np.sort(seeded_hashes(list(chain(*rows))).reshape(len(rows), -1))
        rows = [rows[number] for number in np.lexsort(hashes.T[::-1]).tolist()]
        if missing := sum(row.count("") for row in rows):
            notes = [
                *notes,
                f"{counted(missing, 'translation')} missing; those pairs are left out.",
            ]
        return cls(name, tuple(columns), rows, tuple(notes))

    @cached_property
    def described(self) -> pd.DataFrame:
        """For each language, its `language_name`, its `script`, and a `label` that has both."""
        columns = [texts[:_ROWS_FOR_SCRIPT] for texts in self.columns.values()]
        table = pd.DataFrame({"language": self.languages})
        table["language_name"] = table["language"].map(language_name)
        table["script"] = [", ".join(main_scripts(texts)) for texts in columns]
        labels = (table["language_name"] + " · " + table["script"]).str.removesuffix(" · ")
        is_twin = labels.duplicated(keep=False)
        return table.assign(label=labels.mask(is_twin, labels + " (" + table["language"] + ")"))

    @cached_property
    def labels(self) -> dict[str, str]:
        return dict(zip(self.languages, self.described["label"], strict=True))

    def find(self, wanted: str) -> str:
        return find_language(wanted, self.languages)

    def likely_reference(self) -> str:
        """English if it is there, else the first language."""
        english = sorted(filter(_ENGLISH.match, self.languages), key=len)
        return next(iter(english), self.languages[0])

    def halves(self) -> tuple["ParallelText", "ParallelText"]:
        """A training half, and an evaluated half with which it shares no sentence."""
        evaluated = replace(self, rows=self.rows[::2])
        return replace(self, rows=self.rows[1::2]).apart_from(evaluated.corpus), evaluated

    def apart_from(self, corpus: Corpus, progress: Progress = silent) -> "ParallelText":
        """Without the rows of which any text overlaps `corpus`."""
        tainted = {n // len(self.languages) for n in overlaps(self.corpus, corpus, progress)[0]}
        kept = [row for number, row in enumerate(self.rows) if number not in tainted]
        return replace(self, rows=kept) if tainted else self

    @property
    def columns(self) -> dict[str, list[str]]:
        return {name: [row[at] for row in self.rows] for at, name in enumerate(self.languages)}


def find_language(wanted: str, languages: Sequence[str]) -> str:
    """By its own spelling; else by name or another code, if only one language has that."""
    if found := match_name(wanted, languages):
        return found
    name = name_key(language_name(wanted))
    named = [language for language in languages if name_key(language_name(language)) == name]
    if len(named) != 1:
        raise InputError(f"There is no language “{wanted}” among {listed(named or languages)}.")
    return named[0]
