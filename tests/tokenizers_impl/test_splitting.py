import random
import sys
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from tokenizers_impl import (
    DIGIT_RULES,
    PRETOKENIZERS,
    Documents,
    InputError,
    Recipe,
    chunks,
    shapes,
)
from tokenizers_impl.distinct import distinct
from tokenizers_impl.normalizer import Normalizer, compose, origins
from tokenizers_impl.pretokenizers import all_patterns, word_pattern
from tokenizers_impl.progress import silent
from tokenizers_impl.strings import Strings, packed, utf8
from tokenizers_impl.whitespace import WHITESPACE

AWKWARD = (
    "    \n\r\t\x1c\x85\xa0\u2003\u3000abSsſllLver''’129٣.!Σİe\u0301\u0323\u0e48\u0e38\u200d中ሀ🦜"
)

PUBLISHED = {
    "gpt2": r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    "gpt4": (
        r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
        r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    ),
}


def pieces_of(texts, **options):
    held = Documents(texts)
    split = held.split(Recipe(**options).splitter)
    return [
        [split.pieces[piece] for chunk in held.chunk_ids[row] for piece in split.piece_ids[chunk]]
        for row in range(len(held))
    ]


@pytest.mark.parametrize("pretokenizer", PRETOKENIZERS)
@given(
    texts=st.lists(st.text(AWKWARD, max_size=40), max_size=5),
    digits=st.sampled_from([None, *DIGIT_RULES]),
    nfc=st.booleans(),
    lowercase=st.booleans(),
)
def test_splitting_by_chunk_equals_splitting_whole(pretokenizer, texts, digits, nfc, lowercase):
    options = {"pretokenizer": pretokenizer, "digits": digits, "nfc": nfc, "lowercase": lowercase}
    splitter = Recipe(**options).splitter
    normalised = [splitter.normalizer(text) for text in texts]
    found = pieces_of(texts, **options)
    assert found == [regex.findall(splitter.pattern, text) for text in normalised]
    assert ["".join(pieces) for pieces in found] == normalised


@pytest.mark.parametrize("pattern", sorted({*all_patterns(), *map(word_pattern, all_patterns())}))
def test_cutting_by_shape_equals_cutting_the_text(pattern):
    chance, letters = random.Random(0), sorted(set(AWKWARD))
    texts = [
        "".join(
            chance.choice(letters + list("' '")) * chance.choice([1, 1, 1, 2, 3, 5])
            for _ in range(8)
        )
        for _ in range(3_000)
    ]
    pieces, ids = shapes.cut(Strings(utf8(texts)), pattern, silent, terminal_count=len(texts))
    found = [[pieces[number] for number in row] for row in ids.tolist()]
    assert found == [regex.findall(pattern, text) for text in texts]


def test_no_character_that_nfc_changes_is_passed_over():
    points = (point for point in range(0x20000) if not 0xD800 <= point < 0xE000)
    texts = [unicodedata.normalize(form, chr(point)) for point in points for form in ("NFD", "NFC")]
    texts += [f"a{chr(point)}" for point in range(0x300, 0xD800)] + ["\U0002f800", "\u0e48\u0e38"]
    assert list(Normalizer().each(Strings(utf8(texts)))[0]) == list(map(compose, texts))


@given(
    st.lists(st.sampled_from([b"", b"\0", b"a", b"a\0", b"12345678", b"123456789"]) | st.binary())
)
def test_equal_rows_and_no_others_get_one_number(rows):
    kinds = list(dict.fromkeys(rows))
    assert distinct(packed(rows))[1].tolist() == list(map(kinds.index, rows))


def test_the_table_of_distinct_rows_grows():
    rows = [b"long and much alike %d" % (number % 150_000) for number in range(200_000)]
    assert distinct(packed(rows))[1].tolist() == [n % 150_000 for n in range(200_000)]


@pytest.mark.parametrize("name", PUBLISHED)
@given(text=st.text(AWKWARD, max_size=60))
def test_named_patterns_cut_as_the_published_ones(name, text):
    assert pieces_of([text], pretokenizer=name, nfc=False) == [regex.findall(PUBLISHED[name], text)]


