"""What a month of text costs, and how much of it fits in a context window."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from tokenizers_impl import InputError
from tokenprism.metrics.evaluation import MAX_CHARS_LOST, Evaluation, ratio

EVERYTHING, TOTAL = "(all)", "(total)"
_KEPT = ("tokenizer", "group", "share", "documents", "document_tokens")
_MEANS = [
    "document_tokens",
    "document_words",
    "document_characters",
    "document_visible",
    "overflow",
]


def by_group(evaluation: Evaluation, window: int) -> pd.DataFrame:
    """A mean document of each group."""
    counts = evaluation.counts.assign(over=evaluation.counts["tokens"] > window)
    groups = pd.Series(evaluation.groups or EVERYTHING, index=counts.index, name="group")
    means = counts.groupby(groups).mean()
    return pd.DataFrame(
        {
            "documents": groups.value_counts(),
            "document_tokens": means["tokens"],
            "document_words": means["words"],
            "document_characters": means["characters"],
            "document_visible": means["visible"],
            "overflow": means["over"],
            "chars_lost": ratio(means["lost"], means["visible"]),
        }
    ).reset_index()


def by_translation(evaluation: Evaluation, taxes: pd.DataFrame, window: int) -> pd.DataFrame:
    """As if the text were translated: its tokens times each language's tax.

    Words and characters stay those of the text as it is.
    """
    (own,) = by_group(replace(evaluation, groups=None), window).to_dict("records")
    tokens = evaluation.counts["tokens"].to_numpy()
    return pd.DataFrame(
        own
        | {
            "group": taxes["language"],
            "document_tokens": own["document_tokens"] * taxes["tax"],
            "overflow": [(tokens * tax > window).mean() for tax in taxes["tax"]],
            "chars_lost": np.maximum(taxes["chars_lost"], own["chars_lost"]),
        }
    )


def mixed(
    groups: pd.DataFrame, shares: Mapping[str, float], is_translated: bool = False
) -> pd.DataFrame:
    """For each tokenizer, a row for each group with a share, and one for their total.

    With `is_translated`, every group is an estimate from the same documents.
    """
    table = groups[groups["group"].map(shares).fillna(0) > 0]
    if table.empty:
        raise InputError("Give a share above 0 to at least one group that has held-out text.")
    weights = table["group"].map(shares)
    table = table.assign(
        share=weights / weights.groupby(table["tokenizer"]).transform("sum"),
        withheld=(table["chars_lost"] > MAX_CHARS_LOST) | table["document_tokens"].isna(),
    )
    means = table[_MEANS].assign(lost=table["chars_lost"] * table["document_visible"])
    totals = (
        means.mul(table["share"], axis=0).groupby(table["tokenizer"], sort=False).sum(skipna=False)
    )
    aggregations = {"documents": "max" if is_translated else "sum", "withheld": "any"}
    totals = totals.join(table.groupby("tokenizer").agg(aggregations))
    totals["chars_lost"] = ratio(totals.pop("lost"), totals["document_visible"])
    return pd.concat(
        [totals.reset_index().assign(group=TOTAL, share=1.0), table], ignore_index=True
    )


def priced(mix: pd.DataFrame, volume: float, price: float, window: int) -> pd.DataFrame:
    """`volume` is in documents, and `price` is for a million tokens."""
    trusted = np.where(mix["withheld"], np.nan, 1)
    tokens = trusted * mix["document_tokens"].to_numpy()
    documents, fitting = volume * mix["share"].to_numpy(), ratio(window, tokens)
    return pd.DataFrame(
        {
            **{name: mix[name] for name in _KEPT},
            "monthly_documents": documents,
            "monthly_tokens": documents * tokens,
            "cost": documents * tokens / 1e6 * price,
            "overflow": trusted * mix["overflow"],
            "window_words": fitting * mix["document_words"],
            "window_characters": fitting * mix["document_characters"],
            "window_documents": fitting,
            "chars_lost": mix["chars_lost"],
        }
    )
