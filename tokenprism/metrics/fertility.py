"""How finely words are cut, and which ones."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tokenizers_impl import Documents, Tokenizer
from tokenizers_impl.arrays import Ragged, lengths_of
from tokenprism.metrics.evaluation import Evaluation, ratio
from tokenprism.metrics.profile import Profile
from tokenprism.wording import visible

LONGEST_SHOWN = 16
"""Longer words are counted with words of this length."""
FREQUENCY_BANDS = {0: "never", 1: "1", 2: "2–9", 10: "10–99", 100: "100–999", 1000: "1,000+"}
_SPELLED_CHARACTERS = 200
_QUANTILES = {"p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95, "longest": 1.0}


class WordForms(NamedTuple):
    """Each distinct word as it stands in the text: with its leading space, without, or both."""

    texts: Documents
    table: pd.DataFrame
    """For each form: word, length and count."""

    @classmethod
    def of(cls, evaluated: Profile) -> "WordForms":
        words = pd.DataFrame(
            {
                "word": pd.Series(list(evaluated.words), dtype=str),
                "length": lengths_of(evaluated.words),
            }
        )
        forms = pd.concat(
            words.assign(form=space + words["word"], count=evaluated.word_counts(among))
            for space, among in ((" ", evaluated.follows_space), ("", ~evaluated.follows_space))
        )
        forms = forms[forms["count"] > 0].reset_index(drop=True)
        return cls(Documents(forms["form"].tolist()), forms)

    def ids(self, tokenizer: Tokenizer) -> Ragged:
        # Some tokenizers put a space of their own before every text, also before a space.
        adds_space = tokenizer.normalize(" a").startswith("  ")
        return tokenizer.ids(self.table["word"] if adds_space else self.texts)

    def encoded_alone(self, tokenizer: Tokenizer) -> pd.DataFrame:
        return self.table.assign(tokens=self.ids(tokenizer).lengths)


def continued_words(words: pd.DataFrame) -> pd.DataFrame:
    """`words` is from `WordForms.encoded_alone`, here and below."""
    continued = words["count"][words["tokens"] > 1].sum()
    return pd.DataFrame({"continued": [ratio(continued, words["count"].sum())]})


def by_length(words: pd.DataFrame) -> pd.DataFrame:
    return _mean_tokens(words, words["length"].clip(upper=LONGEST_SHOWN))


def by_frequency(words: pd.DataFrame, training: Profile) -> pd.DataFrame:
    bands = pd.cut(
        pd.Series(training.frequencies(words["word"].tolist())),
        [*FREQUENCY_BANDS, np.inf],
        right=False,
        labels=list(FREQUENCY_BANDS.values()),
    )
    return _mean_tokens(words, bands.rename("frequency")).astype({"frequency": str})


def _mean_tokens(words: pd.DataFrame, key: pd.Series) -> pd.DataFrame:
    running = pd.DataFrame({"words": words["count"], "tokens": words["count"] * words["tokens"]})
    sums = running.groupby(key).sum()
    return sums.assign(tokens_per_word=sums["tokens"] / sums["words"]).reset_index()


def worst_split(words: pd.DataFrame, limit: int = 50) -> pd.DataFrame:
    """The words that take the most tokens, each in its costlier form."""
    split = words[words["tokens"] > 1].nlargest(2 * limit, "tokens", keep="all")
    ranked = split.sort_values(["tokens", "count", "form"], ascending=[False, False, True])
    return ranked.drop_duplicates("word").head(limit)[["word", "form", "tokens", "count"]]


def spelled_out(worst: pd.DataFrame, tokenizer: Tokenizer) -> pd.DataFrame:
    """Adds the first tokens of each word from `worst_split`."""
    ids = tokenizer.ids(worst["form"].str[:_SPELLED_CHARACTERS])
    splits = [
        " · ".join(visible(tokenizer.vocabulary[token]) for token in row) for row in ids.tolist()
    ]
    return worst.assign(split=splits).drop(columns="form")


def sequence_lengths(evaluation: Evaluation) -> pd.DataFrame:
    """Quantiles of the tokens in a document."""
    tokens = evaluation.counts["tokens"]
    quantiles = np.quantile(tokens, list(_QUANTILES.values()), method="inverted_cdf")
    return pd.DataFrame([dict(zip(_QUANTILES, quantiles, strict=True))]).assign(mean=tokens.mean())


def fertility_on(tokenizer: Tokenizer, text: Profile) -> float:
    return float(ratio(tokenizer.count(text.documents).sum(), text.word_total))
