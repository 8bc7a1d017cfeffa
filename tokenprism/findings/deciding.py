"""The sentences of the Decide screens."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from tokenprism.catalogue import label_of
from tokenprism.findings import format_too_few_documents
from tokenprism.metrics.intervals import MIN_DOCUMENTS_TO_RANK
from tokenprism.metrics.sizing import MAX_GAIN_FROM_MORE_TEXT, MAX_OOV, Advice
from tokenprism.wording import counted, percent

_PERCENT_TOLERANCE = 0.05


def size(name: str, advice: Advice | None, costs: pd.DataFrame) -> str:
    label = label_of(name)
    if advice is None:
        return (
            f"{label} comes with {costs['vocab_size'].iloc[0]:,} tokens. Choose a tokenizer to "
            "train, to be given a size."
        )
    if advice.size is None:
        return f"At none of these sizes does {label} spell {1 - MAX_OOV:.0%} of the words."
    point = costs[costs["vocab_size"] == advice.size].iloc[0]
    finding = (
        f"For {label}, take {advice.size:,} tokens: {point['fertility']:.2f} tokens per word, "
        f"for {point['embedding_parameters']:.1f} million embedding parameters."
    )
    if advice.feasible is None:
        return f"{finding} That is the smallest size that spells the text; none is feasible."
    low, high = advice.feasible
    return (
        f"{finding} The feasible range is {low:,} to {high:,}."
        if low < high
        else f"{finding} No other size is feasible."
    )


def size_warnings(advice: Advice | None, largest: int) -> list[str]:
    if advice is None or advice.wanted is None:
        return []
    if advice.lacks_text:
        decimals = 1 if round(advice.gain, 3) > MAX_GAIN_FROM_MORE_TEXT else 3
        return [
            f"The corpus is too small to support {advice.wanted:,} tokens, which compute alone "
            f"would choose. At {advice.limiting_size:,} tokens, the second half of the training "
            f"text still saved {advice.gain:.{decimals}%} of the tokens. That is over the limit of "
            f"{MAX_GAIN_FROM_MORE_TEXT:.0%}, which rules out that size and all larger ones."
        ]
    return ["That is the largest size tried. A larger one may do better."] * (
        advice.size == largest
    )


def cost(totals: pd.DataFrame, volume: int, price: float, document_count: int) -> str:
    ranked = totals.dropna(subset="monthly_tokens").sort_values("monthly_tokens", kind="stable")
    if ranked.empty:
        return (
            "No cost can be given: every tokenizer loses over 10% of the characters in some group."
        )

    def described(row: "pd.Series[Any]") -> str:
        unknown = f" (which loses {percent(row['chars_lost'])} of the characters)"
        return f"{row['cost']:,.2f} with {label_of(row['tokenizer'])}" + unknown * bool(
            row["chars_lost"] >= 0.001
        )

    opening = (
        f"At a price of {price:,g} per million tokens, {counted(volume, 'document')} a month cost"
    )
    if len(ranked) == 1:
        return f"{opening} {described(ranked.iloc[0])}."
    if document_count < MIN_DOCUMENTS_TO_RANK:
        return (
            f"{opening} from {ranked['cost'].iloc[0]:,.2f} to {ranked['cost'].iloc[-1]:,.2f}. "
            f"{format_too_few_documents(document_count)}"
        )
    return f"{opening} from {described(ranked.iloc[0])} to {described(ranked.iloc[-1])}."


def format_rescaling_note(percentages: Mapping[str, float]) -> list[str]:
    total = sum(percentages.values())
    if abs(total - 100) < _PERCENT_TOLERANCE:
        return []
    return [f"The shares add up to {total:.4g}%, so each is rescaled to make a total of 100%."]


def remedies(savings: pd.DataFrame, prices: pd.DataFrame, document_count: int) -> str:
    best, before, after = (
        savings.iloc[int(savings["saving"].argmax())],
        prices.iloc[0],
        prices.iloc[-1],
    )
    finding = "Tokens that span words save nothing on this text."
    if best["saving"] > 0 and document_count < MIN_DOCUMENTS_TO_RANK:
        finding = f"Tokens that span words save up to {percent(best['saving'])} of the tokens."
    elif best["saving"] > 0:
        finding = f"{label_of(best['tokenizer'])} saves {percent(best['saving'])} of the tokens."
    return (
        f"{finding} With parallel text and parity-aware merges, the highest tax goes from "
        f"{before['tax_max']:.2f} to {after['tax_max']:.2f}, and the corpus from "
        f"{before['corpus_fertility']:.2f} to {after['corpus_fertility']:.2f} tokens per word."
    )


def cause(name: str, causes: pd.DataFrame, language: str, reference: str) -> str:
    """`causes` is indexed by language."""
    own, base = (causes.to_dict("index")[each] for each in (language, reference))
    subject, other = f"With {label_of(name)}, {own['language_name']}", base["language_name"]
    if pd.isna(own["tax"]):
        return (
            f"{subject} has no tax to explain: over 10% of its characters, or those of {other}, "
            "are unknown."
        )
    if own["tax"] <= 1:
        return f"{subject} needs no more tokens than {other}."
    in_script = own["script_tokens"]
    scarce = f"{counted(in_script, 'token') if in_script else 'no token'} in its script"
    reasons = {
        "cuts_forced": (
            "the pre-tokenizer cuts it into more pieces, and no vocabulary can join those"
        ),
        "cuts_in_pieces": (
            f"too little of the vocabulary fits it, with {scarce}"
            if own["script"] != base["script"]
            else (
                f"the vocabulary was spent on other words: it shares its script with {other}, but "
                "its pieces are cut up"
            )
        ),
        "cuts_in_characters": (
            f"its characters take {own['bytes_per_character']:.1f} bytes each and fall apart into "
            f"them, with {scarce}"
        ),
    }
    excess = {kind: own[kind] - base[kind] for kind in reasons}
    main = max(excess, key=excess.__getitem__)
    return (
        f"{subject} needs {own['tax']:.2f} times the tokens of {other}, mainly because "
        f"{reasons[main]}. That adds {excess[main]:.2f} to its tax."
    )
