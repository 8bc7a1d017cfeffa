"""Encoding with Unigram: the segmentation of highest probability."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Floats, Ragged, running_totals
from tokenizers_impl.intmap import MISSING
from tokenizers_impl.model import FIRST_ID, UNK, Model, Segmentation
from tokenizers_impl.strings import code_points, utf8
from tokenizers_impl.trie import Trie
from tokenizers_impl.unigram.lattice import Lattice

_UNKNOWN_PENALTY = 10.0  # Below the rarest token, as in SentencePiece and Hugging Face.
SCORE_STEPS = 1024
"""Sums of multiples of 1/1024 are exact, so a tie is a tie in every library that reads them."""


class Pruned(NamedTuple):
    token: str
    usage: float
    """Its expected count."""
    loss: float


class Round(NamedTuple):
    vocab_size: int
    log_likelihood: float
    """Of the training text, summed over all its segmentations."""
    pruned: list[Pruned]
    """Of the tokens that this round began by dropping, those that were missed the most."""


class Edge(NamedTuple):
    start: int
    end: int
    token: int
    score: float


class UnigramModel(Model):
    def __init__(
        self,
        tokens: Sequence[str],
        scores: Floats,
        dropped_characters: int,
        rounds: Sequence[Round] = (),
    ) -> None:
        super().__init__(utf8(tokens), dropped_characters)
        self.rounds = rounds
        self.scores = scores = np.round(scores * SCORE_STEPS) / SCORE_STEPS
        """The log probability of each learnt token."""
        self._trie = Trie.of(code_points(tokens))
        self._edge_scores = np.append(scores, scores.min() - _UNKNOWN_PENALTY)

    def edges(self, piece: str) -> list[Edge]:
        """The lattice through which `segment` finds the best path. Positions are characters."""
        firsts, tokens, lengths = Lattice.of(code_points([piece]), self._trie)
        starts = np.repeat(np.arange(len(piece)), np.diff(firsts))
        columns = starts, starts + lengths, np.where(tokens == MISSING, UNK, tokens + FIRST_ID)
        return list(map(Edge, *(each.tolist() for each in (*columns, self._edge_scores[tokens]))))

    def segment(self, pieces: Sequence[str]) -> Segmentation:
        characters = code_points(pieces)
        starts, ends = characters.offsets[:-1], characters.offsets[1:]
        path, lengths = Lattice.of(characters, self._trie).best_paths(
            self._edge_scores, starts, ends
        )

        # A run of unknown characters within a piece is one token.
        unknown = path.values == MISSING
        begins_token = np.ones(len(unknown) + 1, np.bool_)
        begins_token[1:-1] = ~(unknown[1:] & unknown[:-1])
        begins_token[path.offsets] = True
        bounds = np.flatnonzero(begins_token)
        ids = np.where(unknown, UNK, path.values + FIRST_ID)[bounds[:-1]]
        return Segmentation.of_characters(
            Ragged(ids, np.searchsorted(bounds, path.offsets)),
            np.diff(running_totals(lengths)[bounds]),
            characters.values,
        )
