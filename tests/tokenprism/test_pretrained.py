import csv
import json
import os
import subprocess
import sys

import huggingface_hub.constants
import pandas as pd
import pytest

from tests.servers import Reply, answering, refusing
from tests.tokenizers_impl.test_export import SAVABLE
from tests.tokenprism.test_cli import ENGLISH, FRENCH, HINDI, rows, run
from tokenizers_impl import InputError, train
from tokenprism import findings
from tokenprism.bench import Bench
from tokenprism.corpus.corpus import Corpus
from tokenprism.hub import MAX_BYTES
from tokenprism.metrics import digits, scorecard
from tokenprism.paths import DATA
from tokenprism.pretrained import Pretrained, for_visitor, hub_name
from tokenprism.settings import Settings
from tokenprism.study import Study

FILE = train(["ab ab"], "bpe").to_json().encode()
FOUND = (("ETag", '"abc"'), ("X-Repo-Commit", "0" * 40))


@pytest.fixture
def measured(published):
    def study(name, *texts):
        corpus, loaded = Corpus("", list(texts)), {name: Pretrained(published(name), name)}
        return Study(
            corpus, corpus, Bench(Settings(algorithms=(), pretrained=(name,)), pretrained=loaded)
        )

    return study


def test_fused_unknowns_lose_every_character_and_are_not_ranked(measured):
    scores = measured("t5", "ქართული").scores()
    assert scores[["chars_lost", "oov_rate", "tokens"]].values.tolist() == [[1, 1, 2]]
    assert findings.fertility(scores, 20).startswith("Nothing can be ranked")


def test_a_dropped_vowel_sign_is_lost_but_a_change_of_case_is_not(measured):
    (row,) = measured("bert", "कुल Café").table(scorecard.overall).itertuples()
    assert (row.chars_lost, row.oov_rate, row.lossy) == (1 / 7, 1 / 2, True)


def test_bytes_that_a_vocabulary_lacks_are_lost(measured):
    assert measured("smollm2", "ab\x04c").table(scorecard.overall)["chars_lost"][0] == 1 / 4
    assert measured("gpt2", "ab\x04c \ufffd").table(scorecard.overall)["chars_lost"][0] == 0


@pytest.mark.parametrize(
    ("name", "tokens", "unknown"), [("smollm2", 12, 0), ("gpt2", 8, 0), ("t5", 3, 1 / 3)]
)
def test_numbers_are_cut_in_their_context(measured, name, tokens, unknown):
    (row,) = measured(name, "Win10 in 2020, ५५५").number_table(digits.overall).itertuples()
    assert (row.numbers, row.unknown_numbers) == (3, unknown)
    assert row.tokens_per_number == tokens / 3


@pytest.fixture(scope="module")
def flores_taxes(shared, published, tmp_path_factory):
    names, folder = ["gpt2", "xlm-r", "t5"], tmp_path_factory.mktemp("flores")
    for name in names:
        published(name)
    for dev in (shared / "flores200").glob("*.dev"):
        parts = (dev.with_suffix(end).read_text(encoding="utf-8") for end in (".dev", ".devtest"))
        text = " ".join(line for part in parts for line in part.split("\n"))
        (folder / f"{dev.stem}.txt").write_text(text, encoding="utf-8")
    options = [f"--pretrained={name}" for name in names] + ["--reference=eng_Latn"]
    return [
        pd.DataFrame(rows("tax", *files.glob("*.txt"), *options)).set_index(
            ["tokenizer", "language"]
        )
        for files in (folder, DATA / "parallel")
    ]


def test_the_published_counts_are_reproduced(shared, flores_taxes):
    taxes = flores_taxes[0]
    with (shared / "flores200" / "published_token_counts.csv").open() as table:
        published = list(csv.DictReader(table))
    assert len(published) == 20
    for row in published:
        gpt2, xlm_r, t5 = (taxes.loc[name, row["language"]] for name in ("gpt2", "xlm-r", "t5"))
        assert (gpt2["tokens"], xlm_r["tokens"]) == (int(row["gpt2"]), int(row["xlm_roberta"]))
        assert str(pd.notna(t5["tax"])) == row["flan_t5_ranked"]


@pytest.mark.parametrize(("name", "documented"), [("gpt2", 0.057), ("xlm-r", 0.035)])
def test_the_bundled_text_gives_about_the_tax_of_human_translations(flores_taxes, name, documented):
    human, bundled = (taxes.loc[name, "tax"].drop("eng_Latn") for taxes in flores_taxes)
    assert (bundled / human - 1).abs().median() == pytest.approx(documented, abs=0.0006)


@pytest.mark.parametrize("algorithm", SAVABLE)
def test_a_saved_file_gives_the_figures_of_its_training(tmp_path, algorithm):
    path, options = tmp_path / "saved.json", [f"--algorithm={algorithm}", "--vocab-size=400"]
    assert run("train", ENGLISH, *options, "--output", path).exit_code == 0
    trained, saved = rows("compare", ENGLISH, "--eval", FRENCH, *options, "--pretrained", path)
    level = dict.fromkeys(("fertility_level", "oov_rate_level"), algorithm)
    assert saved == trained | level | {"tokenizer": str(path)}


