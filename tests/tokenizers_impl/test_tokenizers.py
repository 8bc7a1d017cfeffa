import os
import random
import subprocess
import sys
import unicodedata
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenizers_impl import (
    ALGORITHMS,
    DIGIT_RULES,
    PRETOKENIZERS,
    SPECIAL_TOKENS,
    InputError,
    train,
)
from tokenizers_impl.model import UNK
from tokenizers_impl.unigram import UnigramModel
from tokenprism.corpus.demos import demo_parallel

TEXTS = demo_parallel().corpus.documents
every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)
any_text = st.text() | st.sampled_from(TEXTS) | st.text(" \n\ta1.é中e\u0301İ")


@cache
def trained(algorithm, **options):
    return train(TEXTS, algorithm, 6_000, **options)


@given(text=any_text, pretokenizer=st.sampled_from(list(PRETOKENIZERS)))
def test_byte_level_round_trips_any_text(text, pretokenizer):
    exact = trained("byte-bpe", pretokenizer=pretokenizer, nfc=False)
    assert exact.decode(exact.encode(text).ids) == text
    default = trained("byte-bpe")
    assert default.decode(default.encode(text).ids) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("algorithm", ["char", "bpe", "unigram"])
def test_known_text_decodes_exactly(algorithm):
    tokenizer = trained(algorithm)
    assert [tokenizer.decode(tokenizer.encode(text).ids) for text in TEXTS[:60]] == TEXTS[:60]


@pytest.mark.parametrize("algorithm", ["word", "wordpiece"])
def test_white_space_is_dropped(algorithm):
    tokenizer = train(["tin tin, nit"], algorithm, 12)
    assert tokenizer.decode(tokenizer.encode("  tin\t nit,\n").ids) == "tin nit ,"


@every_algorithm
@given(texts=st.lists(any_text, max_size=4))
def test_bulk_and_single_encoding_agree(algorithm, texts):
    tokenizer = trained(algorithm)
    singles = [tokenizer.encode(text) for text in texts]
    batch = tokenizer.encode_batch(texts)
    assert tokenizer.count(texts).tolist() == [len(single.ids) for single in singles]
    assert [batch.ids[row].tolist() for row in range(len(texts))] == [each.ids for each in singles]
    assert list(zip(batch.starts, batch.ends, strict=True)) == [s for e in singles for s in e.spans]


@every_algorithm
@given(text=any_text, pretokenizer=st.sampled_from(["unicode", "gpt4"]))
def test_spans_spell_their_tokens(algorithm, text, pretokenizer):
    tokenizer = trained(algorithm, nfc=False, pretokenizer=pretokenizer)
    encoding, source, rest, position = tokenizer.encode(text), text.encode(), b"", 0
    for token, (start, end) in zip(encoding.ids, encoding.spans, strict=True):
        assert position <= start < end
        if token != UNK:
            covered = source[start:end].decode(errors="replace")
            assert tokenizer.decode([token]) in (covered, "##" + covered)
        rest, position = rest + source[position:start], end
    rest += source[position:]
    assert not (rest.decode().strip() if tokenizer.model.drops_whitespace else rest)


def test_spans_point_into_the_text_as_it_came():
    tokenizer = train(["née i̇ x"], "char", 50, lowercase=True)
    encoding = tokenizer.encode("x NE\u0301E İx")
    assert encoding.tokens == [*"x née i̇x"]
    assert encoding.spans == [
        (0, 1),
        (1, 2),
        (2, 3),
        (3, 6),
        (6, 7),
        (7, 8),
        (8, 10),
        (8, 10),
        (10, 11),
    ]


def test_a_character_split_over_tokens_shows_its_bytes():
    encoding = train(["ab"], "byte-bpe", 300).encode("a🦜b")
    assert encoding.tokens == ["a", "<0xF0>", "<0x9F>", "<0xA6>", "<0x9C>", "b"]
    assert encoding.spans == [(start, start + 1) for start in range(6)]


@every_algorithm
@pytest.mark.parametrize("pretokenizer", ["unicode", "whitespace"])
def test_a_typed_special_token_is_plain_text(algorithm, pretokenizer):
    tokenizer = train(["[PAD]", "[PAD]", "[CLS] [PAD]"], algorithm, 400, pretokenizer)
    assert len(set(tokenizer.vocabulary)) == tokenizer.vocab_size
    ids = tokenizer.encode("[PAD]").ids
    assert tokenizer.template.pad not in ids
    if (algorithm, pretokenizer) != ("word", "whitespace"):
        assert tokenizer.decode(ids).replace(" ", "") == "[PAD]"


@every_algorithm
def test_marks_are_kept_and_composed(algorithm):
    tokenizer = train(["कुल कल n\u00e9e"], algorithm, 300)
    assert tokenizer.encode("कुल").ids != tokenizer.encode("कल").ids
    assert tokenizer.encode("n\u00e9e").ids == tokenizer.encode("ne\u0301e").ids


@pytest.mark.parametrize(
    ("algorithm", "decoded"),
    [
        *[("word", "[UNK]"), ("wordpiece", "[UNK]"), ("byte-bpe", "tiQn")],
        *[("char", "ti[UNK]n"), ("bpe", "ti[UNK]n"), ("unigram", "ti[UNK]n")],
    ],
)
def test_an_unseen_character(algorithm, decoded):
    tokenizer = train(["tin tin"], algorithm, 300)
    assert tokenizer.decode(tokenizer.encode("tiQn").ids) == decoded


