import contextlib
import csv
import gzip
import io
import json
import lzma
import random

import pytest

from tokenizers_impl import InputError
from tokenprism.corpus.archives import unpacked
from tokenprism.corpus.demos import demo_parallel
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.reading import read_corpus, read_table

TEXTS = [
    "Où est ma carte ?",
    'She said "no", twice; then left.',
    "One line\nand another.",
    " kept as is ",
]
ROWS = [[str(number), text, "ab"[number % 2]] for number, text in enumerate(TEXTS)]
HEADER = ["id", "text", "label"]


def read(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_corpus([SourceFile(name, data)], ReadOptions(**options))


def written(rows, **dialect):
    buffer = io.StringIO(newline="")
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return buffer.getvalue()


CLEAN = written([HEADER, *ROWS])
SAVED = {
    "clean.csv": CLEAN,
    "semicolons.csv": written([HEADER, *ROWS], delimiter=";"),
    "tabs.tsv": written([HEADER, *ROWS], delimiter="\t"),
    "tabs.CSV": written([HEADER, *ROWS], delimiter="\t"),
    "all quoted.csv": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "utf-16.csv": CLEAN.encode("utf-16"),
    "title.csv": written([["Export, May"], [], HEADER, *ROWS]),
    "padded title.csv": written([["Export", "", ""], HEADER, *ROWS]),
    "sep.csv": "sep=;\n" + written([HEADER, *ROWS], delimiter=";"),
    "empty rows.csv": written([[], HEADER, ROWS[0], ["", "", ""], *ROWS[1:], []]),
    "shouting.csv": written([["ID", " TEXT ", "Label"], *ROWS]),
    "other names.csv": written([["", "utterance", "intent"], *ROWS]),
    "text under source.csv": written(
        [["key", "source", "score"], *([n, t, n] for n, t, _ in ROWS)]
    ),
    "no header.csv": written(ROWS),
    "one column.csv": written([["text"], *([text] for text in TEXTS)]),
    "one column, title.csv": written(
        [["Export"], ["Made: May"], ["text"], *([text] for text in TEXTS)]
    ),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "packed.csv.xz": lzma.compress(CLEAN.encode()),
    "flat.jsonl": "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in ROWS),
    "nested.jsonl": "\n\n".join(json.dumps({"n": 1, "a": {"b": [text]}}) for text in TEXTS),
    "bare.ndjson": "\n".join(map(json.dumps, TEXTS)),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_a_table_is_saved_it_reads_alike(name):
    assert read(name, SAVED[name]).documents == TEXTS


@pytest.mark.parametrize(
    ("name", "content", "documents"),
    [
        (
            "a.txt",
            " one \n\n \ntwo\u2028too\x0cthree\r\nfour",
            [" one ", "two\u2028too\x0cthree", "four"],
        ),
        ("a.csv", "text\nDear all,\nhello\n", ["Dear all,", "hello"]),
        ("README", "a,b\nc,d\n", ["a,b", "c,d"]),
        (
            "a.csv",
            "text\nHello, world\nno comma\nA, b, c\n",
            ["Hello, world", "no comma", "A, b, c"],
        ),
        ("a.csv", 'id, text\n1, "one, two"\n2, three\n', ["one, two", "three"]),
        (
            "a.csv",
            "id,text\n1,a nul\0 here" + " and more" * 30 + "\n",
            ["a nul\0 here" + " and more" * 30],
        ),
        ("a.csv", f'id,text\n1,"{"long " * 50_000}"\n', ["long " * 50_000]),
        ("a.tsv", 'text\tn\n"Hi," she said\t1\n5" nail\t2\n', ['"Hi," she said', '5" nail']),
        ("a.tsv", 'text\tn\n"Open\t1\nclose"\t2\n', ['"Open', 'close"']),
    ],
    ids=lambda value: str(value)[:20],
)
def test_text_is_kept_as_it_is(name, content, documents):
    assert read(name, content).documents == documents


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("punctuation", ",;\t|")
@pytest.mark.parametrize("others", [[], ["label"]])
def test_regular_punctuation_is_not_taken_for_the_delimiter(delimiter, punctuation, others):
    texts = [punctuation.join(["Well", f" number {n}", " he said", " is fine."]) for n in range(30)]
    rows = [["text", *others], *([text, *["a"] * len(others)] for text in texts)]
    assert read("a.csv", written(rows, delimiter=delimiter)).documents == texts


def test_words_that_look_missing_or_numeric_stay_unchanged():
    words = ["null", "NA", "007", "1.50"]
    assert read("a.csv", written([["text"], *([word] for word in words)])).documents == words
    assert read("a.csv", written([["n", "text"], *enumerate(words)])).documents == words
    assert read("a.jsonl", '{"text": 1.50}\n{"text": "null"}\n').documents == ["1.50", "null"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_french_in_any_encoding(encoding):
    parallel = demo_parallel()
    french = [row[parallel.languages.index("fra_Latn")] for row in parallel.rows]
    assert read("a.txt", "\n".join(french).encode(encoding)).documents == french


def test_an_accent_after_much_ascii():
    assert read("a.txt", "plain words\n" * 50_000 + "café").documents[-1] == "café"


def test_groups_come_from_a_column_or_from_the_files():
    assert read("a.csv", CLEAN, group_column="LABEL").groups == ["a", "b", "a", "b"]
    assert read("a.csv", CLEAN).groups is None
    files = [SourceFile("a.txt", b"one\ntwo"), SourceFile("b.csv", b"text\nthree")]
    assert read_corpus(files, ReadOptions()).groups == ["a.txt", "a.txt", "b.csv"]


def test_the_guesses_can_be_overridden():
    assert read("a.csv", CLEAN, text_column="id").documents == ["0", "1", "2", "3"]
    assert read("a.csv", "hello\nworld\n", header=False).documents == ["hello", "world"]
    question = "What did you think of our service?"
    assert read("a.csv", f"{question}\nFine.\n", header=True).documents == ["Fine."]
    assert read("a.csv", f"{question}\nFine.\n", text_column=question).documents == ["Fine."]


def test_what_was_left_out_is_counted():
    (note,) = read("a.csv", "Title\nid;text\n1;one\n2;\n3;three\n").notes
    assert note == (
        "a.csv (ascii, separated by semicolons, 1 row above the header left out): "
        "2 documents from the column “text”; 1 row without text left out."
    )


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.txt", "", {}, "no text in a.txt"),
        ("a.txt", " \n", {}, "no text in a.txt"),
        ("a.csv", "", {}, "no text in a.csv"),
        ("a.csv", "text,label\n", {}, "no text in a.csv"),
        ("a.csv", "text,label\n,a\n,b\n", {}, "no text under “text”"),
        ("a.csv", CLEAN, {"text_column": "body"}, "no column “body”.*“id”, “text” and “label”"),
        ("a.txt", "words", {"group_column": "lang"}, "Plain text has no columns"),
        ("a.csv", 'id,text\n1,fine\n2,"never closed\n3,x\n', {}, "row 3: a quotation mark"),
        ("a.csv", "id,text\n1,fine\n2,oh, no\n3,x\n", {}, "row 3: 3 cells, where row 1 has 2"),
        ("a.csv", "Well, well, well.\nNo commas here.\n", {}, "row 2: 1 cell, where row 1 has 3"),
        ("a.jsonl", '{"text": "a"}\n{"text": }\n', {}, "line 2 is not JSON"),
        ("a.jsonl", '{"text": "cut \\ud83d"}', {}, "line 1 holds .*half of a character"),
        ("a.jsonl", "[" * 100_000, {}, "nested too deeply"),
        ("a.docx", b"PK\x03\x04" + bytes(100), {}, "a.docx is not text"),
        ("a.txt", ("déjà " * 50).encode()[:-2], {}, "damaged or cut off"),
        ("a.txt.gz", gzip.compress(b"text" * 100)[:-9], {}, "damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named(name, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content, **options)


def test_unpacking_stops_at_the_limit():
    with pytest.raises(InputError, match="limit of 1 MB"):
        unpacked([SourceFile("a.txt.xz", lzma.compress(bytes(3 << 20)), limit=1 << 20)])


def test_a_damaged_file_gives_documents_or_a_message():
    chance, read_whole = random.Random(0), 0
    for _ in range(600):
        name = chance.choice(list(SAVED))
        data = bytearray(SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name])
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 1, 5, 200])] = chance.choices(
                b'",;\t\n\r\\{[\0\xff a', k=2
            )
        with contextlib.suppress(InputError):
            assert all(text.strip() for text in read(name, bytes(data)).documents)
            read_whole += 1
    assert 100 < read_whole < 600


@pytest.mark.parametrize(
    ("path", "column", "group", "documents"),
    [
        ("uploads/banking77_test.csv", "text", "category", 3_080),
        ("uploads/gsm8k_test.jsonl", "question", None, 1_319),
        ("mgsm/mgsm_en.tsv", "column 1", None, 250),
        ("mgsm/mgsm_zh.tsv", "column 1", None, 250),
    ],
)
def test_real_tables_need_no_option(shared, path, column, group, documents):
    file = SourceFile.read(shared / path)
    table = read_table(file, ReadOptions())
    assert (table.text_column(), table.likely_group_column()) == (column, group)
    assert len(read_corpus([file], ReadOptions())) == documents


def test_real_files_are_read_in_the_encoding_that_their_names_give(shared):
    paths = sorted((shared / "uploads" / "encodings").iterdir())
    assert paths
    for path in paths:
        named = path.stem.rpartition("_")[2].removesuffix("-BOM")
        expected = path.read_text(encoding=named).removeprefix("\ufeff")
        assert SourceFile.read(path).decode().text == expected, path.name
