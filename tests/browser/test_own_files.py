"""Production tokenizers, exported ones, other file formats and NTREX-128."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.driver import serving
from tests.servers import ntrex_from
from tests.tokenprism.corpus.test_formats import workbook
from tokenprism.corpus import ntrex
from tokenprism.corpus.languages import name_and_code


def test_a_name_can_be_typed_but_a_path_is_not_read(visitor, server, published, tmp_path):
    published("google-bert/bert-base-cased")
    visitor.open(f"{server}?corpus=by-hand&algorithms=bpe")
    visitor.add("Production tokenizers", "google-bert/bert-base-cased")
    visitor.sees("Lossy: google-bert/bert-base-cased changes joiners")
    (path := tmp_path / "tokenizer.json").write_bytes(visitor.save("BPE").read_bytes())
    visitor.add("Production tokenizers", str(path))
    visitor.sees("is not a Hugging Face name")
    assert [row["vocab_size"] for row in visitor.download()][1:] == ["28996"]


def test_a_downloaded_tokenizer_gives_the_same_figures_when_uploaded(visitor, server):
    visitor.open(f"{server}?algorithms=word&vocab_size=500")
    file = visitor.save("Word-level").read_bytes()
    assert len(json.loads(file)["model"]["vocab"]) == 500
    visitor.upload_tokenizer("__proto__", file)
    trained, uploaded = visitor.download()
    level = dict.fromkeys(("fertility_level", "oov_rate_level"), "word")
    assert uploaded == trained | level | {"tokenizer": "upload:__proto__"}
    expect(visitor.charts.first.locator(".mark-rect.role-mark path")).to_have_count(2)


def test_what_was_guessed_can_be_overruled(visitor, server):
    visitor.open(f"{server}/corpus?corpus=by-hand")
    visitor.upload({"a.xlsx": workbook(Short=[["text"], ["one"]], Long=[["note"], ["a b"], ["c"]])})
    visitor.sees("sheet “Long” of 2")
    visitor.select("Sheet", "Short")
    visitor.sees("a.xlsx: 1 document, 1 word")
    visitor.select("Header row", "no")
    visitor.sees("a.xlsx: 2 documents, 2 words")
    visitor.upload({"a.md": "one\ntwo\n\nthree\n"})
    visitor.sees("a.md: 3 documents")
    visitor.select("A document is a", "paragraph")
    visitor.sees("a.md: 2 documents")


def test_a_refused_file_can_be_read_another_way(visitor, server):
    visitor.open(f"{server}?corpus=by-hand")
    visitor.upload({"a.csv": "Well, well, well.\nNo commas here.\n"})
    visitor.sees("row 2: 1 cell, where row 1 has 3")
    visitor.main.get_by_text("Read it another way").click()
    visitor.select("Separated by", "tabs")
    visitor.sees("a.csv: 2 documents, 6 words")


@pytest.fixture
def with_ntrex(shared, tmp_path):
    with (
        ntrex_from(shared) as (url, _),
        serving(tmp_path, TOKENPRISM_NTREX_URL=url, TOKENPRISM_CACHE_DIR=str(tmp_path)) as app,
    ):
        yield app


def test_human_translations_are_one_click_away(visitor, with_ntrex):
    visitor.open(f"{with_ntrex}/tax?corpus=by-hand&algorithms=byte-bpe")
    visitor.main.get_by_role("button", name="Use human translations").click()
    visitor.sees("answered 404. Figures across languages are for the bundled, model-translated")
    visitor.main.get_by_text("Languages of NTREX-128").click()
    visitor.main.get_by_role("button", name="Clear all").click()
    visitor.sees("Choose at least two languages")
    for code in ("eng", "hin"):
        visitor.add("Languages", name_and_code(code))
    visitor.sees("Parallel text: NTREX-128. Measured on 999 aligned sentences")
    expect(visitor.main).to_contain_text("Federmann")


def test_128_languages_stay_readable(visitor, server):
    codes = list(ntrex.checksums())
    rows = [f"{n},{code},line {n} {'x ' * at}" for n in range(6) for at, code in enumerate(codes)]
    visitor.open(f"{server}/tax?corpus=by-hand&algorithms=byte-bpe")
    visitor.main.get_by_text("Use your own parallel text").click()
    visitor.upload({"long.csv": "\n".join(["id,language,text", *rows])}, visitor.main)
    visitor.sees("Zulu needs")
    bars = visitor.charts.first.locator(".mark-rect.role-mark path")
    expect(bars).to_have_count(25 + 1)
    visitor.main.get_by_text("All 128").click()
    expect(bars).to_have_count(128)
    assert len(visitor.download()) == 128
