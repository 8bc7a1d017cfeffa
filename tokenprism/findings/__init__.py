"""Each screen's finding: plain text, computed from its table. Here, the Compare screens'."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from tokenizers_impl import ALGORITHMS, Tokenizer
from tokenprism.catalogue import label_of
from tokenprism.corpus.languages import language_name
from tokenprism.metrics.evaluation import MAX_CHARS_LOST
from tokenprism.metrics.intervals import MIN_DOCUMENTS_TO_RANK
from tokenprism.study import Study
from tokenprism.wording import counted, listed, percent

_NOTABLE = 0.001
_LIMIT = f"{MAX_CHARS_LOST:.0%}"


def oov(scores: pd.DataFrame) -> str:
    worst = scores.sort_values("oov_rate", ascending=False, kind="stable").iloc[0]
    if worst["oov_rate"] == 0:
        names = list(scores["tokenizer"])
        return (
            f"{format_subject(names, 'spell')} all {counted(worst['words'], 'word')} of this text."
        )
    finding = (
        f"{label_of(worst['tokenizer'])} cannot spell {_unknown(worst)} running "
        f"words and {percent(worst['oov_rate_distinct'])} of the distinct ones"
    )
    complete = list(scores["tokenizer"][scores["oov_rate"] == 0])
    return (
        f"{finding}; {format_subject(complete, 'spell')} them all." if complete else f"{finding}."
    )


def fertility(scores: pd.DataFrame, document_count: int) -> str:
    """`document_count` is the number of distinct held-out documents."""
    ranked = _ranked(scores)
    if ranked.empty:
        return _none_ranked(scores)

    def describe(row: Any) -> str:
        figure = f"{row['fertility']:.3f} with {label_of(row['tokenizer'])}"
        unknown = f" (which cannot spell {percent(row['oov_rate'])} of the words)"
        return figure + unknown * bool(row["oov_rate"] >= _NOTABLE)

    fewest, most = ranked.iloc[0], ranked.iloc[-1]
    if len(ranked) == 1:
        return f"Tokens per word come to {describe(fewest)}."
    if document_count < MIN_DOCUMENTS_TO_RANK:
        return (
            f"Tokens per word run from {fewest['fertility']:.3f} to {most['fertility']:.3f}. "
            f"{format_too_few_documents(document_count)}"
        )
    return f"Tokens per word run from {describe(fewest)} to {describe(most)}."


def tax(taxes: pd.DataFrame, reference: str, contrast: pd.DataFrame | None, mixed: bool) -> str:
    """`taxes` is one tokenizer's; `contrast` is the same tokenizer under the other training."""
    name = taxes["tokenizer"].iloc[0]
    others = taxes[taxes["language"] != reference]
    reference = language_name(reference)
    measured = others.dropna(subset="tax")
    if measured.empty:
        if not others["pairs"].any():
            return f"No measured sentence has both {reference} and another language."
        return (
            f"{label_of(name)} loses over {_LIMIT} of the characters, in {reference} or in every "
            "other language, so it has no tax to show."
        )
    top = measured.sort_values("tax", ascending=False, kind="stable").iloc[0]
    trainings = ["on the corpus alone", "on the mix"]
    finding = (
        f"With {label_of(name)}{f' trained {trainings[mixed]}' * (name in ALGORITHMS)}, "
        f"{top['language_name']} needs {top['tax']:.2f} times as many tokens as {reference}"
    )
    if withheld := len(others) - len(measured):
        finding += f", and {counted(withheld, 'language')} cannot be ranked"
    if contrast is not None:
        other = contrast["tax"][contrast["language"] == top["language"]].iloc[0]
        if pd.notna(other):
            finding += f"; trained {trainings[not mixed]}, it needs {other:.2f} times as many"
    return finding + "."


def digits(measures: pd.DataFrame) -> str:
    if not measures["numbers"].any():
        return "The held-out text has no numbers, so only the ones below can be shown."
    ranked = measures.sort_values("kept_whole", ascending=False, kind="stable")
    most, least = ranked.iloc[0], ranked.iloc[-1]
    opening = f"Of {counted(most['numbers'], 'held-out number')}, "
    share = f"{percent(most['kept_whole'])} in one token"
    if least["kept_whole"] == most["kept_whole"]:
        return f"{opening}every tokenizer here keeps {share}."
    best, worst = (
        format_subject(_level_with(ranked, row, "kept_whole"), "keep") for row in (most, least)
    )
    return f"{opening}{best} {share}, while {worst} {percent(least['kept_whole'])}."


