"""What a vocabulary holds, and how much of it is used."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from tokenizers_impl import Tokenizer
from tokenizers_impl.arrays import Array, Ids, Ints, Ragged, tally
from tokenizers_impl.jit import kernel
from tokenprism.corpus.languages import NO_SCRIPT, script_of
from tokenprism.metrics.evaluation import ratio
from tokenprism.metrics.fertility import WordForms
from tokenprism.wording import printable, shortened, visible

SYMBOLS, FRAGMENTS, SPECIAL = "Symbols", "Bytes", "Special"
ORDERS = {
    "frequent": ("Most frequent", "training_count", False),
    "rare": ("Least frequent", "training_count", True),
    "long": ("Longest", "length", False),
    "id": ("By id", "id", True),
}

_CONTEXT = 6
_CURVE_POINTS = 60
_NONE = -1


def token_table(tokenizer: Tokenizer, training: Ints, held_out: Ints) -> pd.DataFrame:
    """A row for each id, with its counts in the two texts."""
    texts = [spelling.decode(errors="ignore") for spelling in tokenizer.spellings]
    table = pd.DataFrame(
        {
            "id": np.arange(len(texts)),
            "token": tokenizer.vocabulary,
            "script": scripts(tokenizer),
            "length": list(map(len, texts)),
            "training_count": training,
            "held_out_count": held_out,
        }
    )
    return table[table["token"] != ""]


def scripts(tokenizer: Tokenizer) -> list[str]:
    """Each token's: that of its first letter."""

    def script(spelling: bytes) -> str:
        text = spelling.decode(errors="ignore")
        found = next((name for name in map(script_of, text) if name != NO_SCRIPT), None)
        return found or (SYMBOLS if text.encode() == spelling else FRAGMENTS)

    found = list(map(script, tokenizer.spellings))
    for token in tokenizer.special_ids:
        found[token] = SPECIAL
    return found


def search(table: pd.DataFrame, text: str, order: str, unused_only: bool) -> pd.DataFrame:
    """Rows of `token_table`. In `text`, ␣ stands for a space, and case does not matter."""
    if text:
        table = table[table["token"].str.contains(text.replace("␣", " "), case=False, regex=False)]
    if unused_only:
        table = table[table["held_out_count"] == 0]
    _, column, ascending = ORDERS[order]
    return table.sort_values(column, ascending=ascending, kind="stable")


def first_contexts(ids: Ragged, vocab_size: int) -> Ids:
    """For each id, its first occurrence in the middle of its neighbours, padded with -1."""
    contexts = np.full((vocab_size, 2 * _CONTEXT + 1), _NONE, np.int32)
    _note_contexts(ids.values, ids.offsets, contexts)
    return contexts


@kernel
def _note_contexts(ids: Array, offsets: Ints, contexts: Ids) -> None:
    for row in range(len(offsets) - 1):
        for here in range(offsets[row], offsets[row + 1]):
            if contexts[ids[here], _CONTEXT] == _NONE:
                start, end = (
                    max(here - _CONTEXT, offsets[row]),
                    min(here + _CONTEXT + 1, offsets[row + 1]),
                )
                for near in range(start, end):
                    contexts[ids[here], near - here + _CONTEXT] = ids[near]


def with_examples(rows: pd.DataFrame, tokenizer: Tokenizer, contexts: Ids) -> pd.DataFrame:
    def example(context: list[int]) -> str:
        if context[_CONTEXT] == _NONE:
            return ""
        before, through, whole = (
            tokenizer.decode(token for token in context[:end] if token != _NONE)
            for end in (_CONTEXT, _CONTEXT + 1, None)
        )
        start = _common_length(before, whole)
        end = max(_common_length(through, whole), start + 1)
        marked = f"{whole[:start][-60:]}⟦{whole[start:end]}⟧{whole[end:]}"
        return printable(shortened(marked.strip("\ufffd")))

    examples = list(map(example, contexts[rows["id"]].tolist()))
    return rows.assign(token=[shortened(visible(t)) for t in rows["token"]], example=examples)


def _common_length(start: str, whole: str) -> int:
    """`start` may end in a broken character that `whole` completes."""
    return len(start) if whole.startswith(start) else len(start.rstrip("\ufffd"))


def rank_frequency(counts: Ints) -> pd.DataFrame:
    ranked = np.sort(counts[counts > 0])[::-1]
    ranks = _spread_out(len(ranked))
    return pd.DataFrame({"rank": ranks, "count": ranked[ranks - 1]})


def coverage(tokenizer: Tokenizer, counts: Ints, words: WordForms) -> pd.DataFrame:
    """The share of running words whose tokens are all known and among the k most frequent."""
    size = len(counts)
    ranks = np.argsort(np.argsort(-counts, kind="stable")) + 1
    if tokenizer.unknown_id is not None:
        ranks -= ranks > ranks[tokenizer.unknown_id]
        ranks[tokenizer.unknown_id] = size + 1
    ids = words.ids(tokenizer)
    needed = np.full(len(ids), size + 1)
    spelt = ids.lengths > 0
    needed[spelt] = np.maximum.reduceat(ranks[ids.values], ids.offsets[:-1][spelt])
    covered = np.cumsum(tally(needed, words.table["count"].to_numpy(), size + 2))
    kept = _spread_out(size)
    return pd.DataFrame({"kept": kept, "coverage": ratio(covered[kept], covered[-1])})


def by_script(table: pd.DataFrame) -> pd.DataFrame:
    counts = table["script"].value_counts().rename("tokens").reset_index()
    return counts.assign(vocabulary_share=counts["tokens"] / len(table))


def unused(table: pd.DataFrame) -> pd.DataFrame:
    count = int((table["held_out_count"] == 0).sum())
    return pd.DataFrame(
        [{"vocab_size": len(table), "unused": count, "unused_share": count / len(table)}]
    )


def overlap(tokenizers: Mapping[str, Tokenizer]) -> pd.DataFrame:
    """Of each one's tokens, the share that each other has too, spaces and marks like ## aside."""
    sets = {name: _bare_tokens(tokenizer) for name, tokenizer in tokenizers.items()}
    rows = [
        (column, row, len(own & others), len(own & others) / max(len(own), 1))
        for row, own in sets.items()
        for column, others in sets.items()
    ]
    return pd.DataFrame(rows, columns=["tokenizer", "tokens_of", "shared", "shared_share"])


def _bare_tokens(tokenizer: Tokenizer) -> set[bytes]:
    special = set(tokenizer.special_ids)
    spellings: Iterable[tuple[int, bytes]] = enumerate(tokenizer.spellings)
    return {spelling.strip() for token, spelling in spellings if token not in special} - {b""}


def _spread_out(highest: int) -> Ints:
    """Numbers from 1 to `highest`, evenly spaced on a log scale."""
    points: Sequence[float] = np.geomspace(1, highest, _CURVE_POINTS).tolist() if highest else []
    return np.unique(np.round(points)).astype(np.int64)
