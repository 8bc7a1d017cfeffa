"""No figure is measured on text that its tokenizer was trained on."""

import pytest

from tests.tokenprism.test_cli import ENGLISH, FRENCH, HINDI, lines, rows, run
from tokenizers_impl import Recipe, train
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenprism.metrics import fertility
from tokenprism.metrics.evaluation import Evaluation
from tokenprism.screens import SCREENS

ALWAYS_TRAINING = ("training", "remedies")


@pytest.fixture(scope="module")
def pretrained_option(tmp_path_factory):
    path = tmp_path_factory.mktemp("pretrained") / "tokenizer.json"
    train(["some other text"]).save(path)
    return f"--pretrained={path}"


@pytest.fixture
def overlap_counts(monkeypatch):
    """Each trained tokenizer's texts, and for each evaluation how many of them it measured."""
    training_texts, counts = {}, []
    sweep, evaluate, fertility_on = Recipe.sweep, Evaluation.of, fertility.fertility_on

    def record_training(recipe, sizes, parts, *args):
        tokenizers = sweep(recipe, sizes, parts, *args)
        for tokenizer in tokenizers.values():
            training_texts[tokenizer] = {text for part in parts for text in part.documents}
        return tokenizers

    def record_evaluation(tokenizer, profile):
        seen = training_texts.get(tokenizer) if isinstance(tokenizer, TrainedTokenizer) else None
        if seen and len(seen) > 1:  # The Pipeline screen's one sentence has a test of its own.
            counts.append(len(seen.intersection(profile.documents)))

    def spy_on_evaluate(tokenizer, profile, *args, **kwargs):
        record_evaluation(tokenizer, profile)
        return evaluate(tokenizer, profile, *args, **kwargs)

    def spy_on_fertility(tokenizer, profile):
        record_evaluation(tokenizer, profile)
        return fertility_on(tokenizer, profile)

    monkeypatch.setattr(Recipe, "sweep", record_training)
    monkeypatch.setattr(Evaluation, "of", spy_on_evaluate)
    monkeypatch.setattr(fertility, "fertility_on", spy_on_fertility)
    return training_texts, counts


@pytest.mark.parametrize("has_algorithm", [False, True])
@pytest.mark.parametrize("screen", SCREENS)
def test_screen_splits_if_it_trains(screen, has_algorithm, pretrained_option, overlap_counts):
    # This demo is also the parallel text, so every way of mixing the two can leak.
    options = ["--demo=parallel", "--vocab-size=400", pretrained_option]
    if screen == "size":
        options.append("--choose=largest=2000")
    result = run("screen", screen, *options, *(["--algorithm=byte-bpe"] if has_algorithm else []))
    assert result.exit_code == 0
    training_texts, counts = overlap_counts
    is_split = has_algorithm or screen in ALWAYS_TRAINING
    assert ("Trained on 1,600 documents" in result.stderr) is is_split
    assert bool(training_texts) is (is_split and screen != "corpus")
    # The Fertility screen also charts the training text, labelled as such.
    overlaps = list(filter(None, counts))
    assert overlaps == ([1_600] if screen == "fertility" and has_algorithm else [])


@pytest.mark.parametrize("table", ["superwords", "remedies"])
def test_remedies_does_not_depend_on_the_selected_tokenizers(pretrained_option, table):
    arguments = ["screen", "remedies", HINDI, f"--table={table}", "--vocab-size=600"]
    assert rows(*arguments, pretrained_option) == rows(*arguments)


def test_pipeline_excludes_the_sentence_that_it_trains_on(tmp_path):
    texts = [f"word{chr(0x4E00 + number)}" for number in range(200)]
    (path := tmp_path / "corpus.txt").write_text("\n".join(texts), encoding="utf-8")
    options = ["--algorithm=word", "--table=vocabulary-from-one-sentence"]
    _, one_sentence = rows("screen", "pipeline", path, *options)
    assert one_sentence["chars_lost"] == 1


@pytest.mark.parametrize("separator", ["\n", " "], ids=["by document", "by sentence"])
def test_second_corpus_excludes_training_text(tmp_path, separator):
    (path := tmp_path / "corpus.txt").write_text(separator.join(lines(ENGLISH)))
    arguments = ["screen", "oov", path, "--second", path, "--algorithm=word"]
    (held_out,), (second,) = rows(*arguments), rows(*arguments, "--table=oov-second-corpus")
    assert (second["words"], second["oov_rate"]) == (held_out["words"], held_out["oov_rate"])
    (score,) = rows("compare", path, "--algorithm=word")
    assert f"; {score['documents']} remain" in run(*arguments).stderr


def test_banking77_as_its_own_second_corpus(shared):
    path = shared / "uploads" / "banking77_test.csv"
    arguments = ["screen", "oov", path, "--second", path, "--algorithm=word"]
    (row,) = rows(*arguments, "--table=oov-second-corpus")
    assert row["oov_rate"] == pytest.approx(0.018, abs=0.001)


def test_eval_file_excludes_training_text(tmp_path):
    copies = [line.upper() for line in lines(ENGLISH)[:30]]
    (path := tmp_path / "eval.txt").write_text("\n".join(copies + lines(FRENCH)), encoding="utf-8")
    arguments = ["compare", ENGLISH, "--algorithm=word", "--eval"]
    assert rows(*arguments, path) == rows(*arguments, FRENCH)
    assert "Left out 30 documents" in run(*arguments, path).stderr
    assert "training-set figures" in run(*arguments, ENGLISH).stderr