def attention(leaks: pd.DataFrame) -> str:
    if not leaks["padding"].any():
        how = "was truncated to" if leaks["truncated"].any() else "has"
        return (
            f"Every sequence in this batch {how} the same length, so there is no padding to mask."
        )
    worst = leaks.sort_values("leak_unmasked", ascending=False, kind="stable").iloc[0]
    if worst["leak_unmasked"] == 0:
        return "No weight reaches padding here: the causal mask already hides what comes later."
    return (
        f"Without the mask, the real tokens of sequence {worst['sequence']} give "
        f"{percent(worst['leak_unmasked'])} of their attention to padding; with it, "
        f"{worst['leak_masked']:.0%}."
    )


def tokenizer_notes(study: Study) -> list[str]:
    return [
        *alphabet_note(study),
        *size_note(study),
        *format_parity_note(study),
        *lossy_note(study.tokenizers()),
    ]


def lossy_note(tokenizers: Mapping[str, Tokenizer]) -> list[str]:
    names_by_changes: dict[tuple[str, ...], list[str]] = {}
    for name, tokenizer in tokenizers.items():
        names_by_changes.setdefault(tokenizer.changes, []).append(name)
    clauses = [
        f"{format_subject(names, 'change')} {listed(changes)}"
        for changes, names in names_by_changes.items()
        if changes
    ]
    return [f"Lossy: {'; '.join(clauses)}."] if clauses else []


def format_too_few_documents(document_count: int) -> str:
    return (
        f"With {counted(document_count, 'distinct held-out document')}, nothing is ranked by its "
        f"token count; that takes at least {MIN_DOCUMENTS_TO_RANK}."
    )


def format_parity_note(study: Study) -> list[str]:
    name = "parity-bpe"
    if name not in study.settings.algorithms or study.trained(name).model.balanced_language_count:
        return []
    return [
        "Parity-aware BPE found only one language of the parallel text in its training text, so it "
        "is identical to Byte-level BPE."
    ]


def alphabet_note(study: Study) -> list[str]:
    counts = {name: study.tokenizer(name).dropped_characters for name in study.settings.algorithms}
    dropped = [f"{count:,} for {label_of(name)}" for name, count in counts.items() if count]
    if not dropped:
        return []
    return [
        f"The alphabet does not fit in {study.settings.vocab_size:,} tokens, so the rarest "
        f"characters are unknown: {listed(dropped)}."
    ]


def size_note(study: Study) -> list[str]:
    wanted = study.settings.vocab_size
    sizes = {name: study.tokenizer(name).vocab_size for name in study.settings.algorithms}
    short = [f"{label_of(name)} at {size:,}" for name, size in sizes.items() if size < wanted]
    if not short:
        return []
    return [f"Stopped short of {wanted:,} tokens, with nothing left to learn: {listed(short)}."]


def unranked_note(scores: pd.DataFrame) -> list[str]:
    names = list(scores["tokenizer"][scores["chars_lost"] > MAX_CHARS_LOST])
    if not names:
        return []
    return [f"Not ranked: {format_subject(names, 'lose')} over {_LIMIT} of the characters."]


def _unknown(row: Any) -> str:
    """'3.5% of the', or where that would round to nothing, '2 of the 66,003'."""
    if row["oov_rate"] >= _NOTABLE:
        return f"{percent(row['oov_rate'])} of the"
    return f"{row['oov_rate'] * row['words']:,.0f} of the {row['words']:,}"


def _ranked(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[scores["chars_lost"] <= MAX_CHARS_LOST].sort_values("tokens", kind="stable")


def _none_ranked(scores: pd.DataFrame) -> str:
    names = list(scores["tokenizer"])
    return (
        f"Nothing can be ranked: {format_subject(names, 'lose')} over {_LIMIT} of the characters."
    )


def _level_with(table: pd.DataFrame, row: Any, column: str) -> list[str]:
    return list(table["tokenizer"][table[column] == row[column]])


def format_subject(names: list[str], verb: str) -> str:
    """'BPE needs', or 'BPE and Unigram need'."""
    return f"{listed(map(label_of, names))} {verb}{'s' if len(names) == 1 else ''}"
