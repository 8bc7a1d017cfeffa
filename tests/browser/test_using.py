import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tokenprism.paths import DATA
from tokenprism.screens import SCREENS

MARKUP = "![x](/x.png) $a+b$ <b>hi</b> :smile:"


@pytest.mark.parametrize(
    ("path", "summary"),
    [
        ("uploads/banking77_test.csv", "banking77_test.csv: 3,080 documents"),
        ("bench/english_novels.txt.xz", "english_novels.txt: 163,191 documents"),
    ],
)
def test_a_real_upload_fills_every_screen(visitor, server, shared, path, summary):
    visitor.open(server)
    visitor.upload(shared / path)
    visitor.sees(summary)
    for name, screen in SCREENS.items():
        visitor.go_to(screen.title)
        visitor.is_filled(name)
        expect(visitor.main).to_contain_text(summary.partition(":")[0])


def test_the_download_holds_the_figures_of_the_command_line(visitor, server):
    path = DATA / "parallel" / "deu_Latn.txt"
    command = [sys.executable, "-m", "tokenprism", "compare", path, "--format=json"]
    expected = [
        (row["tokenizer"], row["tokens"]) for row in json.loads(subprocess.check_output(command))
    ]
    visitor.open(f"{server}?corpus=by-hand")
    visitor.upload(path)
    visitor.sees("deu_Latn.txt: 100 documents")
    assert [(row["tokenizer"], int(row["tokens"])) for row in visitor.download()] == expected


def test_settings_and_typed_text_survive_page_switches(visitor, server):
    visitor.open(f"{server}?corpus=by-hand")
    visitor.type("Vocabulary size", "40")
    visitor.sees("at least 261")
    visitor.type("Edit it, and press Enter", "zebra")
    visitor.sees("zebra")
    visitor.go_to("Fertility")
    assert "vocab_size=40" in visitor.page.url
    visitor.go_to("Overview")
    expect(visitor.field("Vocabulary size")).to_have_value("40")
    expect(visitor.field("Edit it, and press Enter")).to_have_value("zebra")
    assert {row["vocab_size"] for row in visitor.download() if row["tokenizer"] == "bpe"} == {"40"}


def test_training_shows_progress_and_gives_way_to_a_new_setting(visitor, server, shared):
    visitor.open(f"{server}?corpus=by-hand")
    visitor.upload(shared / "bench" / "multilingual_handbook.txt.xz")
    bar = visitor.page.get_by_test_id("stProgress")
    bar.get_by_text("Training Unigram").wait_for()
    visitor.select("Corpus", "Eight short sentences")
    visitor.sees("Eight short sentences: 12 documents")
    expect(bar).to_have_count(0)

    # Had that training run to its end, it would now come from the cache.
    visitor.select("Corpus", "Yours: multilingual_handbook.txt")
    expect(bar).to_contain_text("Training Unigram", timeout=20_000)


def test_bad_input_leaves_the_corpus_in_use(visitor, server):
    visitor.open(f"{server}?corpus=by-hand")
    visitor.paste_corpus("one two\nthree")
    visitor.sees("Pasted text: 2 documents, 3 words and 12 characters")
    visitor.page.keyboard.press("Escape")
    for files, cause in [
        ({"bad.jsonl": "{oops"}, "bad.jsonl, line 1 is not JSON"),
        ({"header.csv": "text,label\n"}, "no text in header.csv"),
        ({"marks.txt": "?!"}, "has no words"),
    ]:
        visitor.upload(files)
        visitor.sees(cause)
        expect(visitor.main).to_contain_text("Pasted text: 2 documents")
    visitor.upload({"a.txt": "one", "b.txt": "two\nthree"})
    visitor.sees("2 files: 3 documents")
    expect(visitor.error).to_have_count(0)


def test_columns_can_be_chosen(visitor, server):
    visitor.open(f"{server}/corpus?corpus=by-hand")
    visitor.upload({"a.csv": "title,text,team\nHi,one two three,x\nYo,four five,y\n"})
    visitor.sees("2 documents, 5 words")
    visitor.select("Text column", "title")
    visitor.sees("2 documents, 2 words")
    visitor.select("Group column", "team")
    visitor.go_to("OOV rate")
    expect(visitor.main).not_to_contain_text("has no groups")


