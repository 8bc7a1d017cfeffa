import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenizers_impl import train
from tokenizers_impl.arrays import Ragged, lengths_of
from tokenprism.bench import Bench
from tokenprism.corpus.corpus import Corpus
from tokenprism.metrics import tf_idf, vectors, vocabulary
from tokenprism.settings import Settings
from tokenprism.study import Study
from tokenprism.vocabulary_study import VocabularyStudy

documents = st.lists(st.lists(st.integers(0, 5), max_size=14), min_size=1, max_size=6)
TRAINING = Corpus("", ["the cat sat", "the dog sat", "the кот 12"], ["pets", "pets", "other"])
WORDS = VocabularyStudy(
    Study(TRAINING, Corpus("", ["the cat the cow"]), Bench(Settings(algorithms=("word", "char"))))
)


def ragged(rows):
    return Ragged.from_lengths(
        np.array([n for row in rows for n in row], np.int32), lengths_of(rows)
    )


@given(rows=documents, window=st.integers(1, 10))
def test_cooccurrence_is_symmetric_and_counts_every_near_pair(rows, window):
    counts, expected = vectors.cooccurrence(ragged(rows), 6, window).toarray(), np.zeros((6, 6))
    for row in rows:
        for i, j in np.ndindex(len(row), len(row)):
            expected[row[i], row[j]] += 0 < abs(i - j) <= window
    assert (counts == counts.T).all()
    assert (counts == expected).all()


@given(rows=documents)
def test_a_term_in_every_document_has_the_smallest_idf_and_never_zero(rows):
    weights = tf_idf.idf(ragged([[*row, 6] for row in rows]), 7)
    assert weights[6] == weights.min() == 1
    assert weights[0] == pytest.approx(
        math.log((1 + len(rows)) / (1 + sum(0 in row for row in rows))) + 1
    )


def test_a_group_s_own_words_set_it_apart():
    groups = WORDS.distinctive_of_groups("word", 5)
    assert list(groups["pets"]["token"]) == ["sat", "cat", "dog", "the"]
    assert groups["pets"]["tf_idf"].iloc[0] == pytest.approx(
        (1 + math.log(2)) * (math.log(3 / 2) + 1)
    )
    assert list(WORDS.distinctive_of_document("word", "the cat sat moo")["token"]) == [
        "cat",
        "sat",
        "the",
    ]


def test_tokens_are_found_with_their_counts_and_an_example():
    rows, count = WORDS.found("word", "AT", "rare", False, 1)
    assert count == 2
    assert rows[["token", "training_count", "held_out_count", "example"]].values.tolist() == [
        ["cat", 1, 1, "the⟦ cat⟧ sat"]
    ]
    assert list(WORDS.found("word", "AT", "id", True, 9)[0]["token"]) == ["sat"]


def test_a_byte_s_example_shows_its_whole_character():
    tokenizer = train(["a"], "byte-bpe")
    ids = tokenizer.ids(["aéb"])
    table = vocabulary.token_table(tokenizer, *[tokenizer.usage(["aéb"]).per_id] * 2).loc[
        ids.values
    ]
    rows = vocabulary.with_examples(table, tokenizer, vocabulary.first_contexts(ids, 261))
    assert list(rows["example"]) == ["⟦a⟧éb", "a⟦é⟧b", "a⟦é⟧b", "aé⟦b⟧"]
    assert list(rows["script"]) == ["Latin", "Bytes", "Bytes", "Latin"]


def test_coverage_rises_to_one_less_the_oov_rate():
    curve = WORDS.coverage().query("tokenizer == 'word'").set_index("kept")["coverage"]
    assert (curve[1], curve.iloc[-1]) == (2 / 4, 3 / 4)
    assert WORDS.study.scores()["oov_rate"][0] == 1 / 4


def test_scripts_use_and_overlap_by_hand():
    scripts = WORDS.scripts().query("tokenizer == 'word'").set_index("script")["tokens"]
    assert scripts.to_dict() == {"Special": 5, "Latin": 4, "Cyrillic": 1, "Symbols": 1}
    assert WORDS.unused()["unused"][0] == 11 - 3
    assert WORDS.rank_frequency().query("tokenizer == 'word'")["count"].tolist() == [
        3,
        2,
        1,
        1,
        1,
        1,
    ]
    shared = vocabulary.overlap({"a": train(["ab ab"], "bpe"), "b": train(["ab c"], "wordpiece")})
    assert shared["shared_share"].tolist() == [1, 1, 3 / 4, 1]


def test_company_and_neighbours_come_from_the_softmax_s_own_counts():
    cat, dog = WORDS.study.tokenizer("word").encode("cat dog").ids
    assert set(WORDS.company("word", cat, 1)["token"]) == {"the", "sat"}
    assert set(WORDS.company("word", cat, 2)["token"]) == {"the", "sat", "[CLS]", "[SEP]"}
    near, table = WORDS.neighbours("word", cat), WORDS.vectors("word")
    assert list(near["id"][:2]) == [cat, dog]
    assert near["similarity"].tolist() == pytest.approx(table[near["id"]] @ table[cat] / 16)
