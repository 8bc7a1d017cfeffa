"""What the Explain screens show of a training, and of how a word is cut."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tokenizers_impl import reference
from tests.tokenizers_impl.test_against_reference import Case
from tokenizers_impl import Documents, Recipe, train
from tokenizers_impl.model import UNK
from tokenizers_impl.training_text import Part
from tokenprism.corpus.lessons import LESSONS
from tokenprism.metrics import derivation, history
from tokenprism.metrics.agreement import stretches

MERGING = ["bpe", "byte-bpe", "wordpiece", "superbpe", "boundless-bpe", "parity-bpe"]
TEXTS = [Case(seed).text(Case(seed).words) for seed in range(40)]
words = st.text("abcdé中1.#'s Q", max_size=12) | st.sampled_from(TEXTS).map(lambda text: text[:20])


def recorded(texts, algorithm, size, **options):
    parallel = {"one": ["ab ab ba"], "two": ["中é 中é"]}
    return Recipe(algorithm, size, **options).train([Part(Documents(texts))], parallel, record=True)


@cache
def trained(algorithm):
    return recorded(TEXTS, algorithm, 420)


def test_lower_is_unknown_as_a_word_but_not_to_bpe():
    lesson = LESSONS["lower"]
    assert train([lesson.text], "word").encode(lesson.word).tokens == ["[UNK]"]
    assert train([lesson.text], "bpe").encode(lesson.word).tokens == ["low", "er"]


@pytest.mark.parametrize("algorithm", [*MERGING, "unigram"])
def test_keeping_the_history_changes_nothing(algorithm):
    plain = train(TEXTS, algorithm, 420, parallel={"one": ["ab ab ba"], "two": ["中é 中é"]})
    assert trained(algorithm).vocabulary == plain.vocabulary


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece"])
@pytest.mark.parametrize("seed", range(15))
def test_the_rivals_are_the_next_best_pairs_of_the_words_as_they_stood(algorithm, seed):
    texts = [text.replace("#", "h") for text in Case(seed).texts]
    tokenizer = recorded(texts, algorithm, 60)
    score = reference.by_count if algorithm == "bpe" else reference.by_likelihood
    pieces = [piece for row in tokenizer.pieces(texts) for piece in row]
    for step, contest in enumerate(history.history_of(tokenizer).contests):
        state = history.after(tokenizer, step).model.segment(pieces).ids.tolist()
        pairs, counts = reference.pair_counts(state), Counter(t for row in state for t in row)
        ranked = sorted(
            (-score(n, counts[a], counts[b], counts.total()), a, b, n)
            for (a, b), n in pairs.items()
        )
        shown = contest[contest["count"] > 0]
        assert shown[["left", "right", "count"]].tolist() == [row[1:] for row in ranked[:8]]
        assert shown["score"].tolist() == pytest.approx([-row[0] for row in ranked[:8]])


@pytest.mark.parametrize("algorithm", MERGING)
def test_the_length_curve_is_the_corpus_encoded_at_each_step(algorithm):
    texts = [text.replace("1", "b") for text in TEXTS[:8]] if algorithm == "superbpe" else TEXTS
    tokenizer = recorded(texts, algorithm, 330)
    curve = history.length_curve(tokenizer)
    assert len(curve) > 20
    lengths = [history.after(tokenizer, step).count(texts).sum() for step in curve["step"]]
    assert curve["corpus_length"].tolist() == lengths


@pytest.mark.parametrize("algorithm", ["bpe", "byte-bpe", "parity-bpe"])
@given(word=words.map(lambda word: "".join(filter(str.isalpha, word))))
def test_replaying_the_shown_merges_gives_the_encoder_s_output(algorithm, word):
    tokenizer = trained(algorithm)
    ids = history.after(tokenizer, 0).encode(word).ids
    for step in derivation.merge_steps(tokenizer, word):
        made = tokenizer.model.first_merged + step.number - 1
        ids = reference.merge(ids, (step.left, step.right), made)
        assert ids == step.ids
    assert ids == tokenizer.encode(word).ids


@pytest.mark.parametrize("algorithm", ["bpe", "byte-bpe", "superbpe", "boundless-bpe"])
@given(word=words)
def test_the_tree_grows_from_the_letters_to_the_encoder_s_output(algorithm, word):
    tokenizer = trained(algorithm)
    boxes, steps = derivation.merge_tree(tokenizer, word), derivation.merge_steps(tokenizer, word)
    letters = history.after(tokenizer, 0).encode(word)
    assert [box.token for box in boxes if box.row == 0] == letters.tokens
    assert [box.token for box in boxes if box.is_chosen] == tokenizer.encode(word).tokens
    assert [letters.ids, *(step.ids for step in steps)][-1] == tokenizer.encode(word).ids


@given(word=words)
def test_replaying_the_longest_matches_gives_the_encoder_s_output(word):
    tokenizer, ids = trained("wordpiece"), []
    for steps in derivation.longest_matches(tokenizer, word):
        for rest, misses, token in steps:
            tried = [rest[: len(rest) - cut] for cut in range(misses + (token != UNK))]
            known = [each for each in tried if each in tokenizer.vocabulary]
            assert known == [tokenizer.vocabulary[token]] * (token != UNK)
        ids += [UNK] if steps[-1].token == UNK else [step.token for step in steps]
    assert ids == tokenizer.encode(word).ids


@given(word=words)
def test_the_lattice_s_top_row_is_the_encoder_s_output_and_no_box_covers_another(word):
    tokenizer = trained("unigram")
    boxes = sorted(derivation.lattice(tokenizer, word))
    shown = [box.token for box in boxes if box.is_chosen]
    assert [t for t in shown if t != "[UNK]"] == [
        t for t in tokenizer.encode(word).tokens if t != "[UNK]"
    ]
    assert sum(box.end - box.start for box in boxes if box.is_chosen) == len(word)
    assert all(a.row != b.row or a.end <= b.start for a, b in pairwise(boxes))


def test_unigram_s_rounds_shrink_to_the_size_and_end_at_its_likelihood():
    tokenizer = recorded(["abab abc abab cab"], "unigram", 11)
    rounds, scores = (
        tokenizer.model.rounds,
        dict(zip(tokenizer.vocabulary[5:], tokenizer.model.scores, strict=True)),
    )
    assert [each.vocab_size for each in rounds] == sorted(
        {each.vocab_size for each in rounds}, reverse=True
    )
    assert rounds[-1].vocab_size == 11 < rounds[0].vocab_size
    assert not {each.token for one in rounds for each in one.pruned} & set(tokenizer.vocabulary)
    chances = (
        sum(math.exp(sum(map(scores.get, path))) for path in reference.segmentations(piece, scores))
        for piece in reference.pieces("abab abc abab cab")
    )
    assert rounds[-1].log_likelihood == pytest.approx(sum(map(math.log, chances)), abs=0.01)


def test_only_a_different_cut_is_a_dispute():
    text = "to lower it"
    spaced, bare = [(0, 2), (2, 6), (6, 8), (8, 11)], [(0, 2), (3, 8), (9, 11)]
    assert stretches(text, [spaced, bare]) == [(0, 3, False), (3, 9, True), (9, 11, False)]
    assert stretches("é", [[(0, 1), (1, 2)]] * 2) == [(0, 2, False)]
