"""Token vectors from a corpus: co-occurrence counts, then PPMI, then a truncated SVD."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import svds

from tokenizers_impl import Tokenizer
from tokenizers_impl.arrays import Floats, Ragged
from tokenprism.wording import visible

WINDOW = 3
DIMENSIONS = 32
LENGTH = 4.0
"""Every vector is scaled to this, so scores are comparable between corpora and tokenizers."""
SAMPLE_CHARACTERS = 2_000_000

_DENSE_UP_TO = 300
_NOISE = 1e-8


def sample_ids(tokenizer: Tokenizer, documents: Iterable[str]) -> Ragged:
    """The first documents' ids, each with the special tokens that a model would get."""
    ids = tokenizer.ids(_sample(documents))
    _, before, _, after = tokenizer.template
    bounds = np.column_stack([ids.offsets[:-1], ids.offsets[1:]])
    places = np.repeat(bounds, [len(before), len(after)], axis=1).ravel()
    wrapped = np.insert(ids.values, places, np.tile([*before, *after], len(ids)))
    return Ragged.from_lengths(wrapped, ids.lengths + tokenizer.template.added(1))


def token_vectors(ids: Ragged, vocab_size: int) -> Floats:
    """A row for each id. It is zero for a token that the text never has, such as [PAD]."""
    vectors = _reduce(ppmi(cooccurrence(ids, vocab_size, WINDOW)))
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors *= LENGTH / np.where(norms > _NOISE, norms, np.inf)
    return vectors


def company(
    tokenizer: Tokenizer, counts: sparse.csr_array, token: int, limit: int = 50
) -> pd.DataFrame:
    """The tokens that stand near this one most often, from `cooccurrence`."""
    row, totals = counts[[token]].tocoo(), counts.sum(axis=1)
    table = pd.DataFrame({"id": row.col, "together": row.data.astype(int)})
    table["pmi"] = _pmi(row.data, totals[token], totals[row.col], totals.sum())
    return _named(
        tokenizer, table.sort_values(["together", "id"], ascending=[False, True]).head(limit)
    )


def neighbours(tokenizer: Tokenizer, vectors: Floats, token: int, limit: int = 24) -> pd.DataFrame:
    """The token, and then those with the most like vectors, on their two main axes (PCA)."""
    similarity = vectors @ vectors[token] / LENGTH**2
    others = np.flatnonzero(similarity)
    others = others[others != token]
    ids = np.array([token, *others[np.argsort(-similarity[others], kind="stable")[:limit]]])
    left, values, _ = np.linalg.svd(vectors[ids] - vectors[ids].mean(axis=0), full_matrices=False)
    x, y = np.pad(left * values, ((0, 0), (0, 1)))[:, :2].T
    return _named(
        tokenizer, pd.DataFrame({"id": ids, "similarity": similarity[ids], "x": x, "y": y})
    )


def _named(tokenizer: Tokenizer, table: pd.DataFrame) -> pd.DataFrame:
    table.insert(0, "token", [visible(tokenizer.vocabulary[token]) for token in table["id"]])
    return table


def _sample(documents: Iterable[str]) -> Iterator[str]:
    room = SAMPLE_CHARACTERS
    for document in documents:
        if room <= 0:
            return
        yield document[:room]
        room -= len(document)


def cooccurrence(ids: Ragged, vocab_size: int, window: int) -> sparse.csr_array:
    """How often two tokens stand within `window` of each other in a document."""
    document = ids.spread(np.arange(len(ids), dtype=np.int32))
    counts = sparse.csr_array((vocab_size, vocab_size), dtype=np.int32)
    for distance in range(1, window + 1):
        together = document[distance:] == document[:-distance]
        pairs = ids.values[:-distance][together], ids.values[distance:][together]
        ones = np.ones(len(pairs[0]), np.int32)
        counts = counts + sparse.csr_array((ones, pairs), shape=counts.shape)
    return sparse.csr_array(counts + counts.T, copy=True)  # A sum keeps room for both parts.


def ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    """max(0, log(p(a, b) / (p(a) · p(b))))"""
    cells, totals = counts.tocoo(), counts.sum(axis=1)
    pmi = _pmi(cells.data, totals[cells.row], totals[cells.col], totals.sum())
    return sparse.csr_array((np.maximum(pmi, 0), (cells.row, cells.col)), shape=counts.shape)


def _pmi(together: Floats, first: Floats, second: Floats, total: float) -> Floats:
    return np.log(together * float(total) / (first * second))


def _reduce(matrix: sparse.csr_array) -> Floats:
    """U · √Σ for the largest singular values."""
    used = np.flatnonzero(matrix.sum(axis=1))
    compact = matrix[used][:, used]
    if len(used) <= _DENSE_UP_TO:
        left, values, _ = np.linalg.svd(compact.toarray())
    else:
        left, values, _ = svds(compact, DIMENSIONS, tol=1e-4, rng=np.random.default_rng(0))
    largest = np.argsort(-values)[:DIMENSIONS]
    vectors = np.zeros((matrix.shape[0], DIMENSIONS))
    vectors[used, : len(largest)] = left[:, largest] * np.sqrt(values[largest])
    return vectors
