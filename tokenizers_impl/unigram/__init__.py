"""The Unigram language model (Kudo 2018)."""

from tokenizers_impl.unigram.model import UnigramModel
from tokenizers_impl.unigram.trainer import sweep_unigram

__all__ = ["UnigramModel", "sweep_unigram"]
