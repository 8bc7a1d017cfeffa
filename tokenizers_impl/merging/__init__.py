"""The merge engine that WordPiece and every kind of BPE share."""

from tokenizers_impl.merging.apply import NO_MERGES, Merges, MergeTable
from tokenizers_impl.merging.history import MergeHistory
from tokenizers_impl.merging.learn import Learnt, learn_merges
from tokenizers_impl.merging.ranking import Score

__all__ = ["NO_MERGES", "Learnt", "MergeHistory", "MergeTable", "Merges", "Score", "learn_merges"]
