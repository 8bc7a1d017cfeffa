"""Training Unigram: start with too many tokens, then estimate and prune in turn."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

import numpy as np

from tokenizers_impl.alphabet import Alphabet, letter_counts
from tokenizers_impl.arrays import Array, Bools, Floats, Ints, Ragged, running_totals
from tokenizers_impl.model import FIRST_ID, SPECIAL_TOKENS, TrainerOptions
from tokenizers_impl.progress import Progress, stage
from tokenizers_impl.strings import code_points, unpacked
from tokenizers_impl.training_text import TrainingText
from tokenizers_impl.trie import Trie
from tokenizers_impl.unigram.lattice import Lattice
from tokenizers_impl.unigram.model import Pruned, Round, UnigramModel
from tokenizers_impl.unigram.seeds import frequent_substrings

SEED_SIZE = 300_000
KEPT_PER_ROUND = 0.75
EM_STEPS_PER_ROUND = 2
# No token's count falls below this, so a character that longer tokens displace stays usable.
COUNT_FLOOR = 0.01
# Losses that differ only by rounding error are ties, which go to the earlier seed.
LOSS_DECIMALS = 6
PRUNED_NOTED = 40

_SEEDING_SHARE = 0.3


def sweep_unigram(
    text: TrainingText, options: TrainerOptions, sizes: Sequence[int], progress: Progress
) -> Iterator[UnigramModel]:
    """Trainings to different sizes differ only in their last round, so they share the others."""
    texts = list(unpacked(text.counts.pieces.utf8))
    order = sorted(range(len(texts)), key=texts.__getitem__)  # Sums of floats depend on the order.
    ordered = text.counts.pieces.take(np.array(order))
    pieces, weights = code_points(ordered), text.counts.counts[order]
    by_letter = letter_counts(pieces, weights)
    letters = np.count_nonzero(by_letter)
    rooms = [size - FIRST_ID for size in sizes]

    roomy = (room for room in rooms if room > letters)
    for limit, group in groupby(roomy, lambda room: max(SEED_SIZE, 2 * room)):
        seeding = stage(progress, 0, _SEEDING_SHARE)
        state = _State.seeded(
            ordered.utf8.values.tobytes().decode(), pieces, weights, limit, options.record, seeding
        )
        span = math.log(max(len(state.usage) / rooms[-1], 2))
        for room in group:
            while (size := int(KEPT_PER_ROUND * len(state.usage))) > room:
                stage(progress, _SEEDING_SHARE, 1)(1 - math.log(size / rooms[-1]) / span)
                state = state.pruned(size)
            yield (state.pruned(room) if len(state.usage) > room else state).model()

    for room in (room for room in rooms if room <= letters):
        alphabet = Alphabet.learn(pieces, weights, room)
        usage = by_letter[alphabet.letters]
        yield UnigramModel(alphabet.characters, np.log(usage / usage.sum()), alphabet.dropped)


@dataclass(frozen=True)
class _State:
    """The single characters come first, and then the longer tokens: `text[start:end]`."""

    text: str
    pieces: Ragged
    weights: Ints
    characters: list[str]
    starts: Ints
    ends: Ints
    lattice: Lattice
    usage: Floats
    rounds: tuple[Round, ...] | None

    @classmethod
    def seeded(
        cls, text: str, pieces: Ragged, weights: Ints, limit: int, record: bool, progress: Progress
    ) -> Self:
        alphabet = Alphabet.learn(pieces, weights, len(text))
        seeds = frequent_substrings(pieces, weights, limit, progress)
        bracketed = np.flatnonzero(pieces.values[seeds.starts] == ord("["))
        texts = _spelled(text, seeds.starts[bracketed], (seeds.starts + seeds.lengths)[bracketed])
        alive = np.delete(
            np.arange(len(seeds.starts)), bracketed[[each in SPECIAL_TOKENS for each in texts]]
        )
        starts, lengths, counts = (column[alive] for column in seeds)
        letters = code_points(alphabet.characters)
        trie = Trie.of(Ragged.stack([letters, _stretches(pieces.values, starts, lengths)]))
        lattice = Lattice.of(pieces, trie)
        del trie  # It is as large as the lattice.
        by_letter = letter_counts(pieces, weights)[alphabet.letters]
        usage = np.concatenate([by_letter, counts * lengths]).astype(float)
        rounds = () if record else None
        ends = starts + lengths
        state = cls(
            text, pieces, weights, alphabet.characters, starts, ends, lattice, usage, rounds
        )
        return state._estimated([])

    def pruned(self, size: int) -> Self:
        """Keep every single character, and the longer tokens that would be missed the most."""
        letters = len(self.characters)
        losses = _losses(self.lattice, self.usage, self.starts, self.ends)
        rounded = losses.round(LOSS_DECIMALS)
        stays = _is_among_highest(rounded, size - letters)
        kept = np.concatenate([np.ones(letters, np.bool_), stays])
        missed = np.flatnonzero(_is_among_highest(rounded, size - letters + PRUNED_NOTED) & ~stays)
        missed = missed[np.argsort(-rounded[missed], kind="stable")]
        tokens = _spelled(self.text, self.starts[missed], self.ends[missed])
        noted = list(
            map(Pruned, tokens, self.usage[letters + missed].tolist(), losses[missed].tolist())
        )
        smaller = replace(
            self,
            starts=self.starts[stays],
            ends=self.ends[stays],
            lattice=self.lattice.keeping(kept),
            usage=self.usage[kept],
        )
        return smaller._estimated(noted)

    def model(self) -> UnigramModel:
        tokens = self.characters + _spelled(self.text, self.starts, self.ends)
        return UnigramModel(tokens, np.log(self.usage / self.usage.sum()), 0, self.rounds or ())

    def _estimated(self, pruned: list[Pruned]) -> Self:
        """EM: p(x) = count(x) / Σ count, and then each token's expected count under p."""
        usage, offsets = self.usage, self.pieces.offsets
        for _ in range(EM_STEPS_PER_ROUND):
            expected, _ = self.lattice.expected_counts(usage / usage.sum(), offsets, self.weights)
            usage = np.maximum(expected, COUNT_FLOOR)
        rounds = self.rounds
        if rounds is not None:
            _, likelihood = self.lattice.expected_counts(usage / usage.sum(), offsets, self.weights)
            rounds = (*rounds, Round(FIRST_ID + len(usage), likelihood, pruned))
        return replace(self, usage=usage, rounds=rounds)


