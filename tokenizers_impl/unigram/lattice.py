"""Every way to cut a text into tokens, and the two sums over them: the best, and all."""

from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import (
    Array,
    Bools,
    Floats,
    Ids,
    Ints,
    Ragged,
    running_totals,
    with_room,
)
from tokenizers_impl.intmap import MISSING
from tokenizers_impl.jit import kernel, unsigned, wide
from tokenizers_impl.prefetch import prefetch
from tokenizers_impl.threads import by_stretch
from tokenizers_impl.trie import Trie, child
from tokenizers_impl.unigram.seeds import LONGEST_TOKEN

_AHEAD = 4  # Stretches. In pruning, they lie all over the lattice.


class Lattice(NamedTuple):
    """Edges `firsts[i]` to `firsts[i + 1]` are the tokens that begin at `i`, shortest first.

    Each position has an edge of length one, whose token is `MISSING` for an unknown character.
    """

    firsts: Ints
    tokens: Ids
    lengths: Array

    @classmethod
    def of(cls, pieces: Ragged, trie: Trie) -> "Lattice":
        edges_at = np.empty(len(pieces.values), np.uint8)

        def find(first: int, end: int) -> tuple[Ids, Array]:
            tokens, lengths, count = np.zeros(0, np.int32), np.zeros(0, np.uint8), 0
            here, stop = pieces.offsets[first], pieces.offsets[end]
            while here < stop:
                more = 4 * (stop - here) + LONGEST_TOKEN
                tokens, lengths = with_room(tokens, count, more), with_room(lengths, count, more)
                offsets = pieces.offsets[first : end + 1]
                here, count = _find_edges(
                    *trie, pieces.values, offsets, here, edges_at, tokens, lengths, count
                )
            return tokens[:count], lengths[:count]

        tokens, lengths = map(np.concatenate, zip(*by_stretch(find, pieces.offsets), strict=True))
        return cls(running_totals(edges_at), tokens, lengths)

    def keeping(self, kept: Bools) -> "Lattice":
        """The lattice of a smaller vocabulary, renumbered."""
        numbers = np.where(kept, np.cumsum(kept) - 1, MISSING).astype(np.int32)
        firsts, tokens, lengths = map(np.empty_like, self)
        count = _keep_edges(*self, numbers, firsts, tokens, lengths)
        return Lattice(firsts, tokens[:count], lengths[:count])

    def best_paths(
        self, scores: Floats, starts: Ints, ends: Ints, *, must_split: bool = False
    ) -> tuple[Ragged, Ids]:
        """Viterbi: the tokens of each stretch, and their lengths. `scores[-1]` serves `MISSING`."""
        sizes = running_totals(ends - starts)

        def paths(first: int, end: int) -> Ragged:
            rows, total = slice(first, end), sizes[end] - sizes[first]
            return Ragged(*_viterbi(*self, scores, starts[rows], ends[rows], must_split, total))

        edges = Ragged.stack(by_stretch(paths, sizes))
        return Ragged(self.tokens[edges.values], edges.offsets), self.lengths[edges.values].astype(
            np.int32
        )

    def expected_counts(
        self, probabilities: Floats, offsets: Ints, weights: Ints
    ) -> tuple[Floats, float]:
        """Forward-backward: how often each token is used, averaged over all segmentations.

        And the log likelihood of the text.
        """
        longest = np.diff(offsets).max() + 1

        def expected(first: int, end: int) -> tuple[Floats, float]:
            counts, (gain, flow) = np.zeros(len(probabilities)), np.empty((2, longest))
            rows = offsets[first : end + 1], weights[first:end]
            return counts, _add_expected_counts(*self, probabilities, *rows, gain, flow, counts)

        counts, likelihoods = zip(*by_stretch(expected, offsets), strict=True)
        return np.sum(counts, axis=0), sum(likelihoods)


@kernel
def _find_edges(
    edges: Ints,
    token_at: Ids,
    characters: Array,
    offsets: Ints,
    start: int,
    edges_at: Array,
    tokens: Ids,
    lengths: Array,
    count: int,
) -> tuple[int, int]:
    """From the position `start` on, while there is room. Returns the position and count anew."""
    for piece in range(len(offsets) - 1):
        end = offsets[piece + 1]
        for here in range(max(offsets[piece], start), end):
            if count + LONGEST_TOKEN > len(tokens):
                return here, count
            node, position, before = wide(0), here, count
            while node != MISSING and position < end:
                node = child(edges, node, characters[position])
                token = MISSING if node == MISSING else token_at[node]
                if token != MISSING or position == here:
                    tokens[count], lengths[count] = token, position + 1 - here
                    count += 1
                position += 1
            edges_at[here] = count - before
    return offsets[-1], count


