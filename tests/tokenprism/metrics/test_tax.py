import random

import pytest

from tokenizers_impl import Documents, train
from tokenprism.corpus.parallel import ParallelText
from tokenprism.metrics.evaluation import Evaluation
from tokenprism.metrics.profile import Profile
from tokenprism.metrics.tax import token_tax

BY_CHARACTER = train(["abc "], "char")


def taxes(reference="en", **columns):
    text = ParallelText.of("", columns, [])
    evaluation = Evaluation.of(BY_CHARACTER, Profile.of(Documents(text.corpus.documents)))
    return token_tax(evaluation, text.languages, reference).set_index("language")


def test_the_tax_is_a_ratio_of_sums():
    table = taxes(en=["a", "aaa"], xx=["bbbbb", "bbb"])
    assert table["tokens"].tolist() == [4, 8]
    assert table["tax"].tolist() == [1, 2]
    assert table.loc["xx", ["tax_low", "tax_high"]].tolist() == [1, 5]
    assert taxes("xx", en=["a", "aaa"], xx=["bbbbb", "bbb"])["tax"].tolist() == [0.5, 1]


def test_a_missing_translation_drops_that_pair_only():
    table = taxes(en=["a", "aaa", ""], xx=["bb", "", "b"], yy=["c", "ccc", "c"])
    assert table["pairs"].tolist() == [2, 1, 2]
    assert table["tax"].tolist() == [1, 2, 1]
    assert table["tax_low"].isna().tolist() == [False, True, False]


def test_the_tax_is_withheld_above_a_tenth_lost_on_either_side():
    columns = {"en": ["a" * 10], "edge": ["a" * 9 + "Q"], "over": ["a" * 8 + "Q"]}
    assert taxes(**columns)["tax"].isna().tolist() == [False, False, True]
    assert taxes("over", **columns)["tax"].isna().all()
    assert taxes(**columns).loc["over", ["tokens", "chars_lost"]].tolist() == [9, 1 / 9]


def test_the_interval_has_the_width_that_theory_gives_in_any_row_order():
    chance = random.Random(0)
    lengths = [chance.choice([10, 30]) for _ in range(400)]
    english, other = ["a" * 10] * 400, ["b" * length for length in lengths]
    row = taxes(en=english, xx=other).loc["xx"]
    assert row["tax_high"] - row["tax_low"] == pytest.approx(2 * 1.96 / 400**0.5, rel=0.1)
    assert row.equals(taxes(en=english, xx=other[::-1]).loc["xx"])
