"""`changes` is empty exactly if decoding reproduces the NFC text."""

import json

import pytest

from tests.tokenizers_impl.test_export import SAVABLE
from tokenizers_impl import ALGORITHMS, from_json, train

SOURCE_CODE = "def f(x):\n    return x"


def has_round_trip(tokenizer, text):
    return tokenizer.decode(tokenizer.encode(text).ids) == text


def load_edited(algorithm, texts=(SOURCE_CODE + " a",), **stages):
    """Return a tokenizer that the library runs, because its file is not as exported."""
    document = json.loads(train(texts, algorithm).to_json()) | {"added_tokens": []} | stages
    tokenizer = from_json(json.dumps(document).encode())
    assert not tokenizer.has_spans
    return tokenizer


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_trained_tokenizer_is_lossy_if_round_trip_differs(algorithm):
    tokenizer = train([SOURCE_CODE], algorithm)
    is_lossy = algorithm in ("word", "wordpiece")
    assert tokenizer.changes == (("white space",) if is_lossy else ())
    assert has_round_trip(tokenizer, SOURCE_CODE) is not is_lossy
    assert tokenizer.has_full_coverage is (not is_lossy and has_round_trip(tokenizer, "$🦜"))


@pytest.mark.parametrize("texts", [[SOURCE_CODE + " a"], ["中 文", "文中"]])
@pytest.mark.parametrize("algorithm", SAVABLE)
def test_library_backend_reports_the_same_changes(algorithm, texts):
    trained, loaded = train(texts, algorithm), load_edited(algorithm, texts)
    assert loaded.changes == trained.changes
    assert loaded.has_full_coverage is trained.has_full_coverage


@pytest.mark.parametrize(
    ("normalizer", "changes"),
    [
        ({"type": "Strip", "strip_left": True, "strip_right": True}, ("white space",)),
        ({"type": "Replace", "pattern": {"String": "’"}, "content": "'"}, ("some characters",)),
        ({"type": "Replace", "pattern": {"String": "#"}, "content": ""}, ("some characters",)),
        ({"type": "NFD"}, ()),
    ],
)
def test_changes_include_custom_normalizers(normalizer, changes):
    assert load_edited("byte-bpe", normalizer=normalizer).changes == changes


@pytest.mark.parametrize(
    ("name", "is_lossy", "has_full_coverage"),
    [
        ("gpt2", False, True),
        ("modernbert", False, True),
        ("smollm2", False, False),
        ("xlm-r", True, False),
        ("google-bert/bert-base-cased", True, False),
    ],
)
def test_pretrained_tokenizer_is_lossy_if_round_trip_differs(
    published, name, is_lossy, has_full_coverage
):
    tokenizer = published(name)
    assert ("white space" in tokenizer.changes) is bool(tokenizer.changes) is is_lossy
    assert has_round_trip(tokenizer, SOURCE_CODE) is not is_lossy
    assert tokenizer.has_full_coverage is has_round_trip(tokenizer, "a\x04") is has_full_coverage
