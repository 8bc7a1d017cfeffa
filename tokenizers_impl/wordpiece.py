"""WordPiece (Schuster and Nakajima 2012): merge by gain in likelihood, encode by longest match."""

from collections.abc import Sequence

import numpy as np

from tokenizers_impl.alphabet import Alphabet
from tokenizers_impl.arrays import Array, Ids, Ints, Ragged, running_totals
from tokenizers_impl.intmap import MISSING
from tokenizers_impl.jit import kernel, wide
from tokenizers_impl.merged import MergedModel
from tokenizers_impl.merging import NO_MERGES, MergeHistory, Merges, Score, learn_merges
from tokenizers_impl.model import FIRST_ID, SPECIAL_TOKENS, UNK, Segmentation, TrainerOptions
from tokenizers_impl.progress import Progress
from tokenizers_impl.strings import code_points, utf8
from tokenizers_impl.training_text import TrainingText
from tokenizers_impl.trie import Trie, child

WORDPIECE_SCORES = {"likelihood": Score.LIKELIHOOD, "ratio": Score.RATIO}
CONTINUATION = "##"
LONGEST_PIECE = 100
LEADING_HASH = r"\G#(?=#)"
"""Is cut off its piece: tokenizer.json could not tell a piece "##x" from "x" inside a word."""


class WordPieceModel(MergedModel):
    drops_whitespace = True

    def __init__(
        self,
        tokens: Sequence[str],
        alphabet: Alphabet | None = None,
        merges: Merges = NO_MERGES,
        history: MergeHistory | None = None,
    ) -> None:
        """Encoding needs the tokens alone, which is all that a tokenizer.json has."""
        super().__init__(utf8(tokens), merges, history, alphabet.dropped if alphabet else 0)
        continues = [token.startswith(CONTINUATION) for token in tokens]
        self._trie = Trie.of(
            code_points([each.removeprefix(CONTINUATION) for each in tokens]), continues
        )
        self._alphabet = alphabet
        self._replays_merges = False

    def segment(self, pieces: Sequence[str], keep_start: bool = False) -> Segmentation:
        """With `keep_start`, a word that fails keeps the tokens that matched before."""
        words, firsts = _words(pieces)
        lengths: Array
        if self._replays_merges and self._alphabet:
            ids, lengths = self._table.apply(self._alphabet.encode(_flagged(words)), self.size)
        else:
            room = self.size - FIRST_ID
            values, lengths, offsets = _longest_matches(
                *self._trie, words.values, words.offsets, room, keep_start
            )
            ids = Ragged(values, offsets)
        by_piece = Ragged(ids.values, ids.offsets[firsts])
        return Segmentation.of_characters(by_piece, lengths, words.values)

    def after(self, steps: int) -> "WordPieceModel":
        model = super().after(steps)
        model._replays_merges = True
        return model

    def spelling(self, token: int) -> bytes:
        return super().spelling(token).removeprefix(CONTINUATION.encode())

    def decode(self, ids: Sequence[int]) -> str:
        spaced = " ".join(self.vocabulary[token] for token in ids)
        return spaced.replace(" " + CONTINUATION, "")


def train_wordpiece(
    text: TrainingText, options: TrainerOptions, progress: Progress
) -> WordPieceModel:
    stripped, counts = text.stripped
    words, firsts = _words(stripped)
    pieces, weights = _flagged(words), np.repeat(counts, np.diff(firsts))
    alphabet = Alphabet.learn(pieces, weights, options.room)
    encodable = np.flatnonzero(pieces.lengths <= LONGEST_PIECE)
    learnt = learn_merges(
        alphabet.encode(pieces.take(encodable)),
        weights[encodable],
        letters=alphabet.next_id,
        vocab_size=options.vocab_size,
        score=WORDPIECE_SCORES[options.wordpiece_score],
        banned=alphabet.encode(_flagged(code_points(SPECIAL_TOKENS))),
        record=options.record,
        progress=progress,
    )
    merges = learnt.merges
    tokens = [CONTINUATION * (each & 1) + chr(each >> 1) for each in alphabet.letters.tolist()]
    for left, right in merges.tolist():
        tokens.append(tokens[left - FIRST_ID] + tokens[right - FIRST_ID].removeprefix(CONTINUATION))
    return WordPieceModel(tokens, alphabet, merges, learnt.history)


def _words(pieces: Sequence[str]) -> tuple[Ragged, Ints]:
    """Code points, with each `LEADING_HASH` in a row of its own; and each piece's first row."""
    characters = code_points(pieces)
    others = np.append(np.flatnonzero(characters.values != ord("#")), len(characters.values))
    starts = characters.offsets[:-1]
    hashes = np.minimum(others[np.searchsorted(others, starts)] - starts, characters.lengths)
    cut_off = np.maximum(hashes - 1, 0)
    firsts = running_totals(cut_off + 1)
    lengths = np.ones(firsts[-1], np.int64)
    lengths[firsts[1:] - 1] = characters.lengths - cut_off
    return Ragged.from_lengths(characters.values, lengths), firsts


def _flagged(words: Ragged) -> Ragged:
    """Twice the code point, plus one where the character continues a word."""
    letters = 2 * words.values + 1
    letters[words.offsets[:-1][words.lengths > 0]] -= 1
    return Ragged(letters, words.offsets)


@kernel
def _longest_matches(
    edges: Ints, token_at: Ids, characters: Array, offsets: Ints, room: int, keep_start: bool
) -> tuple[Ids, Ids, Ints]:
    """Token ids, their lengths, and where each piece's tokens begin."""
    ids, lengths = np.empty(len(characters), np.int32), np.empty(len(characters), np.int32)
    firsts = np.empty(len(offsets), np.int64)
    count = 0
    for piece in range(len(offsets) - 1):
        start, end = offsets[piece], offsets[piece + 1]
        firsts[piece] = count
        here = start
        while here < end:
            node, token, length = wide(here > start), MISSING, 0
            for position in range(here, end):
                node = child(edges, node, characters[position])
                if node == MISSING:
                    break
                if MISSING < token_at[node] < room:
                    token, length = token_at[node], position + 1 - here
            if token == MISSING or end - start > LONGEST_PIECE:
                if not keep_start:
                    count, here = firsts[piece], start
                ids[count], lengths[count] = UNK, end - here
            else:
                ids[count], lengths[count] = FIRST_ID + token, length
            here += lengths[count]
            count += 1
    firsts[-1] = count
    return ids[:count], lengths[:count], firsts
