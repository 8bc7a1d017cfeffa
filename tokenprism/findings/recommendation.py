"""Which tokenizer to take, and why."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from tokenizers_impl import Tokenizer
from tokenprism.catalogue import label_of
from tokenprism.findings import format_subject, format_too_few_documents
from tokenprism.metrics.evaluation import MAX_CHARS_LOST
from tokenprism.metrics.intervals import MIN_DOCUMENTS_TO_RANK
from tokenprism.wording import listed, percent

TOLERATED_OOV = 0.001

Row = dict[Any, Any]


class Recommendation(NamedTuple):
    tokenizer: str | None
    """None if the evidence does not single one out."""
    verdict: str
    reasons: list[str]


def recommend(
    scores: pd.DataFrame,
    tokenizers: Mapping[str, Tokenizer],
    document_count: int,
    allow_loss: bool = False,
) -> Recommendation:
    """Recommend the tokenizer with the fewest tokens among those that are lossless on any text.

    `document_count` is the number of distinct held-out documents. With `allow_loss`, any tokenizer
    that covers the held-out words is a candidate.
    """
    rows = [
        row | {"changes": tokenizer.changes, "has_full_coverage": tokenizer.has_full_coverage}
        for row in scores.to_dict("records")
        for tokenizer in [tokenizers[row["tokenizer"]]]
    ]
    lossless = list(filter(_is_lossless, rows))
    is_rankable = document_count >= MIN_DOCUMENTS_TO_RANK
    evidence = [] if is_rankable else [format_too_few_documents(document_count)]
    if lossless and not allow_loss:
        excluded = _describe_exclusions([row for row in rows if not _is_lossless(row)])
        recommendation = _recommend_lossless(lossless, is_rankable)
        return recommendation._replace(reasons=[*evidence, *recommendation.reasons, *excluded])

    candidates = _select_least_loss(rows, allow_loss)
    best, reasons = candidates[0], evidence
    if is_rankable and best["chars_lost"] <= MAX_CHARS_LOST:
        best, reasons = _rank_by_token_count(candidates)
    label, suggestion = label_of(best["tokenizer"]), _suggest_byte_level(rows)
    if best["chars_lost"] > MAX_CHARS_LOST:
        verdict = (
            f"None of these is usable: the best, {label}, loses {percent(best['chars_lost'])} of "
            f"the characters. {suggestion}"
        )
        return Recommendation(None, verdict, reasons)
    if _is_lossless(best):
        verdict = f"For text like this, take {label}, which is lossless on any text."
    elif allow_loss:
        verdict = f"For text like this, take {label}, if you accept that it {_describe_loss(best)}."
    else:
        verdict = (
            f"No selected tokenizer is lossless on any text. The best is {label}, which "
            f"{_describe_loss(best)}. {suggestion}"
        )
    return Recommendation(best["tokenizer"], verdict, reasons)


def _is_lossless(row: Row) -> bool:
    return bool(row["has_full_coverage"] and not row["changes"])


def _recommend_lossless(rows: Sequence[Row], is_rankable: bool) -> Recommendation:
    if len(rows) > 1 and not is_rankable:
        verdict = f"Take any of {_format_labels(rows)}: each is lossless on any text."
        return Recommendation(None, verdict, [])
    best, reasons = _rank_by_token_count(rows) if is_rankable else (rows[0], [])
    if len(rows) == 1:
        reason = "it is the only selected tokenizer that is lossless on any text"
    else:
        reason = f"none of the {len(rows)} that are lossless on any text needs clearly fewer tokens"
    verdict = f"For text like this, take {label_of(best['tokenizer'])}: {reason}."
    return Recommendation(best["tokenizer"], verdict, reasons)


def _select_least_loss(rows: Sequence[Row], allow_loss: bool) -> list[Row]:
    """Return the candidates when some loss is accepted or unavoidable, the least loss first."""
    rows = sorted(rows, key=lambda row: (row["chars_lost"], not _is_lossless(row), row["lossy"]))
    usable = [row for row in rows if row["chars_lost"] <= MAX_CHARS_LOST] or rows[:1]
    if not allow_loss:
        usable = [row for row in usable if not row["lossy"]] or usable
    tolerated = max(TOLERATED_OOV, min(row["oov_rate"] for row in usable))
    return [row for row in usable if row["oov_rate"] <= tolerated]


def _rank_by_token_count(candidates: Sequence[Row]) -> tuple[Row, list[str]]:
    """Return the candidate with the fewest tokens, and the reasons. Ties go to the least loss."""
    rows = sorted(candidates, key=lambda row: row["tokens"])
    tied = [rows[0], *(row for row in rows if row["tokenizer"] in rows[0]["fertility_level"])]
    best = min(
        tied,
        key=lambda row: (not _is_lossless(row), row["lossy"], row["vocab_size"], row["oov_rate"]),
    )
    reasons = [f"It needs {best['fertility']:.3f} tokens per word."]
    if others := [row for row in tied if row is not best]:
        reasons.append(
            f"That is statistically tied with {_format_labels(others)}. A tie goes to the smaller "
            "loss, then to the smaller vocabulary."
        )
    if longer := [row for row in rows if row not in tied and row["tokens"] > best["tokens"]]:
        excess = percent(longer[0]["tokens"] / best["tokens"] - 1)
        reasons.append(f"The next, {_format_labels(longer[:1])}, needs {excess} more tokens.")
    return best, reasons


def _describe_loss(row: Row) -> str:
    losses = [f"changes {listed(row['changes'])}"] if row["changes"] else []
    if row["chars_lost"] > 0:
        losses.append(f"loses {percent(row['chars_lost'])} of the held-out characters")
    elif not row["has_full_coverage"]:
        losses.append("loses any character that is not in its vocabulary")
    return ", and ".join(losses)


def _describe_exclusions(rows: Sequence[Row]) -> list[str]:
    clauses = []
    if lossy := [row["tokenizer"] for row in rows if row["changes"]]:
        clauses.append(f"{format_subject(lossy, 'change')} the text")
    if incomplete := [row["tokenizer"] for row in rows if not row["changes"]]:
        clauses.append(f"{format_subject(incomplete, 'lose')} out-of-vocabulary characters")
    return [f"Excluded: {'; '.join(clauses)}."] if clauses else []


def _suggest_byte_level(rows: Sequence[Row]) -> str:
    if any(row["tokenizer"] == "byte-bpe" for row in rows):
        return "Switch lower-casing off, and Byte-level BPE loses nothing."
    return "Add Byte-level BPE, which loses nothing."


def _format_labels(rows: Sequence[Row]) -> str:
    return listed(label_of(row["tokenizer"]) for row in rows)
