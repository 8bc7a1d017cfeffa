"""Workbooks, Parquet, JSON, TMX and archives."""

import contextlib
import gzip
import io
import json
import random
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pandas as pd
import pytest

from tests.tokenprism.corpus.test_reading import CLEAN, HEADER, ROWS, TEXTS, read
from tokenizers_impl import InputError
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.reading import read_corpus, read_table

FRAME = pd.DataFrame(ROWS, columns=HEADER)
RECORDS = FRAME.to_dict("records")


def workbook(hidden=(), **sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def rezipped(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in members.values())
    return zipped({name: content.replace(old, new) for name, content in members.items()})


def tmx(*segments, head=""):
    units = "".join(f'<tu><tuv xml:lang="fr"><seg>{each}</seg></tuv></tu>' for each in segments)
    return f'<?xml version="1.0" encoding="UTF-8"?>{head}<tmx><body>{units}</body></tmx>'


SHEET = workbook(Data=[HEADER, *ROWS])
SAVED = {
    "plain.xlsx": SHEET,
    "cover sheet.xlsx": workbook(Cover=[["Read me"]], Data=[HEADER, *ROWS]),
    "hidden sheet.xlsx": workbook(["Old"], Old=[HEADER, *ROWS * 3], Data=[HEADER, *ROWS]),
    "offset.xlsx": workbook(Data=[[], [None, "Title"], *([None, *r] for r in [HEADER, *ROWS])]),
    "no header.xlsx": workbook(Data=[[int(n), text] for n, text, _ in ROWS]),
    "wrong size.xlsx": rezipped(SHEET, b'ref="A1:C5"', b'ref="A1:A1"'),
    "windows.xlsx": rezipped(SHEET, b"One line\n", b"One line_x000D_\n"),
    "flat.parquet": FRAME.assign(vector=[[0.5] * 9] * 4, image=b"\xff").to_parquet(),
    "nested.parquet": pd.DataFrame({"turn": [{"n": 1, "say": [t]} for t in TEXTS]}).to_parquet(),
    **{f"{orient}.json": FRAME.to_json(orient=orient) for orient in ("columns", "index", "split")},
    **{f"{orient}.json": FRAME.to_json(orient=orient) for orient in ("records", "table", "values")},
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "strings.json": json.dumps(TEXTS, indent=2).encode("utf-16"),
    "wrapped.json": json.dumps({"message": "ok", "result": {"tags": ["x"], "items": RECORDS}}),
    "by key.json": json.dumps({"a": TEXTS[0], "b": {"c": TEXTS[1], "d": TEXTS[2]}, "e": TEXTS[3]}),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "array.jsonl": json.dumps(RECORDS, indent=1),
    "pretty.jsonl": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "memory.tmx": tmx(*map(escape, TEXTS), head='<!DOCTYPE tmx SYSTEM "tmx14.dtd">'),
    "utf-16.tmx": tmx(*map(escape, TEXTS)).replace("UTF-8", "UTF-16").encode("utf-16"),
    "mac.zip": zipped({"d/": "", "d/a.csv": CLEAN, "__MACOSX/d/._a.csv": "x", "d/.DS_Store": "x"}),
    "twice.zip": zipped({"a.xlsx.gz": gzip.compress(SHEET)}),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_documents(name):
    assert read(name, SAVED[name]).documents == TEXTS


@pytest.mark.parametrize(
    ("unit", "documents"),
    [
        ("line", ["# Title", "one", " two"]),
        ("paragraph", ["# Title", "one\n two"]),
        ("file", ["# Title\n \n\none\n two\n"]),
    ],
)
def test_a_document_is_a_line_a_paragraph_or_the_file(unit, documents):
    assert read("a.md", "# Title\r\n \r\n\r\none\r\n two\r\n", unit=unit).documents == documents


def test_the_sheet_is_named_and_can_be_chosen():
    book = workbook(Short=[["text"], [7], [True], [1.5]], Long=[HEADER, *ROWS])
    assert "sheet “Long” of 2" in read("a.xlsx", book).notes[0]
    assert read("a.xlsx", book, sheet="short").documents == ["7", "TRUE", "1.5"]


def test_encoding_and_delimiter_can_be_overruled():
    assert read("a.txt", "ж".encode("koi8-r"), encoding="koi8-r").documents == ["ж"]
    assert read("a.csv", "a;b,c\nd;e,f\n", delimiter=";", header=False).documents == ["b,c", "e,f"]


def test_a_memory_s_formatting_codes_are_not_its_text():
    corpus = read("a.tmx", tmx("<bpt>&lt;b></bpt>Très <hi>bien</hi><ept>&lt;/b></ept> &amp; vite"))
    assert corpus.documents == ["Très bien & vite"]
    assert "2 formatting codes left out" in corpus.notes[0]


ENTITY = '<!DOCTYPE tmx [<!ENTITY e "expanded">]>'


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.tmx", tmx("&e;", head=ENTITY), {}, "declares XML entities"),
        ("a.xlsx", rezipped(SHEET, b"<worksheet", ENTITY.encode() + b"<worksheet"), {}, "entities"),
        ("a.tmx", tmx("a & b"), {}, "not well-formed XML.*line 1"),
        ("a.tmx", tmx("<hi>" * 5_000 + "</hi>" * 5_000), {}, "nested too deeply"),
        ("a.json", '{"a":' * 101 + '"x"' + "}" * 101, {}, "limit is 100 levels"),
        ("a.json", '[\n{"text": "a"},\n]', {}, "line 3 is not JSON"),
        ("a.xlsx", SHEET, {"sheet": "x"}, "no sheet “x”. Its sheets are “Data”"),
        ("a.xlsx", CLEAN, {}, "not a .xlsx file"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(99), {}, "needs a password"),
        ("a.parquet", CLEAN, {}, "not a Parquet file"),
        ("a.zip", zipped({}), {}, "holds no files"),
        ("a.zip", zipped({"b.png": b"\x89PNG\r\n\x1a\n" + bytes(99)}), {}, "b.png is not text"),
        ("a.gz.gz.gz", gzip.compress(gzip.compress(gzip.compress(b"a"))), {}, "inside 2 others"),
        ("a.tar.gz", gzip.compress(b"a"), {}, "tar archive"),
        ("a.txt", "é", {"encoding": "ascii"}, "is not ascii"),
        ("a.txt", "é", {"encoding": "hex"}, "no text encoding “hex”"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named(name, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content, **options)


LONG = "words " * 5_000


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.zip", zipped({"a.txt": LONG * 20, "b.txt": LONG * 20}), "limit of 1 MB"),
        ("a.zip", zipped({f"{n}.txt": "" for n in range(10_001)}), "limit of 10,000 files"),
        ("a.xlsx", rezipped(SHEET, b"<sheetData>", b" " * 5_000_000 + b"<sheetData>"), "of 4 MB"),
        ("a.xlsx", workbook(Data=[[LONG]] * 40), "limit of 1 MB"),
        ("a.parquet", pd.DataFrame({"text": [LONG] * 4_000}).to_parquet(), "limit of 1 MB"),
        ("a.parquet", pd.DataFrame({"text": [None] * 300_000}).to_parquet(), "262,144 cells"),
        ("a.jsonl", "".join(f'{{"{n}":"a"}}\n' for n in range(1_000)).encode(), "262,144 cells"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_small_file_cannot_unpack_past_the_limit(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_corpus([SourceFile(name, content, limit=1 << 20)], ReadOptions())


def test_a_damaged_file_gives_documents_or_a_message():
    chance, read_whole = random.Random(0), 0
    for _ in range(900):
        name = chance.choice(list(SAVED))
        data = bytearray(SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name])
        at = chance.randrange(len(data))
        data[at : at + chance.choice([1, 2, 9])] = chance.choices(b'"<>&,:{}[]\0\xff a1', k=2)
        with contextlib.suppress(InputError):
            assert all(text.strip() for text in read(name, bytes(data)).documents)
            read_whole += 1
    assert 100 < read_whole < 900


@pytest.mark.parametrize(
    ("path", "column", "documents"),
    [
        ("ReportedIssues.xlsx", "Description", 5),
        ("graphrag_text_units.parquet", "text", 42),
        ("tico19.en-hi.tmx", "text", 2 * 3_071),
    ],
)
def test_real_files_need_no_option(shared, path, column, documents):
    file = SourceFile.read(shared / "uploads" / path)
    assert read_table(file, ReadOptions()).text_column() == column
    assert len(read_corpus([file], ReadOptions())) == documents
