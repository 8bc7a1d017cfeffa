import random
import unicodedata
from itertools import product

import pytest
import regex

from tests.tokenprism.test_cli import ENGLISH, lines, rows
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import demo_parallel
from tokenprism.corpus.duplicates import compute_duplicate_keys
from tokenprism.corpus.holdout import Method, hold_out
from tokenprism.corpus.overlap import overlaps
from tokenprism.corpus.sentences import by_sentence

TEXTS = [f"Café number {number} is open." for number in range(2_000)]


def test_a_fifth_is_held_out_with_its_groups():
    split = hold_out(Corpus("", TEXTS, groups=[text[::-1] for text in TEXTS]))
    assert split.method is Method.DOCUMENT
    assert len(split.held_out) / len(TEXTS) == pytest.approx(0.2, abs=0.03)
    assert sorted(split.training.documents + split.held_out.documents) == sorted(TEXTS)
    assert split.held_out.groups == [text[::-1] for text in split.held_out.documents]


def test_the_order_of_rows_does_not_matter():
    shuffled = random.Random(0).sample(TEXTS, len(TEXTS))
    first, second = hold_out(Corpus("", TEXTS)), hold_out(Corpus("", shuffled))
    assert first.training.documents == second.training.documents
    assert first.held_out.documents == second.held_out.documents


def test_duplicates_never_straddle_however_they_are_composed():
    split = hold_out(Corpus("", TEXTS + [unicodedata.normalize("NFD", text) for text in TEXTS]))
    training, held_out = (
        {unicodedata.normalize("NFC", t) for t in part.documents} for part in split[:2]
    )
    assert held_out
    assert training.isdisjoint(held_out)


COPIES = {
    "white space": lambda text: f"\t{text.replace(' ', chr(0xA0) * 2)} ",
    "upper case": str.upper,
    "no punctuation": lambda text: regex.sub(r"[.,?!'’。，？]", "", text),
    "quoted": lambda text: f"> “{text}”",
    **{
        prefix: prefix.__add__
        for prefix in (
            *("Re: ", "FW: RE: ", "RT @user_1: ", "[EXTERNAL] ", "12. ", "Hi, ", "Customer: "),
            *("Breaking news - ", "回复：", "FYI "),
        )
    },
}


@pytest.mark.parametrize("variant", COPIES)
def test_copies_have_the_key_of_their_original(variant):
    columns = demo_parallel().columns
    languages = ("eng_Latn", "deu_Latn", "tur_Latn", "ell_Grek", "hin_Deva", "zho_Hans")
    texts = [text for language in languages for text in columns[language]]
    keys = compute_duplicate_keys(texts)
    assert len(set(keys)) == len(texts)
    copy_keys = compute_duplicate_keys(list(map(COPIES[variant], texts)))
    assert [text for text, a, b in zip(texts, keys, copy_keys, strict=True) if a != b] == []


FOOTER = "Thank you for contacting support. This message and its attachments are confidential."


@pytest.mark.parametrize(
    "template",
    [
        "{number} " + FOOTER,
        "{word} " + FOOTER,
        FOOTER + " {number}",
        "Ticket {number}: " + FOOTER,
        f"{FOOTER} {{word}} {FOOTER}",
        "[10:00:{number}] Server started",
        "{emoji}",
    ],
    ids=lambda template: template[:20],
)
def test_templated_text_splits_one_in_five(template):
    words = map("".join, product("bcdfghjklm", "aeiou", "bcdfghjklm", "aeio"))
    texts = [
        template.format(
            number=number, word=word, emoji=chr(0x1F600 + number % 50) + chr(0x1F400 + number // 50)
        )
        for number, word in enumerate(words)
    ]
    split = hold_out(Corpus("", texts))
    assert split.method is Method.DOCUMENT
    assert len(split.held_out) / len(texts) == pytest.approx(0.2, abs=0.03)


def test_side_depends_on_the_document_alone():
    whole, part = (hold_out(Corpus("", texts)).held_out.documents for texts in (TEXTS, TEXTS[:300]))
    assert set(part) == set(whole) & set(TEXTS[:300])


def test_order_of_near_duplicates_does_not_matter():
    texts = [copy(text) for text in TEXTS[:50] for copy in COPIES.values()]
    forward, backward = hold_out(Corpus("", texts)), hold_out(Corpus("", texts[::-1]))
    assert forward.training.documents == backward.training.documents


def test_near_duplicates_give_the_oov_rate_of_the_distinct_lines(tmp_path):
    path = tmp_path / "copies.txt"
    path.write_text("".join(f"{line}\n{line} \nRe: {line}\n" for line in lines(ENGLISH)))
    (copies,), (distinct,) = (rows("compare", each, "--algorithm=word") for each in (path, ENGLISH))
    assert copies["documents"] == 3 * distinct["documents"]
    assert copies["oov_rate"] == pytest.approx(distinct["oov_rate"], abs=0.015)
    assert copies["oov_rate"] > 0.3


def test_few_documents_are_split_by_sentence():
    split = hold_out(Corpus("", [" ".join(TEXTS[:100]), " ".join(TEXTS[100:200])]))
    assert split.method is Method.SENTENCE
    assert sorted(split.training.documents + split.held_out.documents) == sorted(TEXTS[:200])
    assert "held-out sentences" in split.describe()


def test_a_tiny_corpus_is_measured_on_itself_and_says_so():
    split = hold_out(Corpus("", TEXTS[:3] * 50))
    assert split.training is split.held_out
    assert "measured on itself" in split.describe()


def test_sentences_keep_their_groups():
    texts = ["I met Mr.", "", "Mr. Li came. He left.\u2029Bye", "\u0301好。再见。"]
    cut = by_sentence(Corpus("", texts, groups=list("abcd")))
    assert cut.documents == ["I met Mr.", "Mr. Li came.", "He left.", "Bye", "\u0301好。", "再见。"]
    assert cut.groups == list("acccdd")


def test_overlap_is_found_whole_and_within_paragraphs():
    evaluated = ["Yes.", "The café opens at nine on Sundays."]
    texts = [" YES! ", "Yes. I agree.", "Look. The cafe\u0301 opens at nine on Sundays. Go.", "No."]
    evaluated, texts = Corpus("", evaluated), Corpus("", texts)
    assert overlaps(evaluated, texts) == ({0, 1}, {0, 2})
    assert overlaps(texts, evaluated) == ({0, 2}, {0, 1})


def test_the_digest_tells_corpora_apart():
    corpora = [
        Corpus("", ["ab", "c"]),
        Corpus("", ["a", "bc"]),
        Corpus("", ["ab", "c"], ["x", "y"]),
    ]
    assert len({corpus.digest for corpus in corpora}) == 3
    assert Corpus("other name", ["ab", "c"]).digest == corpora[0].digest