def test_with_nothing_to_train_everything_is_measured(published):
    (row,) = rows("compare", HINDI, "--pretrained=gpt2")
    assert (row["tokenizer"], row["documents"]) == ("gpt2", 100)
    assert row["tokens"] == published("gpt2").count(HINDI.read_text().splitlines()).sum()


def test_encode_gives_spans_only_where_the_tokens_spell_the_text(published):
    published("gpt2"), published("bert")
    exact, changed = rows("encode", "Hello", "--pretrained=gpt2", "--pretrained=bert")
    assert exact == {"tokenizer": "gpt2", "id": 15496, "token": "Hello", "start": 0, "end": 5}
    assert (changed["token"], changed["start"], changed["end"]) == ("hello", None, None)
    assert rows("encode", "", "--pretrained=gpt2") == []


@pytest.mark.parametrize(
    "typed", ["/etc/hosts", "../x", "./x", "a/b/c", "a/..", "~/x", "C:\\x", "a b", "bpe", "", "a?b"]
)
def test_only_a_name_is_a_name(typed):
    with pytest.raises(InputError, match="not a Hugging Face name"):
        hub_name(typed)


@pytest.fixture
def hub_at(monkeypatch):
    def point_to(url):
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", url)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    return point_to


def test_a_visitor_gets_one_file_without_the_host_s_token_or_files(hub_at, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_TOKEN", "secret")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "owner" / "model").mkdir(parents=True)
    train(["local"], "char").save(tmp_path / "owner" / "model" / "tokenizer.json")
    with answering(lambda path: Reply(FILE, headers=FOUND)) as (url, requests):
        hub_at(url)
        assert for_visitor("owner/model").data == FILE
    assert {request.path.rpartition("/")[2] for request in requests} == {"tokenizer.json"}
    assert not any("Authorization" in request.headers for request in requests)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=401, headers=(("X-Error-Code", "GatedRepo"),)), "it is gated"),
        (Reply(status=401), "no public model"),
        (Reply(status=404, headers=(("X-Error-Code", "EntryNotFound"),)), "has no tokenizer.json"),
        (Reply(status=503), "answered 503"),
        (Reply(headers=FOUND, length=MAX_BYTES + 1), "limit of 64 MB"),
    ],
)
def test_a_refusal_takes_one_request_and_names_its_cause(hub_at, reply, cause):
    with answering(lambda path: reply) as (url, requests):
        hub_at(url)
        with pytest.raises(InputError, match=f"owner/model .*{cause}"):
            for_visitor("owner/model")
    assert [request.command for request in requests] == ["HEAD"]


@pytest.fixture
def encode(tmp_path):
    def run_encode(url, name, **variables):
        command = [sys.executable, "-m", "tokenprism", "encode", "ab", "--format=json"]
        environment = os.environ | {"HF_ENDPOINT": url, "HF_HUB_CACHE": str(tmp_path)} | variables
        return subprocess.run(
            [*command, "--pretrained", name], env=environment, capture_output=True
        )

    return run_encode


def test_offline_a_tokenizer_that_was_used_before_still_loads(encode):
    with answering(lambda path: Reply(FILE, headers=FOUND)) as (url, _):
        first = encode(url, "owner/model")
    with refusing() as url:
        again, other = encode(url, "owner/model"), encode(url, "owner/other")
    assert json.loads(first.stdout)[0]["token"] == "ab"
    assert again.stdout == first.stdout
    assert (other.returncode, len(other.stderr.splitlines())) == (2, 1)
    assert b"cannot be reached" in other.stderr


@pytest.mark.parametrize("variable", ["HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"])
def test_download_ignores_an_excessive_timeout_in_the_environment(encode, variable):
    with answering(lambda path: Reply(FILE, headers=FOUND)) as (url, _):
        result = encode(url, "owner/model", **{variable: "1500000000"})
    assert json.loads(result.stdout)[0]["token"] == "ab"


def test_truncated_cache_file_is_downloaded_again(encode, tmp_path):
    def truncate_cached_file():
        (path,) = tmp_path.glob("*/snapshots/*/tokenizer.json")
        path.chmod(0o600)
        path.write_bytes(FILE[:100])
        return path

    with answering(lambda path: Reply(FILE, headers=FOUND)) as (url, _):
        first, path = encode(url, "owner/model"), truncate_cached_file()
        assert encode(url, "owner/model").stdout == first.stdout
    assert path.read_bytes() == FILE
    truncate_cached_file()
    offline = encode(url, "owner/model", HF_HUB_OFFLINE="1")
    assert b"damaged in the Hugging Face cache" in offline.stderr
    assert b"HF_HUB_OFFLINE" in offline.stderr


def test_unexpected_download_error_is_named(hub_at, monkeypatch):
    def raise_overflow(*args, **kwargs):
        raise OverflowError("timeout is too large")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", raise_overflow)
    with answering(lambda path: Reply(FILE, headers=FOUND)) as (url, _):
        hub_at(url)
        with pytest.raises(InputError, match="OverflowError: timeout is too large"):
            for_visitor("owner/model")


def test_slow_download_times_out(hub_at, monkeypatch):
    monkeypatch.setattr("tokenprism.hub._TRANSFER_TIMEOUT_SECONDS", 1)
    with answering(lambda path: Reply(FILE, headers=FOUND, seconds_per_byte=0.05)) as (url, _):
        hub_at(url)
        with pytest.raises(InputError, match="timed out"):
            for_visitor("owner/model")
