import csv

import pytest

from tests.servers import Reply, answering, ntrex_from, refusing
from tests.tokenprism.test_cli import rows, run
from tokenizers_impl import InputError
from tokenprism.corpus import ntrex
from tokenprism.corpus.languages import name_and_code


@pytest.fixture
def served_at(monkeypatch, tmp_path):
    monkeypatch.setenv("TOKENPRISM_CACHE_DIR", str(tmp_path))
    return lambda url: monkeypatch.setenv("TOKENPRISM_NTREX_URL", url)


def test_the_checksums_are_the_published_ones(shared):
    with (shared / "ntrex" / "checksums.csv").open() as table:
        published = {
            row["file"]: (int(row["bytes"]), row["sha256"]) for row in csv.DictReader(table)
        }
    del published["newstest2019-ref-2.spa.txt"]  # A second Spanish translation.
    assert {ntrex.file_name(code): each for code, each in ntrex.checksums().items()} == published
    assert len(set(map(name_and_code, ntrex.checksums()))) == 128
    assert set(ntrex.USUAL) <= set(ntrex.checksums())


def test_a_download_is_checked_credited_and_kept(shared, served_at, tmp_path):
    with ntrex_from(shared) as (url, requests):
        served_at(url)
        text = ntrex.ntrex_parallel(["English", "hi", "zho-CN"])
        (tmp_path / "ntrex" / ntrex.file_name("hin")).write_text("spoilt")
        assert ntrex.ntrex_parallel(text.languages).rows == text.rows
    assert (text.languages, len(text.rows), len(requests)) == (("eng", "hin", "zho-CN"), 1_997, 4)
    assert list(text.labels.values()) == [
        *("English · Latin", "Hindi · Devanagari", "Chinese (China) · Han")
    ]
    assert "CC BY-SA 4.0" in text.notes[0]
    assert not any("\r" in sentence for sentence in text.corpus.documents)
    with refusing() as url:
        served_at(url)
        assert ntrex.ntrex_parallel(text.languages).rows == text.rows


SIZE = ntrex.checksums()["eng"].size


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "answered 404"),
        (Reply(bytes(SIZE // 2), length=SIZE), "cut off"),
        (Reply(bytes(SIZE)), "checksum is wrong"),
        (Reply(bytes(20 * SIZE)), "checksum is wrong"),
    ],
    ids=["404", "cut", "wrong", "too long"],
)
def test_a_bad_transfer_is_named_and_not_kept(served_at, tmp_path, reply, cause):
    with answering(lambda path: reply) as (url, _):
        served_at(url)
        with pytest.raises(InputError, match=f"src.eng.txt was not downloaded: .*{cause}"):
            ntrex.ntrex_parallel(["eng", "hin"])
    assert not list(tmp_path.rglob("*"))


def test_slow_transfer_times_out(served_at, monkeypatch):
    monkeypatch.setattr(ntrex, "_FILE_TIMEOUT_SECONDS", 0.3, raising=False)
    with answering(lambda path: Reply(bytes(200), length=SIZE, seconds_per_byte=0.1)) as (url, _):
        served_at(url)
        with pytest.raises(InputError, match=r"src\.eng\.txt was not downloaded: .*timed out"):
            ntrex.ntrex_parallel(["eng", "hin"])


def test_no_network(served_at):
    with refusing() as url:
        served_at(url)
        result = run("tax", "--ntrex=hin", "--reference=eng")
    assert result.exit_code == 2
    assert "cannot be reached" in result.stderr


def test_the_command_line_downloads_the_reference_too(shared, served_at):
    with ntrex_from(shared) as (url, _):
        served_at(url)
        taxes = rows("tax", "--ntrex=swa,tha", "--reference=en", "--algorithm=byte-bpe")
    assert [(row["language"], row["language_name"], row["script"]) for row in taxes] == [
        *(("eng", "English", "Latin"), ("swa", "Swahili", "Latin"), ("tha", "Thai", "Thai"))
    ]
