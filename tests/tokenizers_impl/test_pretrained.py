import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenizers_impl import InputError, from_json, train
from tokenizers_impl.tokenizer import Template


def covered(tokenizer, text):
    return [text.encode()[start:end].decode() for start, end in tokenizer.encode(text).spans]


def built(model, **stages):
    return from_json(json.dumps({"version": "1.0", "model": model, **stages}).encode())


def test_a_split_character_keeps_its_bytes_and_spans(published):
    encoding = published("gpt2").encode("a🦜b")
    assert encoding.tokens == ["a", "<0xF0><0x9F>", "<0xA6>", "<0x9C>", "b"]
    assert encoding.spans == [(0, 1), (1, 3), (3, 4), (4, 5), (5, 6)]
    assert encoding.exact


@given(text=st.text())
def test_byte_level_tokens_tile_any_text(published, text):
    tokenizer = published("gpt2")
    encoding = tokenizer.encode(text)
    bounds = [0, *(end for _, end in encoding.spans)]
    assert encoding.exact
    assert encoding.spans == list(zip(bounds, bounds[1:], strict=False))  # noqa: RUF007
    assert tokenizer.decode(encoding.ids) == text


@pytest.mark.parametrize("name", ["bert", "t5", "modernbert", "smollm2"])
@given(text=st.text("aÉé\u0301 \n\u200d\u00a0ﬁ中ქ1２कु\x04"))
def test_estimated_spans_are_in_order_and_in_the_text(published, name, text):
    spans = published(name).encode(text).spans
    assert all(0 <= start <= end <= len(text.encode()) for start, end in spans)
    assert [end for _, end in spans] == sorted(end for _, end in spans)


def test_tokens_are_found_in_text_that_was_changed_or_is_unknown(published):
    text = "Héllo ქართული Win10"
    assert covered(published("bert"), text) == ["Héllo", "ქართული", "Win", "10"]
    assert covered(published("t5"), text)[-4:] == [" ", "ქართული", " Win", "10"]
    assert not published("bert").encode(text).exact


def test_a_typed_special_token_is_plain_text(published):
    assert published("gpt2").count(["a<|endoftext|>b"]).tolist() == [9]


def test_the_text_goes_in_as_it_came(published):
    assert published("gpt2").count(["n\u00e9e", "ne\u0301e"]).tolist() == [2, 4]


def test_stored_padding_and_truncation_do_not_count(published):
    tokenizer = published("sentence-transformers/all-MiniLM-L6-v2")
    assert tokenizer.count(["hi", "hi " * 500]).tolist() == [1, 500]


def test_what_a_tokenizer_changes_is_found_out(published):
    bert, own = published("bert"), train(["कुल कल"], "bpe")
    assert bert.encode("कुल").ids == bert.encode("कल").ids
    assert own.encode("कुल").ids != own.encode("कल").ids
    assert bert.changes == ("case", "accents", "joiners", "white space")
    assert published("t5").changes == ("joiners", "compatibility forms", "white space")
    assert published("modernbert").changes == own.changes == ()
    assert train(["a"], lowercase=True).changes == ("case",)


@pytest.mark.parametrize(
    ("name", "size", "template"),
    [
        ("gpt2", 50_257, Template(50_256, (), (), ())),
        ("bert", 30_522, Template(0, (101,), (102,), (102,))),
        ("t5", 32_100, Template(0, (), (1,), (1,))),
        ("xlm-r", 250_002, Template(1, (0,), (2, 2), (2,))),
        ("modernbert", 50_368, Template(50_283, (50_281,), (50_282,), (50_282,))),
    ],
)
def test_size_and_special_tokens_are_the_model_s_own(published, name, size, template):
    assert (published(name).vocab_size, published(name).template) == (size, template)


def test_dropout_is_switched_off():
    model = {"type": "BPE", "dropout": 0.9, "vocab": {"a": 0, "aa": 1}, "merges": [["a", "a"]]}
    assert built(model).count(["aa"] * 50).sum() == 50


def test_byte_fallback_and_a_space_mark_are_spelt_out():
    vocabulary = ["▁", "a", "▁a", *(f"<0x{byte:02X}>" for byte in range(256))]
    tokenizer = built(
        {
            "type": "BPE",
            "byte_fallback": True,
            "vocab": {token: number for number, token in enumerate(vocabulary)},
            "merges": [["▁", "a"]],
        },
        normalizer={
            "type": "Sequence",
            "normalizers": [
                {"type": "Prepend", "prepend": "▁"},
                {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
            ],
        },
    )
    encoding = tokenizer.encode("a aé")
    assert encoding.tokens == [" a", " a", "<0xC3>", "<0xA9>"]
    assert (encoding.spans, encoding.exact) == ([(0, 1), (1, 3), (3, 4), (4, 5)], True)
    assert tokenizer.has_full_coverage


def test_a_tokenizer_that_raises_gives_a_message():
    tokenizer = built({"type": "Unigram", "vocab": [["a", -1.0]], "unk_id": None})
    with pytest.raises(InputError, match="failed on this text"):
        tokenizer.count(["b"])


@pytest.mark.parametrize("text", ["z" * 200_000, "1" * 200_000, " " * 1_100_000 + "a"], ids=len)
def test_one_huge_run(published, text):
    assert published("gpt2").decode(published("gpt2").ids([text]).values.tolist()) == text
