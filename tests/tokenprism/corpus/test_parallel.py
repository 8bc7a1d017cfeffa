import unicodedata

import pytest
import regex

from tokenizers_impl import InputError
from tokenprism.corpus.demos import DEMOS, demo_corpus, demo_parallel
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.holdout import hold_out
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.parallel import ParallelText
from tokenprism.corpus.parallel_reading import parallel_of
from tokenprism.corpus.reading import read_table


def parallel(files, **options):
    sources = [SourceFile(name, text.encode()) for name, text in files.items()]
    options = ReadOptions(**options)
    return parallel_of([read_table(source, options) for source in sources], options)


def test_misaligned_files_are_refused_with_both_counts():
    with pytest.raises(InputError, match=r"en\.txt has 2 lines and es\.txt has 3 lines"):
        parallel({"en.txt": "one\ntwo\n", "es.txt": "uno\n\ndos\n"})


def test_blank_lines_at_the_end_misalign_nothing():
    text = parallel({"en.txt": "one\ntwo", "es.txt": "uno\r\ndos\r\n\r\n"})
    assert sorted(text.rows) == [("one", "uno"), ("two", "dos")]


def test_a_missing_translation_is_counted():
    text = parallel({"en.txt": "one\ntwo\nthree\n", "es.txt": "uno\n \ntres\n"})
    assert ("two", "") in text.rows
    assert "1 translation missing" in text.notes[-1]


@pytest.mark.parametrize("names", [("en.txt", "de.txt"), ("a.en", "a.de"), ("en", "de")])
def test_languages_are_named_by_their_files(names):
    assert parallel(dict.fromkeys(names, "text")).languages == ("en", "de")


def test_ids_and_labels_are_not_languages():
    rows = [f"s{n},{n},{'good' if n % 2 else 'bad'},Sentence {n},Kalimat {n}" for n in range(8)]
    table = {"a.csv": "\n".join(["key,n,mood,en,id", *rows])}
    assert parallel(table).languages == ("en", "id")
    assert "“key”, “n” and “mood” not taken" in parallel(table).notes[0]
    assert parallel(table, languages=["ID", "mood"]).languages == ("id", "mood")


def test_one_language_is_refused():
    with pytest.raises(InputError, match="fewer than two languages"):
        parallel({"en.txt": "one\ntwo\n"})


def test_no_translation_of_an_evaluated_sentence_is_in_the_training_half():
    english = [f"sentence {number // 2}" for number in range(60)]
    french = [f"phrase {number}" for number in range(60)]
    training, evaluated = ParallelText.of("", {"en": english, "fr": french}, []).halves()
    assert len(evaluated.rows) == 30
    assert training.rows
    assert {row[0] for row in training.rows}.isdisjoint(row[0] for row in evaluated.rows)


def test_a_real_wide_table(shared):
    table = read_table(SourceFile.read(shared / "uploads/nusax_parallel_wide.csv"), ReadOptions())
    text = parallel_of([table], ReadOptions())
    assert (len(text.languages), len(text.rows), text.likely_reference()) == (12, 100, "english")


def test_the_bundled_set_is_complete_aligned_and_labelled():
    def digits(text):
        return {unicodedata.digit(digit) for digit in regex.findall(r"\d", text)}

    text = demo_parallel()
    english = text.languages.index("eng_Latn")
    assert (len(text.languages), len(set(text.rows))) == (20, 100)
    assert all(text.corpus.documents)
    assert "model-translated" in text.name
    for row in text.rows:
        assert all(digits(row[english]) - {0} <= digits(translation) for translation in row), row


@pytest.mark.parametrize("demo", DEMOS)
def test_every_demo_has_held_out_text_and_says_where_it_is_from(demo):
    corpus = demo_corpus(demo)
    split = hold_out(corpus)
    assert corpus.notes
    assert set(split.training.documents).isdisjoint(split.held_out.documents)
    assert len(split.training) == 8 if demo == "by-hand" else len(split.training) > 1_000


LONG = [
    (1, "en", "one"),
    (1, "de", "eins"),
    (2, "EN", "two"),
    (3, "de", "drei"),
    (3, "en", "three"),
]


@pytest.mark.parametrize("header", ["id,language,text", "Key,Lang,Sentence", "a,b,c", None])
def test_a_long_table_is_aligned_by_its_ids(header):
    lines = [f"{key},{language},{text} and so on" for key, language, text in LONG]
    text = parallel({"a.csv": "\n".join([header, *lines] if header else lines)})
    assert text.languages == ("en", "de")
    assert sorted(tuple(each[:4] for each in row) for row in text.rows) == [
        *(("one ", "eins"), ("thre", "drei"), ("two ", ""))
    ]
    assert "1 translation missing" in text.notes[-1]


def test_the_id_is_not_the_row_number_or_a_label():
    lines = [f"{n},news,{key},{language},{text}" for n, (key, language, text) in enumerate(LONG)]
    text = parallel({"a.csv": "\n".join(["id,domain,pair,lang,text", *lines])})
    assert "aligned by “pair”" in text.notes[0]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("language,text\nen,one\nde,eins", "no id column"),
        ("id,language,text\n1,en,one\n2,de,zwei", "not parallel text"),
        (
            "id,language,text\n1,en,one\n1,de,eins\n1,de,zwei",
            "two texts for “de” where “id” is “1”",
        ),
        ("id,language,text\n1,en,one\n1,de,eins\n,de,zwei", "row 3 of the data has no “id”"),
    ],
)
def test_a_long_table_that_cannot_be_aligned_says_why(table, cause):
    with pytest.raises(InputError, match=cause):
        parallel({"a.csv": table})


def test_a_real_translation_memory(shared):
    file = SourceFile.read(shared / "uploads/tico19.en-hi.tmx")
    text = parallel_of([read_table(file, ReadOptions())], ReadOptions())
    assert (text.languages, len(text.rows)) == (("en", "hi"), 3_071)
    assert ("and along with a fever", "और बुखार के साथ") in text.rows
    assert len(read_table(file, ReadOptions(text_column="hi")).columns["hi"]) == 3_071


def test_languages_are_shown_by_name_and_script():
    columns = {"news.jpn": "日本語の文です", "src": "Да", "en": "a", "eng_Latn": "b", "pt-BR": "1"}
    text = ParallelText.of("", {name: [cell] for name, cell in columns.items()}, [])
    assert list(text.labels.values()) == [
        *("Japanese · Han, Hiragana", "src · Cyrillic", "English · Latin (en)"),
        *("English · Latin (eng_Latn)", "Portuguese (Brazil)"),
    ]
    assert text.find("japanese") == text.find("ja") == "news.jpn"
