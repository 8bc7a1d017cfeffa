"""The first documents of a corpus, for checking that it was read as meant."""

import pandas as pd

from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.holdout import HoldOut, Method
from tokenprism.wording import shortened

_ROWS = 200


def preview(corpus: Corpus, split: HoldOut) -> pd.DataFrame:
    documents = corpus.documents[:_ROWS]
    table = pd.DataFrame({"text": map(shortened, documents)})
    if corpus.groups:
        table["group"] = corpus.groups[:_ROWS]
    if split.method in (Method.DOCUMENT, Method.GIVEN) and split.sample == 100:
        held_out = set(split.held_out.documents)
        table["part"] = ["measuring" if text in held_out else "training" for text in documents]
    return table