@pytest.mark.parametrize(("algorithm", "tokens"), [("bpe", 6), ("unigram", 2)])
def test_only_unigram_fuses_unknowns_and_only_within_a_piece(algorithm, tokens):
    assert train(["tin tin"], algorithm, 300).encode("QQQ???").ids == [UNK] * tokens


def test_a_unigram_tie_puts_the_longer_token_last():
    model = UnigramModel(["a", "aa"], np.log([0.5, 0.5]), 0)
    assert [model.vocabulary[token] for token in model.segment(["aaa"]).ids.values] == ["a", "aa"]


def test_wordpiece_gives_up_past_a_hundred_characters():
    tokenizer = train(["aa"], "wordpiece", 7)
    assert tokenizer.count(["a" * 100, "a" * 101]).tolist() == [100, 1]


def test_wordpiece_learns_no_first_token_that_looks_like_a_continuation():
    tokenizer = train(["## ## ### #"], "wordpiece", 100)
    assert tokenizer.encode("##").tokens == ["#", "#"]
    assert tokenizer.decode(tokenizer.encode("###").ids) == "# # #"


@pytest.mark.parametrize("algorithm", ["char", "bpe", "wordpiece", "unigram"])
def test_the_rarest_characters_give_way(algorithm):
    characters = [chr(0x4E00 + index) for index in range(600)]
    tokenizer = train(characters + characters[105:], algorithm, 500)
    assert (tokenizer.vocab_size, tokenizer.dropped_characters) == (500, 105)
    assert tokenizer.vocabulary[len(SPECIAL_TOKENS) :] == characters[105:]


def test_byte_level_names_its_minimum():
    assert train(["a"], "byte-bpe", 261).vocab_size == 261
    with pytest.raises(InputError, match="at least 261"):
        train(["a"], "byte-bpe", 260)


@pytest.mark.parametrize(
    ("algorithm", "size"),
    [("word", 6), ("char", 8), ("bpe", 10), ("byte-bpe", 263), ("wordpiece", 8), ("unigram", 9)],
)
def test_training_stops_when_the_pairs_run_out(algorithm, size):
    assert train(["ab ab"], algorithm, 500).vocab_size == size
    assert train(["ab ab"], algorithm, 10**12).vocab_size == size


@every_algorithm
@pytest.mark.parametrize("texts", [[], [""], [" \n"]])
def test_nothing_to_train_on(algorithm, texts):
    with pytest.raises(InputError, match="no text to train on"):
        train(texts, algorithm)


@pytest.mark.parametrize("option", ["algorithm", "pretokenizer", "digits", "wordpiece_score"])
def test_an_unknown_option_is_named(option):
    with pytest.raises(InputError, match=r"'nope'\. Choose from"):
        train(["a"], **{option: "nope"})


def test_an_id_outside_the_vocabulary_is_refused():
    with pytest.raises(InputError, match="-1"):
        trained("char").decode([-1])


@pytest.mark.parametrize("words", [["xa", "xb", "xc"], ["xc", "xb", "xa"]])
def test_a_tie_goes_to_the_smallest_ids(words):
    assert train(words, "bpe", 10).vocabulary[-1] == "xa"
    assert train([" ".join(words)], "bpe", 11).vocabulary[-1] == " x"
    assert train([" ".join(words)], "wordpiece", 10).vocabulary[-1] == "xa"


@every_algorithm
def test_the_order_of_the_texts_does_not_matter(algorithm):
    shuffled = random.Random(0).sample(TEXTS, len(TEXTS))
    assert train(shuffled, algorithm, 6_000).vocabulary == trained(algorithm).vocabulary


def test_the_hash_seed_does_not_matter():
    script = (
        "from tokenizers_impl import ALGORITHMS, train\n"
        "for name in ALGORITHMS: print(train(['xa xb xc ya yb yc'], name, 262).vocabulary)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("algorithm", ["bpe", "byte-bpe", "wordpiece"])
def test_a_smaller_vocabulary_is_the_start_of_a_larger(algorithm):
    assert train(TEXTS, algorithm, 4_000).vocabulary == trained(algorithm).vocabulary[:4_000]


@every_algorithm
@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("z" * 200_000, None),
        (" " * 1_100_000 + "a", None),
        *(("1" * 200_000, r) for r in DIGIT_RULES),
    ],
    ids=["letters", "spaces", *DIGIT_RULES],
)
def test_one_huge_run(algorithm, text, digits):
    tokenizer = train([text], algorithm, 300, digits=digits)
    batch = tokenizer.encode_batch([text])
    assert batch.ends[-1] == len(text)
    assert tokenizer.count([text]).tolist() == [len(batch.starts)]


@every_algorithm
def test_progress_rises_to_one_and_can_stop_the_training(algorithm):
    reports = []
    train(TEXTS, algorithm, 4_000, progress=reports.append)
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == (0, 1)

    def stop_after_splitting(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(TEXTS, algorithm, 4_000, progress=stop_after_splitting)
