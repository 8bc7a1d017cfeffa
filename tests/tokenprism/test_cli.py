import csv
import io
import json

import pytest
import regex
from click.testing import CliRunner

from tokenizers_impl import BASE_ALGORITHMS, train
from tokenprism.cli import main
from tokenprism.paths import DATA

ENGLISH, HINDI, FRENCH = (
    DATA / "parallel" / f"{c}.txt" for c in ("eng_Latn", "hin_Deva", "fra_Latn")
)
TABLE = DATA.parent / "docs" / "tickets.csv"
TAX = ("tax", ENGLISH, HINDI, "--reference", "eng_Latn")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rows(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def test_compare_gives_the_base_six_with_the_documented_keys():
    result = rows("compare", ENGLISH)
    assert [row["tokenizer"] for row in result] == list(BASE_ALGORITHMS)
    keys = {"vocab_size", "documents", "words", "tokens", "fertility", "oov_rate", "chars_lost"}
    assert all(keys <= row.keys() and 0 < row["documents"] < 50 for row in result)


def test_with_eval_all_of_the_file_is_trained_on():
    options = ["--algorithm=bpe", "--vocab-size=400", "--pretokenizer=gpt2", "--digits=single"]
    (row,) = rows("compare", ENGLISH, "--eval", FRENCH, "--lowercase", *options)
    tokenizer = train(lines(ENGLISH), "bpe", 400, "gpt2", digits="single", lowercase=True)
    assert (row["documents"], row["vocab_size"]) == (100, 400)
    assert row["tokens"] == tokenizer.count(lines(FRENCH)).sum()


def test_a_group_named_like_a_formula_stays_text(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("text,kind\none two,=1+1\nthree,\x1b[2J" + "\nmore words,plain" * 20)
    arguments = ["compare", path, "--group-column=kind", "--algorithm=word"]
    assert [row["group"] for row in rows(*arguments)] == ["\x1b[2J", "=1+1", "plain"]
    written = csv.DictReader(io.StringIO(run(*arguments, "--format=csv").stdout))
    assert [row["group"] for row in written][1] == "'=1+1"
    assert "\\x1b[2J" in run(*arguments).stdout


def test_notes_and_progress_go_to_stderr(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("ab ab")
    result = run("compare", path, "--algorithm=bpe", "--vocab-size=500")
    assert len(result.stdout.splitlines()) == 2
    for message in ("Training BPE", "measured on itself", "BPE at 10"):
        assert message in result.stderr


def test_tax_trains_on_one_half_and_measures_the_other():
    english, hindi = rows(*TAX, "--algorithm=byte-bpe")
    assert (english["language"], english["tax"], hindi["pairs"]) == ("eng_Latn", 1, 50)
    assert hindi["tax"] == pytest.approx(hindi["tokens"] / english["tokens"])
    assert hindi["tax_low"] < hindi["tax"] < hindi["tax_high"]


def test_the_mix_cuts_the_tax_and_unknown_text_withholds_it():
    alone = rows(*TAX, "--train", FRENCH, "--algorithm=byte-bpe", "--algorithm=bpe")
    mixed = rows(*TAX, "--train", FRENCH, "--algorithm=byte-bpe", "--mix")
    assert (alone[1]["pairs"], mixed[1]["pairs"]) == (100, 50)
    assert mixed[1]["tax"] < alone[1]["tax"] / 2
    assert (alone[3]["tax"], alone[3]["tax_low"]) == (None, None)
    assert alone[3]["chars_lost"] > 0.9


def test_evaluated_sentences_in_the_training_file_are_not_trained_on():
    clean = rows(*TAX, "--train", FRENCH, "--algorithm=byte-bpe")
    assert rows(*TAX, "--train", FRENCH, "--train", HINDI, "--algorithm=byte-bpe") == clean


def test_output_cannot_overwrite_the_second_corpus(tmp_path):
    (path := tmp_path / "second.txt").write_text("kept")
    result = run("report", ENGLISH, "--screen=corpus", "--second", path, "--output", path)
    assert (result.exit_code, path.read_text()) == (2, "kept")


def test_reading_option_needs_to_apply_to_only_one_file():
    options = ["--text-column=text", "--text-column=text", "--unit=file", "--algorithm=char"]
    (row,) = rows("compare", TABLE, "--eval", FRENCH, *options)
    assert row["documents"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "missing.txt"], "missing.txt cannot be read"),
        (["compare", DATA], "cannot be read"),
        (["compare"], "Missing argument"),
        (["compare", ENGLISH, "--algorithm=nope"], "'nope' is not one of"),
        (["compare", ENGLISH, "--vocab-size=100"], "at least 261"),
        (["compare", ENGLISH, "--min-count=0"], "at least 1"),
        (["tax", ENGLISH, HINDI, "--reference=fr"], "no language “fr” among eng_Latn and hin_Deva"),
        (
            ["tax", ENGLISH, DATA / "by_hand/held_out.txt", "--reference=x"],
            "100 lines and .* 4 lines",
        ),
        ([*TAX, "--train", ENGLISH], "nothing is left to train on"),
        ([*TAX, "--ntrex=hin"], "not both"),
        (["compare", ENGLISH, "--pretrained=bpe"], "bpe is an algorithm"),
        (["compare", ENGLISH, "--pretrained=missing.json"], "missing.json cannot be read"),
        (["encode", "a", "--pretrained", ENGLISH], "not a tokenizer.json"),
        (["train", ENGLISH, "--output", ENGLISH], "one of the input files"),
        (["train", ENGLISH, "--output", DATA / "none" / "a.json"], "its folder is not there"),
        ([*TAX, "--mix"], "--mix needs --train"),
        (["compare", TABLE, "--text-column=text", "--text-column=id"], "one value, got “text” and"),
        (["compare", ENGLISH, "--vocab-size=300", "--vocab-size=400"], "--vocab-size takes one"),
        (["screen", "cost", ENGLISH, "--choose=price=1", "--choose=price=2"], "price takes one"),
        (["compare", ENGLISH, "--text-column=text"], "--text-column applies only .* eng_Latn.txt"),
        (["train", ENGLISH, "--delimiter=tabs"], "--delimiter applies only"),
        (["sweep", ENGLISH, "--no-header"], "--no-header applies only"),
        (["compare", TABLE, "--sheet=One"], "--sheet applies only"),
        (["compare", TABLE, "--unit=line"], "--unit applies only"),
        (["compare", "--demo=by-hand", "--encoding=utf-8"], "--encoding applies only"),
        (["compare", "--demo=parallel", "--group-column=topic"], "only the column “language”"),
        (["compare", TABLE, "--language=Hindi"], "--language applies only"),
        ([*TAX, "--id-column=id"], "--id-column applies only"),
        ([*TAX, "--unit=paragraph"], "--unit applies only"),
    ],
)
def test_bad_input_exits_with_one_message(arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1
    assert regex.search(cause, result.stderr)
