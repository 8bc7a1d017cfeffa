"""What the models that are a list of merges have in common."""

import copy
from typing import Self

from tokenizers_impl.arrays import Ragged
from tokenizers_impl.merging import MergeHistory, Merges, MergeTable
from tokenizers_impl.model import FIRST_ID, Model
from tokenizers_impl.strings import packed, unpacked


class MergedModel(Model):
    """Its vocabulary is an alphabet, and then a token for each merge."""

    def __init__(
        self,
        learnt: Ragged,
        merges: Merges,
        history: MergeHistory | None,
        dropped_characters: int = 0,
    ) -> None:
        super().__init__(learnt, dropped_characters)
        self.merges, self.history = merges, history
        self.first_merged = self.size - len(merges)
        self._table = MergeTable.of(merges, self.first_merged)

    def truncated(self, size: int) -> Self | None:
        return self._cut(size) if size >= self.first_merged else None

    def after(self, steps: int) -> Self:
        """The model that cuts text as the trainer had it after so many merges."""
        model = self._cut(self.first_merged + steps)
        model.vocabulary = self.vocabulary[: model.size]
        return model

    def _cut(self, size: int) -> Self:
        """Quick at any size: the tables are shared, and told to pass over later ids."""
        smaller = copy.copy(self)
        vars(smaller).pop("vocabulary", None)
        smaller.size, smaller.merges = min(size, self.size), self.merges[: size - self.first_merged]
        return smaller


def spelled(letters: Ragged, merges: Merges) -> Ragged:
    """The bytes of the letters, and then of what each merge makes."""
    rows = list(unpacked(letters))
    for left, right in (merges - FIRST_ID).tolist():
        rows.append(rows[left] + rows[right])
    return packed(rows)
