"""A training's steps as tables. They all come from the record that the trainer kept."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tokenizers_impl.documents import PieceCounts
from tokenizers_impl.merged import MergedModel
from tokenizers_impl.merging import MergeHistory
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenizers_impl.unigram import UnigramModel
from tokenprism.wording import isolate, visible

_CURVE_POINTS = 200


def merged_model(tokenizer: TrainedTokenizer) -> MergedModel:
    assert isinstance(tokenizer.model, MergedModel)
    return tokenizer.model


def history_of(tokenizer: TrainedTokenizer) -> MergeHistory:
    history = merged_model(tokenizer).history
    assert history is not None
    return history


def after(tokenizer: TrainedTokenizer, steps: int) -> TrainedTokenizer:
    return replace(tokenizer, model=merged_model(tokenizer).after(steps))


def contest(tokenizer: TrainedTokenizer, step: int) -> pd.DataFrame:
    """The pair that won this merge, counted from 1, and then its rivals."""
    rows = history_of(tokenizer).contests[step - 1]
    rows = rows[rows["count"] > 0]
    is_tied = rows["score"] == rows["score"][0]
    return pd.DataFrame(
        {
            "pair": [_pair(tokenizer, *pair) for pair in rows[["left", "right"]].tolist()],
            **{name: rows[name] for name in ("count", "left_count", "right_count")},
            "pair_score": rows["score"],
            "outcome": ["merged", *np.where(is_tied[1:], "tied", "behind")],
        }
    )


def merges(tokenizer: TrainedTokenizer, first: int, count: int) -> "pd.Series[str]":
    """So many merges from this one on, each with its count, by step."""
    winners = history_of(tokenizer).contests[first - 1 :][:count, 0][["left", "right", "count"]]
    described = [f"{_pair(tokenizer, left, right)}  ({n:,})" for left, right, n in winners.tolist()]
    return pd.Series(described, first + np.arange(len(described)), dtype=str)


def length_curve(tokenizer: TrainedTokenizer) -> pd.DataFrame:
    """The corpus's length by step. The points are closest at the start, where it falls fastest."""
    lengths = history_of(tokenizer).lengths
    steps = np.unique(np.linspace(0, 1, _CURVE_POINTS) ** 3 * (len(lengths) - 1) // 1).astype(int)
    return pd.DataFrame({"step": steps, "corpus_length": lengths[steps]})


def commonest_words(counts: PieceCounts, limit: int = 24) -> list[tuple[str, int]]:
    """Of the pieces with something to merge."""
    ranked = counts.most_frequent(10 * limit)
    return [(piece, count) for piece, count in ranked if len(piece.strip().encode()) > 1][:limit]


def rounds(model: UnigramModel) -> pd.DataFrame:
    sizes = np.array([each.vocab_size for each in model.rounds], np.int64)
    return pd.DataFrame(
        {
            "round": np.arange(len(sizes)),
            "vocab_size": sizes,
            "pruned": -np.diff(sizes, prepend=sizes[:1]),
            "log_likelihood": [each.log_likelihood for each in model.rounds],
        }
    )


def pruned(model: UnigramModel, number: int) -> pd.DataFrame:
    rows = [(visible(token), *figures) for token, *figures in model.rounds[number].pruned]
    return pd.DataFrame(rows, columns=["token", "expected_count", "loss"])


def _pair(tokenizer: TrainedTokenizer, left: int, right: int) -> str:
    return " + ".join(isolate(visible(tokenizer.vocabulary[each])) for each in (left, right))
