"""The sentences of the Explain screens."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from tokenizers_impl.model import UNK
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenprism.catalogue import label_of
from tokenprism.corpus.languages import language_name
from tokenprism.metrics.agreement import Stretch
from tokenprism.metrics.derivation import Match
from tokenprism.metrics.history import history_of, merged_model
from tokenprism.wording import counted, isolate, listed, percent, quoted

_NEIGHBOURS_NAMED = 3


def playground(summary: pd.DataFrame, stretches: Sequence[Stretch]) -> str:
    if not summary["tokens"].any():
        return "Type some text to see its tokens."

    def described(at: int) -> str:
        row = summary.iloc[at]
        unknown = f", {row['unknown']:,} of them unknown" * bool(row["unknown"])
        return f"{counted(row['tokens'], 'token')} with {label_of(row['tokenizer'])}{unknown}"

    fewest, most = int(summary["tokens"].argmin()), int(summary["tokens"].argmax())
    if fewest == most:
        return f"This text takes {described(fewest)}."
    disputed = sum(each.is_disputed for each in stretches)
    where = f" They cut it differently in {counted(disputed, 'place')}." * bool(disputed)
    return f"This text takes from {described(fewest)}, to {described(most)}.{where}"


def pipeline(name: str, sentence: str, pieces: int, tokens: int) -> str:
    return (
        f"With {label_of(name)}, {counted(len(sentence), 'character')} in "
        f"{counted(len(sentence.encode()), 'byte')} become {counted(pieces, 'piece')} and then "
        f"{counted(tokens, 'token')}, each an id that picks a row of numbers."
    )


def one_sentence(scores: pd.DataFrame) -> str:
    whole, alone = scores.iloc[0], scores.iloc[1]
    finding = (
        f"The vocabulary would have {alone['vocab_size']:,} tokens, not {whole['vocab_size']:,}. "
        f"Held-out text would take {alone['fertility']:.2f} tokens per word, not "
        f"{whole['fertility']:.2f}"
    )
    unknown = f", and {percent(alone['oov_rate'])} of its words would be unknown, not "
    return finding + (unknown + percent(whole["oov_rate"])) * bool(alone["oov_rate"]) + "."


def merge(tokenizer: TrainedTokenizer, step: int, contest: pd.DataFrame) -> str:
    model, history = merged_model(tokenizer), history_of(tokenizer)
    made = model.first_merged + step - 1
    left, right, token = (quoted(model.vocabulary[n]) for n in (*model.merges[step - 1], made))
    where = (
        f" in {language_name(history.languages[step - 1])}, whose turn it is"
        if history.languages
        else ""
    )
    finding = (
        f"Merge {step:,} joins {left} and {right} into {token}. "
        f"The pair occurs {counted(contest['count'][0], 'time')}{where}"
    )
    if ties := int((contest["outcome"] == "tied").sum()):
        more = " or more" * (ties == history.contests.shape[1] - 1)
        finding += f", and ties with {ties}{more} other{'s' * (ties > 1)}; the older tokens win"
    return finding + "."


def pruning(rounds: pd.DataFrame, number: int) -> str:
    now = rounds.iloc[number]
    if not number:
        return f"All {now['vocab_size']:,} tokens that Unigram starts from fit, so none is pruned."
    lost = rounds["log_likelihood"][number - 1] - now["log_likelihood"]
    return (
        f"Round {number} prunes {counted(now['pruned'], 'token')} and leaves "
        f"{now['vocab_size']:,}. "
        f"The corpus's log likelihood {'falls' if lost > 0 else 'rises'} by {abs(lost):,.1f}."
    )


def matches(tokenizer: TrainedTokenizer, pieces: Sequence[Sequence[Match]]) -> Iterator[str]:
    for steps in pieces:
        for rest, misses, token in steps:
            if token == UNK:
                yield f"No beginning of {quoted(rest)} can be used, so the whole piece is [UNK]."
            elif misses:
                yield (
                    f"{quoted(rest)} is not in the vocabulary. Shortened by "
                    f"{counted(misses, 'character')}, it is: {quoted(tokenizer.vocabulary[token])}."
                )
            else:
                yield f"{quoted(rest)} is in the vocabulary."


def vocabulary(name: str, tokens: pd.DataFrame) -> str:
    counts = np.sort(tokens["training_count"].to_numpy())[::-1]
    half = int(np.searchsorted(np.cumsum(counts), counts.sum() / 2)) + 1
    unused = float((tokens["held_out_count"].to_numpy() == 0).mean())
    return (
        f"Of the {len(tokens):,} tokens of {label_of(name)}, just {half:,} "
        f"{'makes' if half == 1 else 'make'} up half of the training text, and {percent(unused)} "
        "never occur in the held-out text."
    )


def neighbours(near: pd.DataFrame) -> str:
    token, *others = (f"“{isolate(each)}”" for each in near["token"][: 1 + _NEIGHBOURS_NAMED])
    if not others:
        return f"No other token keeps the company that {token} does."
    return f"By the company that it keeps, {token} is most like {listed(others)}."
