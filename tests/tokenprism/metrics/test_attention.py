import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenizers_impl import InputError, train
from tokenizers_impl.arrays import Ragged
from tokenprism.metrics import batching, vectors
from tokenprism.metrics.attention import Attention, masked_softmax

BY_CHARACTER = train(["abcdefgh"], "char")


def batch_of(texts, max_length=20, pad_left=False):
    return batching.build_batch(BY_CHARACTER, texts, max_length, pad_left)


def decoded(batch):
    return [BY_CHARACTER.decode(row) for row in batch.ids]


def test_masked_rows():
    assert masked_softmax([1, 2, 3], [0, 0, 0]).tolist() == [0, 0, 0]
    assert masked_softmax([1, 2, 3], [1, 1, 0]).round(5).tolist() == [0.26894, 0.73106, 0]


@given(st.lists(st.tuples(st.floats(-1e30, 1e30), st.booleans()), min_size=1))
def test_masked_keys_get_exactly_nothing_and_the_rest_everything(keys):
    scores, mask = map(np.array, zip(*keys, strict=True))
    weights = masked_softmax(scores, mask)
    assert not weights[~mask].any()
    assert weights.sum() == pytest.approx(int(mask.any()))


def test_padding_on_either_side():
    texts = [("abc",), ("d",)]
    assert decoded(batch_of(texts)) == ["[CLS]abc[SEP]", "[CLS]d[SEP][PAD][PAD]"]
    left = batch_of(texts, pad_left=True)
    assert decoded(left)[1] == "[PAD][PAD][CLS]d[SEP]"
    assert left.mask.astype(int).tolist() == [[1, 1, 1, 1, 1], [0, 0, 1, 1, 1]]


def test_truncation_shortens_the_longer_part_and_keeps_the_special_tokens():
    batch = batch_of([("abcdefgh", "ab"), ("abcd", "efgh")], max_length=9)
    assert decoded(batch) == ["[CLS]abcd[SEP]ab[SEP]", "[CLS]abc[SEP]efg[SEP]"]
    assert batch.truncated == [4, 2]


def test_a_drawn_batch_keeps_some_padding_when_most_sentences_are_truncated():
    batch = batching.draw_batch(BY_CHARACTER, ["abc" * 20] * 20 + ["a"], batching.BatchOptions())
    assert sorted(batch.mask.sum(axis=1)) == [3, 24, 24, 24, 24, 24]


def test_one_sentence_makes_no_pair():
    with pytest.raises(InputError, match="only one sentence"):
        batching.draw_batch(BY_CHARACTER, ["a"], batching.BatchOptions(pairs=True))


def test_the_leak_by_hand():
    table = np.ones((BY_CHARACTER.vocab_size, 4))
    table[BY_CHARACTER.template.pad] = 0  # Real tokens then score 4 / √4 with each other.
    leaks = Attention.of(batch_of([("abc",), ("d",)]), table, causal=False).leaks()
    assert leaks["leak_unmasked"].tolist() == pytest.approx([0, 2 / (2 + 3 * math.e**2)])
    assert leaks["leak_masked"].tolist() == [0, 0]


def test_a_causal_mask_hides_right_padding_and_empties_the_rows_of_left_padding():
    table, texts = np.ones((BY_CHARACTER.vocab_size, 4)), [("abc",), ("d",)]
    right = Attention.of(batch_of(texts), table, causal=True)
    assert not right.leaks()["leak_unmasked"].any()
    assert not np.triu(right.masked, 1).any()
    left = Attention.of(batch_of(texts, pad_left=True), table, causal=True)
    assert left.masked[1].sum(axis=1).tolist() == pytest.approx([0, 0, 1, 1, 1])


def test_padding_waste_by_hand():
    row = batching.padding_waste(
        np.array([1, 8, 2, 9, 3]), BY_CHARACTER.template, batch_size=2, pairs=False
    ).iloc[0]
    assert row["waste_by_length"] == pytest.approx(1 - 33 / (2 * 4 + 2 * 10 + 11))
    together = batching.padding_waste(
        np.array([1, 8, 2, 9, 3]), BY_CHARACTER.template, batch_size=8, pairs=True
    ).iloc[0]
    assert together["waste_shuffled"] == pytest.approx(1 - (12 + 14) / 28)


def test_cooccurrence_stays_within_the_window_and_the_document():
    ids = Ragged.from_lengths(np.array([0, 1, 2, 3, 0]), [4, 1])
    counts = vectors.cooccurrence(ids, vocab_size=4, window=2)
    assert counts.toarray().tolist() == [[0, 1, 1, 0], [1, 0, 1, 1], [1, 1, 0, 1], [0, 1, 1, 0]]
    assert vectors.ppmi(counts)[0, 1] == pytest.approx(math.log(10 / (2 * 3)))


@pytest.mark.parametrize("fillers", [0, 400])
def test_tokens_in_like_contexts_get_like_vectors(fillers):
    texts = ["my cat eats fish", "my dog eats fish", "one red car stops", "one blue car stops"] * 20
    texts += [str(number) for number in range(fillers)]
    tokenizer = train(texts, "word")
    table = vectors.token_vectors(vectors.sample_ids(tokenizer, texts), tokenizer.vocab_size)
    cat, dog, red = table[tokenizer.encode("cat dog red").ids]
    assert cat @ dog == pytest.approx(vectors.LENGTH**2, rel=1e-3)
    assert cat @ red < cat @ dog / 2
    assert not table[tokenizer.template.pad].any()
