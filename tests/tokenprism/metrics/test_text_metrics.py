import lzma
import math
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from icu4py.breakers import WordBreaker

from tokenizers_impl import ALGORITHMS, Documents, train
from tokenprism.corpus.demos import demo_parallel
from tokenprism.metrics import fertility, oov, scorecard
from tokenprism.metrics.evaluation import Evaluation
from tokenprism.metrics.profile import Profile

TEXTS = demo_parallel().corpus.documents


def profile(*texts):
    return Profile.of(Documents(texts))


def scores(tokenizer, *texts):
    return scorecard.overall(Evaluation.of(tokenizer, profile(*texts))).iloc[0]


def word_spans(text):
    position = 0
    for segment in WordBreaker(text, ""):
        if regex.search(r"[\p{L}\p{N}]", segment):
            yield range(position, position + len(segment.encode()))
        position += len(segment.encode())


@pytest.mark.parametrize(
    ("text", "words"),
    [("किताब पढ़ो", 2), ("🦜 don't pay 1,250.50 — ever!", 4), ("?! …", 0), ("", 0)],
)
def test_words(text, words):
    assert profile(text).word_total == words


@given(st.lists(st.text("  \n\xa0a1.,'_中ก🦜\u200d") | st.sampled_from(TEXTS), max_size=4))
def test_words_by_chunk_equal_words_by_document(texts):
    found = profile(*texts)
    expected = [len(list(word_spans(text))) for text in texts]
    assert found.per_document(found.word_ids.lengths).tolist() == expected


@pytest.mark.parametrize(
    ("treebank", "tolerance"),
    [("en_pud", 0.05), ("hi_pud", 0.05), ("ja_gsd", 0.05), ("zh_pud", 0.05), ("th_pud", 0.15)],
)
def test_word_counts_are_near_the_treebanks(shared, treebank, tolerance):
    data = lzma.decompress((shared / "ud" / f"{treebank}-ud-test.conllu.xz").read_bytes())
    texts, gold, covered = [], 0, 0
    for line in data.decode().split("\n"):
        if line.startswith("# text = "):
            texts.append(line.removeprefix("# text = "))
            covered = 0
        token = regex.match(r"(\d+)(?:-(\d+))?\t([^\t]+)", line)
        if token and int(token[1]) > covered:  # Not a part of a multiword token.
            gold += any(character.isalnum() for character in token[3])
            covered = int(token[2] or token[1])
    assert profile(*texts).word_total / gold == pytest.approx(1, abs=tolerance)


def test_the_scorecard_by_hand():
    row = scores(train(["the cat sat."], "word"), "the dog sat.", "dog é!")
    assert (row["documents"], row["words"], row["tokens"]) == (2, 5, 7)
    assert row["fertility"] == 7 / 5
    assert row["oov_rate"] == 3 / 5
    assert row["oov_rate_distinct"] == 2 / 4
    assert row["chars_lost"] == 8 / 15
    assert (row["chars_per_token"], row["bytes_per_token"]) == (18 / 7, 19 / 7)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("lowercase", [False, True])
def test_losses_equal_those_counted_document_by_document(algorithm, lowercase):
    tokenizer = train(TEXTS[:300], algorithm, 2_000, lowercase=lowercase)
    unknown_words = lost_characters = 0
    for text in TEXTS[-100:]:
        encoding = tokenizer.encode(text)
        spans = [span for span, bad in zip(encoding.spans, encoding.unknown, strict=True) if bad]
        lost = {byte for span in spans for byte in range(*span)}
        unknown_words += sum(not lost.isdisjoint(word) for word in word_spans(text))
        lost_characters += sum(
            len(text[:at].encode()) in lost for at in range(len(text)) if not text[at].isspace()
        )
    counts = Evaluation.of(tokenizer, profile(*TEXTS[-100:])).counts.sum()
    assert (counts["unknown_words"], counts["lost"]) == (unknown_words, lost_characters)
    assert (unknown_words == 0) == algorithm.endswith(("-bpe", "superbpe"))


def test_an_unknown_script_is_all_lost():
    row = scores(train(["tin tin"], "unigram"), "ქართული")
    assert (row["tokens"], row["oov_rate"], row["chars_lost"]) == (1, 1, 1)


def test_decomposed_text_gives_the_same_figures():
    tokenizer = train(TEXTS[:300], "bpe", 2_000)
    decomposed = [unicodedata.normalize("NFD", text) for text in TEXTS[-100:]]
    assert scores(tokenizer, *decomposed).equals(scores(tokenizer, *TEXTS[-100:]))


def test_with_no_words_there_is_no_ratio():
    assert math.isnan(scores(train(["a"], "char"), "?!")["fertility"])


def test_groups_and_unknown_words():
    texts = profile("a b b", "a", "c b")
    evaluation = Evaluation.of(train(["a"], "word"), texts, ["x", "x", "y"])
    groups = scorecard.by_group(evaluation)
    assert groups[["group", "documents", "oov_rate"]].values.tolist() == [
        ["x", 2, 0.5],
        ["y", 1, 1],
    ]
    assert oov.unknown_words(evaluation).values.tolist() == [["b", 3], ["c", 1]]
    assert fertility.sequence_lengths(evaluation)[["median", "longest"]].values.tolist() == [[2, 3]]


def test_words_encoded_alone_keep_the_space_they_have():
    training = ["b ab ab"]
    tokenizer = train(training, "bpe")  # Learns " a" and " ab", but not "ab".
    words = fertility.WordForms.of(profile("ab ab ab bbb")).encoded_alone(tokenizer)
    assert fertility.continued_words(words)["continued"].tolist() == [2 / 4]
    by_length = fertility.by_length(words)[["length", "tokens_per_word"]]
    assert by_length.values.tolist() == [[2, 4 / 3], [3, 4]]
    by_frequency = fertility.by_frequency(words, profile(*training))[["frequency", "words"]]
    assert by_frequency.values.tolist() == [["never", 1], ["2–9", 3]]
    worst = fertility.spelled_out(fertility.worst_split(words), tokenizer)
    assert worst[["word", "split"]].values.tolist() == [["bbb", "␣ · b · b · b"], ["ab", "a · b"]]