@kernel
def _keep_edges(
    firsts: Ints,
    tokens: Ids,
    lengths: Array,
    numbers: Ids,
    new_firsts: Ints,
    new_tokens: Ids,
    new_lengths: Array,
) -> int:
    count = 0
    for here in range(len(firsts) - 1):
        new_firsts[here] = count
        for edge in range(firsts[here], firsts[here + 1]):
            number = numbers[unsigned(tokens[unsigned(edge)])]
            new_tokens[unsigned(count)], new_lengths[unsigned(count)] = (
                number,
                lengths[unsigned(edge)],
            )
            count += number != MISSING
    new_firsts[-1] = count
    return count


@kernel
def _viterbi(
    firsts: Ints,
    tokens: Ids,
    lengths: Array,
    scores: Floats,
    starts: Ints,
    ends: Ints,
    must_split: bool,
    total_length: int,
) -> tuple[Ints, Ints]:
    """The edges of each stretch's best path. A tie puts the longer token last."""
    path, offsets = np.empty(total_length, np.int64), np.empty(len(starts) + 1, np.int64)
    best, last_edge = np.empty(total_length + 1), np.empty(total_length + 1, np.int64)
    count = offsets[0] = 0
    for stretch in range(len(starts)):
        soon = firsts[starts[min(stretch + _AHEAD, len(starts) - 1)]]
        prefetch(firsts, starts[min(stretch + 2 * _AHEAD, len(starts) - 1)])
        prefetch(tokens, soon)
        prefetch(lengths, soon)
        start, size = starts[stretch], ends[stretch] - starts[stretch]
        for here in range(size + 1):
            best[here] = -np.inf if here else 0.0
        for here in range(size):
            for edge in range(firsts[start + here], firsts[start + here + 1]):
                there = here + lengths[edge]
                if there > size or (must_split and lengths[edge] == size):
                    break
                score = best[here] + scores[tokens[edge]]
                if score > best[there]:
                    best[there], last_edge[there] = score, edge
        steps, here = 0, size
        while here:
            steps, here = steps + 1, here - lengths[last_edge[here]]
        count, here = count + steps, size
        for step in range(steps):
            path[count - 1 - step] = last_edge[here]
            here -= lengths[last_edge[here]]
        offsets[stretch + 1] = count
    return path[:count], offsets


@kernel
def _add_expected_counts(
    firsts: Ints,
    tokens: Ids,
    lengths: Array,
    probabilities: Floats,
    offsets: Ints,
    weights: Ints,
    gain: Floats,
    flow: Floats,
    counts: Floats,
) -> float:
    """With β(i) the probability of the text from `i` on, `gain[i]` is β(i + 1) / β(i).

    Ratios of neighbours cannot underflow however long the piece is. `flow[i]` is the expected
    number of the piece's occurrences that have a cut at `i`.
    """
    likelihood = 0.0
    for piece in range(len(weights)):
        start, size, product = offsets[piece], offsets[piece + 1] - offsets[piece], 1.0
        for here in range(size - 1, -1, -1):
            total, scale, reached = 0.0, 1.0, here + 1
            for edge in range(firsts[start + here], firsts[start + here + 1]):
                while reached < here + lengths[unsigned(edge)]:
                    scale, reached = scale * gain[unsigned(reached)], reached + 1
                total += probabilities[unsigned(tokens[unsigned(edge)])] * scale
            gain[here], flow[here + 1], product = 1.0 / total, 0.0, product * total
            if here == 0 or not 1e-100 < product < 1e100:
                likelihood, product = likelihood + weights[piece] * np.log(product), 1.0
        flow[0] = weights[piece]
        for here in range(size):
            scale, reached = flow[here], here
            for edge in range(firsts[start + here], firsts[start + here + 1]):
                while reached < here + lengths[unsigned(edge)]:
                    scale, reached = scale * gain[unsigned(reached)], reached + 1
                token = unsigned(tokens[unsigned(edge)])
                counts[token] += probabilities[token] * scale
                flow[unsigned(reached)] += probabilities[token] * scale
    return likelihood