def test_an_upload_is_not_seen_by_another_visitor(visitor, server, browser):
    visitor.open(f"{server}?corpus=by-hand")
    visitor.upload({"private.txt": "secret words"})
    visitor.sees("private.txt: 1 document")
    with browser.new_context() as context:
        other = context.new_page()
        other.goto(visitor.page.url)
        expect(other.locator(".tp-error")).to_contain_text("made from an upload")
        assert "private.txt" not in other.content()


def test_uploaded_parallel_text(visitor, server, shared):
    visitor.open(f"{server}/tax?corpus=by-hand")
    visitor.main.get_by_text("Use your own parallel text").click()
    visitor.upload({"en.txt": "one\ntwo\n", "es.txt": "uno\n\ndos\n"}, visitor.main)
    visitor.sees("en.txt has 2 lines and es.txt has 3 lines")
    visitor.upload([DATA / "parallel" / f"{c}.txt" for c in ("eng_Latn", "tha_Thai")], visitor.main)
    visitor.sees("Thai needs")
    visitor.upload(shared / "uploads" / "nusax_parallel_wide.csv", visitor.main)
    visitor.sees("as many tokens as english")
    visitor.select("Reference language", "acehnese · Latin")
    visitor.sees("as many tokens as acehnese")
    visitor.main.get_by_text("A mix with parallel text", exact=True).click()
    visitor.sees("With Byte-level BPE trained on the mix")
    assert len(visitor.download()) == 12 * 6


def test_a_second_corpus_can_be_uploaded(visitor, server):
    visitor.open(f"{server}/oov?corpus=by-hand")
    visitor.upload({"other.txt": "the zebra"}, visitor.main)
    visitor.sees("Word-level cannot spell 50.0% of the running words")


def test_markup_is_shown_as_typed_and_nothing_is_fetched(visitor, server):
    name = f"{MARKUP.replace('/', '')}.csv"
    rows = "".join(f"{MARKUP} {number},{MARKUP}\n" for number in range(40))
    visitor.open(f"{server}?corpus=by-hand&pretokenizer=whitespace")
    visitor.upload({name: f"{MARKUP},language\n{rows}"})
    visitor.sees(f"{name}: ")
    visitor.type("Edit it, and press Enter", MARKUP)
    visitor.sees("<b>hi</b>")
    for screen in SCREENS.values():
        visitor.go_to(screen.title)
        expect(visitor.page.locator("b, .katex, img[src*='x.png']")).to_have_count(0)
    visitor.go_to("Corpus")
    visitor.upload({"b.csv": f"{MARKUP},id\nsome text,1\n"})
    visitor.sees(f"from the column “{MARKUP}”")
    expect(visitor.page.locator("b, .katex, img[src*='x.png']")).to_have_count(0)
    assert not [url for url in visitor.requests if "x.png" in url]


def test_tokens_that_break_charts_get_one_mark_each(visitor, server):
    visitor.open(f"{server}/softmax?corpus=by-hand&algorithms=word&pretokenizer=whitespace")
    visitor.upload({"a.txt": "the __proto__ the constructor"})
    visitor.sees("a.txt: 1 document")
    heatmap = visitor.charts.first
    cells = heatmap.locator(".mark-rect.role-mark").nth(1).locator("path")
    expect(cells).to_have_count(6 * 6)
    expect(heatmap.get_by_text("__proto__", exact=True)).to_have_count(2)
    expect(heatmap.get_by_text("the", exact=True)).to_have_count(4)
    visitor.main.get_by_text("Causal mask", exact=True).click()
    expect(cells).to_have_count(6 * 7 // 2)


def test_a_formula_is_text_in_a_download(visitor, server):
    visitor.open(f"{server}/softmax?corpus=by-hand&algorithms=word&pretokenizer=whitespace")
    visitor.upload({"a.txt": "=1+1"})
    visitor.sees("a.txt: 1 document")
    visitor.main.get_by_text("Table of scores and weights").click()
    expect(visitor.main.get_by_role("button", name="Download CSV")).to_have_count(2)
    assert {row["key_token"] for row in visitor.download(1)} == {"[CLS]", "'=1+1", "[SEP]"}
