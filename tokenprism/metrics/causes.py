"""Why a language is expensive. Every token begins at one of three kinds of place."""

import numpy as np
import pandas as pd

from tokenizers_impl import Tokenizer
from tokenprism.corpus.parallel import ParallelText
from tokenprism.metrics.evaluation import ratio
from tokenprism.metrics.vocabulary import scripts

CAUSES = {
    "cuts_forced": "Cuts that the pre-tokenizer forces",
    "cuts_in_pieces": "Too little vocabulary: cuts inside a piece",
    "cuts_in_characters": "Bytes per character: cuts inside a character",
}
_SENTENCES = 500


def causes(tokenizer: Tokenizer, text: ParallelText, reference: str) -> pd.DataFrame:
    """The three kinds, each over the reference's tokens, so that they add up to the tax."""
    base, width = text.languages.index(reference), len(text.languages)
    texts = [each for row in text.rows[:_SENTENCES] for each in row]
    ids = tokenizer.ids(texts)
    is_inside = np.array([b"\x80" <= each[:1] < b"\xc0" for each in tokenizer.spellings])
    tokens, inside = ids.lengths, ids.sum_of(is_inside)
    forced = np.minimum(list(map(len, tokenizer.pieces(texts))), tokens - inside)
    counts = {
        "cuts_forced": forced,
        "cuts_in_pieces": tokens - inside - forced,
        "cuts_in_characters": inside,
        "bytes": np.array([len(each.encode()) for each in texts]),
        "characters": np.array(list(map(len, texts))),
    }
    present = counts["characters"].reshape(-1, width) > 0
    paired = present & present[:, [base]]
    sums = {name: (each.reshape(-1, width) * paired).sum(0) for name, each in counts.items()}
    base_tokens = (tokens.reshape(-1, width)[:, [base]] * paired).sum(0)
    by_script = pd.Series(scripts(tokenizer)).value_counts()
    table = text.described.drop(columns="label").assign(
        **{cause: ratio(sums[cause], base_tokens) for cause in CAUSES},
        bytes_per_character=ratio(sums["bytes"], sums["characters"]),
    )
    in_script = [
        sum(by_script.get(name, 0) for name in each.split(", ")) for each in table["script"]
    ]
    return table.assign(script_tokens=in_script)