def _is_among_highest(values: Floats, count: int) -> Bools:
    """A tie goes to the earlier one."""
    floor = np.partition(values, place := max(len(values) - count, 0))[place]
    chosen: Bools = values > floor
    chosen[np.flatnonzero(values == floor)[: count - np.count_nonzero(chosen)]] = True
    return chosen


def _stretches(characters: Array, starts: Ints, lengths: Ints) -> Ragged:
    offsets = running_totals(lengths)
    return Ragged(
        characters[np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)], offsets
    )


def _spelled(text: str, starts: Ints, ends: Ints) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _losses(lattice: Lattice, usage: Floats, starts: Ints, ends: Ints) -> Floats:
    """The log likelihood lost if each longer token gave its count to its next best spelling.

    loss(x) = count(x) · (log p(x) − Σ log p′(y)), over the tokens y of that spelling, where p′
    is their probability once they have that count.
    """
    total, own = usage.sum(), usage[-len(starts) :]
    spellings, _ = lattice.best_paths(np.log(usage / total), starts, ends, must_split=True)
    new_total = total + own * (spellings.lengths - 1)
    after = np.log((usage[spellings.values] + spellings.spread(own)) / spellings.spread(new_total))
    losses: Floats = own * (np.log(own / total) - np.add.reduceat(after, spellings.offsets[:-1]))
    return losses
