from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from tokenizers_impl import train
from tokenprism.ui.chips import MAX_CHIPS, Chips, chip_row

BYTES = train(["ab"], "byte-bpe")


def chips(tokenizer, text):
    row = ElementTree.fromstring(chip_row("", "bpe", text, tokenizer))
    return [list(chip.itertext()) for line in row[1] for chip in line]


def test_a_split_character_stands_over_its_bytes():
    assert chips(BYTES, "a🦜 b") == [["a"], ["🦜", "F0", "9F", "A6", "9C"], ["␣"], ["b"]]


def test_what_reads_as_one_character_stays_together():
    assert [chip[0] for chip in chips(BYTES, "कि👩‍🏫")] == ["कि", "👩‍🏫"]
    assert chips(train(["कि"], "char"), "कि") == [["कि", "क", "◌ि"]]


def test_each_line_has_its_direction_and_each_token_its_facts():
    lines = ElementTree.fromstring(Chips.of("ab\nاب", BYTES, BYTES.usage(["ab"]).per_id).lines())
    assert [line.get("dir") for line in lines] == ["ltr", "rtl"]
    assert lines[0][0].get("title") == "id 261 · bytes 61 62 · 1 time in the corpus"
    assert lines[0][1].findtext("bdi") == "↵"


def test_unknown_text_stands_over_its_token():
    assert chips(train(["tin"], "word"), "tin <b>") == [["tin"], *([c, "[UNK]"] for c in "<b>")]


@given(st.text("<>&\"'ae\u0301🦜中İ"))
def test_chips_spell_any_text_and_add_no_markup(text):
    assert "".join(chip[0] for chip in chips(BYTES, text)).replace("◌", "") == text


def test_a_very_long_text_says_how_much_is_not_shown():
    assert chips(BYTES, "x" * (MAX_CHIPS + 7))[-1] == ["… 7 more"]
