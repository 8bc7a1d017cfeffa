import math

import pytest

from tokenizers_impl import Documents, InputError, train
from tokenprism.metrics import digits, place_value
from tokenprism.metrics.profile import Profile


def splits(tokenizer, *texts):
    return digits.Numbers.of(Profile.of(Documents(texts))).splits(tokenizer)


def test_the_four_measures_by_hand():
    tokenizer = train(["234", "234", "1 5 x"], "bpe", digits="runs")
    found = splits(tokenizer, "x1234 2345", "x1234 2345 234")
    assert found[["pattern", "count"]].values.tolist() == [["1+3", 2], ["3+1", 2], ["3", 1]]
    lengths = digits.by_length(found)[["length", "tokens_per_number", "split_entropy"]]
    assert lengths.values.tolist() == [[3, 1, 0], [4, 2, 1]]
    assert digits.overall(found).iloc[0].tolist() == [5, 9 / 5, 1 / 5, 4 / 5, 1 / 2, 0]


def test_an_unknown_number_is_not_whole():
    row = digits.overall(splits(train(["12"], "word"), "12 34")).iloc[0]
    assert (row["kept_whole"], row["unknown_numbers"]) == (0.5, 0.5)


def test_digits_of_another_script_can_be_cut_between_bytes():
    found = splits(train(["a"], "byte-bpe"), "٢٠")
    assert found[["length", "tokens", "thousands_cuts"]].values.tolist() == [[2, 4, 0]]
    assert found["pattern"].tolist() == ["0.5+0.5+0.5+0.5"]


def test_a_space_in_the_token_does_not_count_as_a_digit():
    found = splits(train(["a 12"], "bpe", pretokenizer="gpt2"), "a 12")
    assert found[["tokens", "pattern"]].values.tolist() == [[1, "2"]]


def test_no_numbers():
    row = digits.overall(splits(train(["a"], "char"), "none here")).iloc[0]
    assert row["numbers"] == 0
    assert math.isnan(row["kept_whole"])


@pytest.mark.parametrize(("rule", "pattern"), [("left3", "3+1"), ("right3", "1+3"), ("runs", "4")])
def test_the_map_follows_the_digit_rule(rule, pattern):
    tokenizer = train(["2025"], "byte-bpe", digits=rule)
    numbers = digits.number_map(digits.Numbers.counting().splits(tokenizer))
    assert numbers["number"].tolist() == list(range(10_000))
    assert numbers["pattern"][2025] == pattern


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("007", ("", "007")),
        ("0.1+0.2 =", ("=", "0.3")),
        ("1,250 − 5,000.5", ("= -", "3,750.5")),
        ("9" * 40 + " + 1", ("=", "1" + "0" * 40)),
    ],
)
def test_sums_are_exact(text, last):
    assert place_value.parse_sum(text)[-1] == last


@pytest.mark.parametrize("text", ["", "1,5", "2 * 3", "one", "1" * 81])
def test_anything_else_is_explained(text):
    with pytest.raises(InputError, match="Type a number"):
        place_value.parse_sum(text)


def test_terms_line_up_on_the_units():
    tokenizer = train(["1234 + 5.5"], "byte-bpe")
    first, second, _ = place_value.align(place_value.parse_sum("1234 + 5.5"), tokenizer)
    assert [cell.place for cell in first] == [-4, -3, -2, -1]
    assert [cell.place for cell in second] == [-1, 0, 1]
    assert [cell.token - first[0].token for cell in first] == [0, 0, 0, 1]