@pytest.mark.parametrize(
    ("text", "options", "pieces"),
    [
        ("किताब पढ़ो", {"nfc": False}, ["किताब", " पढ़ो"]),
        ("می\u200cروم", {}, ["می\u200cروم"]),
        ("I'd don’t O'Shea", {}, ["I", "'d", " don", "’t", " O", "'", "Shea"]),
        ("a  b?! 1234", {}, ["a", " ", " b", "?!", " ", "123", "4"]),
        ("1234567", {"digits": "runs"}, ["1234567"]),
        ("123", {"digits": "single"}, ["1", "2", "3"]),
        ("1234567", {"digits": "left3"}, ["123", "456", "7"]),
        (
            "1234567x12345x123",
            {"digits": "right3"},
            ["1", "234", "567", "x", "12", "345", "x", "123"],
        ),
        ("a1, b", {"pretokenizer": "whitespace"}, ["a1,", " b"]),
        ("a12, b", {"pretokenizer": "whitespace", "digits": "runs"}, ["a", "12", ",", " b"]),
        ("ΟΔΟΣ", {"lowercase": True}, ["οδοσ"]),
    ],
)
def test_pieces(text, options, pieces):
    assert pieces_of([text], **options) == [pieces]


def test_gpt4_keeps_trailing_whitespace_whole_only_at_the_end_of_a_document():
    texts = ["a\n  ", "a\n   b", "a\n  ", "", "\r\u3000", "a.\n  "]
    assert pieces_of(texts, pretokenizer="gpt4") == [
        ["a", "\n  "],
        ["a", "\n", "  ", " b"],
        ["a", "\n  "],
        [],
        ["\r\u3000"],
        ["a", ".\n", "  "],
    ]
    counts = Documents(texts[:3], in_order=False).piece_counts(Recipe(pretokenizer="gpt4").splitter)
    assert dict(counts.most_frequent(9)) == {"a": 3, "\n  ": 2, "\n": 1, "  ": 1, " b": 1}


@given(texts=st.lists(st.text("a. \n\r\t\xa0\u3000中", max_size=8), max_size=8))
def test_gpt4_matches_cl100k_base_on_whitespace_runs(texts):
    expected = [regex.findall(PUBLISHED["gpt4"], text) for text in texts]
    assert pieces_of(texts, pretokenizer="gpt4") == expected


def test_batches_change_nothing(monkeypatch):
    texts = [f"w{n % 7} É{n % 3}  x{n}" for n in range(200)]
    whole = pieces_of(texts, lowercase=True)
    monkeypatch.setattr(chunks, "_BATCH_CHARACTERS", 50)
    monkeypatch.setattr(shapes, "_BATCH_BYTES", 20)
    assert pieces_of(texts, lowercase=True) == whole
    assert len(Documents(texts).chunks) == len(set(Documents(texts).chunks))


def test_the_table_of_white_space_is_complete():
    assert "".join(regex.findall(r"\s", "".join(map(chr, range(sys.maxunicode + 1))))) == WHITESPACE


@given(
    text=st.text() | st.text(AWKWARD + "\u1100\u1161\u11a8\u0323\u0958"), lowercase=st.booleans()
)
def test_every_normalised_byte_has_an_origin(text, lowercase):
    normalizer = Normalizer(lowercase=lowercase)
    starts, ends = origins(text, normalizer)
    assert len(starts) == len(normalizer(text).encode())
    assert sorted(starts) == list(starts)
    assert {
        byte for start, end in zip(starts, ends, strict=True) for byte in range(start, end)
    } == set(range(len(text.encode())))


@given(st.text())
def test_lower_casing_goes_character_by_character(text):
    composed = unicodedata.normalize("NFC", text)
    assert Normalizer(lowercase=True)(text) == "".join(character.lower() for character in composed)


@given(st.text("e\u0301\u0323\u0344\u0f73\u093f\u0b47\u0b3e", min_size=1, max_size=6))
def test_a_pile_of_marks_composes_as_python_would(marks):
    text = "e" + marks * 1_000
    assert compose(text) == unicodedata.normalize("NFC", text)


def test_half_a_character_is_named():
    with pytest.raises(InputError, match="ud83d"):
        Documents(["cut \ud83d"])
