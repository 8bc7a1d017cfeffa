import errno
import json
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tokenizers_impl import InputError, from_json, train
from tokenprism import host
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.parallel import ParallelText
from tokenprism.hosting.share_format import Shared
from tokenprism.hosting.share_store import ShareStore
from tokenprism.settings import Settings

DAY = 86_400
SHARED = Shared(
    {"corpus": "upload", "vocab_size": "300", "pretrained": "upload:mine", "sentence": "née"},
    Corpus("a.csv", ["one\ntwo", " \0किताब "], ["en", "hi"], ("A note.",)),
    Corpus("b.txt", ["three"]),
    ParallelText.of("p.tmx", {"en": ["one", "two"], "de": ["eins", ""]}, []),
    {"upload:mine": train(["ab ab"], "bpe").to_json().encode()},
)


def content(shared):
    corpora = [
        (each.name, each.digest, each.notes)
        for each in (shared.corpus, shared.second, shared.parallel.corpus)
    ]
    tokens = [from_json(data).encode("ab ba").tokens for data in shared.tokenizers.values()]
    return shared.view, corpora, shared.parallel.languages, list(shared.tokenizers), tokens


class Clock:
    time = 1_800_000_000.0

    def __call__(self):
        return self.time


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(tmp_path, clock):
    return ShareStore(tmp_path / "shares", 3 * 4096, 30, clock)


def test_a_share_comes_back_whole_in_another_process_s_store(store, tmp_path, clock):
    share, key = store.add(SHARED)
    assert content(ShareStore(tmp_path / "shares", 0, 1, clock).open(share)) == content(SHARED)
    (path,) = (tmp_path / "shares").iterdir()
    assert path.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(path) as archive:
        documents = [json.loads(archive.read(name)) for name in archive.namelist()]
    assert documents[0]["version"] == 1
    assert key not in json.dumps(documents)


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("stored").glob("*.share")), ids=lambda path: path.name
)
def test_shares_of_earlier_releases_still_open(path, store, tmp_path):
    (tmp_path / "shares").mkdir()
    shutil.copy(path, tmp_path / "shares" / f"{'0' * 32}.share")
    opened = store.open("0" * 32)
    assert content(opened) == content(SHARED)
    assert Settings.from_query(opened.view)[1] == []


def test_it_expires_and_is_then_removed(store, clock, tmp_path):
    share, _ = store.add(SHARED)
    clock.time += 30 * DAY - 1
    assert store.open(share)
    clock.time += 1
    with pytest.raises(InputError, match="has expired or was deleted"):
        store.open(share)
    store.tidy()
    assert not list((tmp_path / "shares").iterdir())


def test_only_its_maker_can_delete_it(store):
    (share, key), (_, other_key) = store.add(SHARED), store.add(SHARED)
    for wrong in (other_key, share, ""):
        with pytest.raises(InputError, match="not the one that deletes"):
            store.delete(share, wrong)
    assert store.open(share)
    store.delete(share, key)
    with pytest.raises(InputError, match="was deleted"):
        store.open(share)


def test_delete_in_a_read_only_directory_names_the_cause(store, monkeypatch):
    def deny_unlink(path, missing_ok=False):  # Permission bits do not restrict root.
        raise PermissionError(errno.EACCES, "Permission denied")

    share, key = store.add(SHARED)
    monkeypatch.setattr(Path, "unlink", deny_unlink)
    with pytest.raises(InputError, match="still on the server: Permission denied"):
        store.delete(share, key)
    assert store.open(share)


def test_a_full_store_refuses_and_keeps_the_live_ones(store, clock):
    shares = [store.add(SHARED)[0] for _ in range(3)]
    with pytest.raises(InputError, match="no room"):
        store.add(SHARED)
    assert all(map(store.open, shares))
    clock.time += 31 * DAY
    assert store.open(store.add(SHARED)[0])


@pytest.mark.parametrize("share", ["../outside", "0" * 32, "", "*"])
def test_an_id_is_never_a_path(store, tmp_path, share):
    made, _ = store.add(SHARED)
    shutil.copy(tmp_path / "shares" / f"{made}.share", tmp_path / "outside.share")
    with pytest.raises(InputError, match="not on the server"):
        store.open(share)


def test_a_damaged_or_later_share_says_so_and_is_kept(store, tmp_path, monkeypatch):
    damaged, _ = store.add(SHARED)
    (tmp_path / "shares" / f"{damaged}.share").write_bytes(b"PK")
    with monkeypatch.context() as patch:
        patch.setattr("tokenprism.hosting.share_format.VERSION", 2)
        later, _ = store.add(SHARED)
    for share, cause in ((damaged, "is damaged"), (later, "later version")):
        with pytest.raises(InputError, match=cause):
            store.open(share)


KILLED_WHILE_WRITING = """
import os, resource, signal, sys
from pathlib import Path
from tokenprism.corpus.corpus import Corpus
from tokenprism.hosting.share_format import Shared
from tokenprism.hosting.share_store import ShareStore
store, text = ShareStore(Path(sys.argv[1]), 1 << 30, 30), os.urandom(500_000).hex()
# The system ends the process in the middle of the write that passes this size.
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
store.add(Shared({}, Corpus("", [text])))
"""


def test_a_server_that_is_killed_while_it_writes_leaves_earlier_shares_whole(tmp_path, clock):
    shares = [ShareStore(tmp_path, 1 << 30, 30).add(SHARED)[0] for _ in range(2)]
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, tmp_path])
    (partial,) = tmp_path.glob("*.partial")
    assert (killed.returncode, partial.stat().st_size) == (-signal.SIGXFSZ, 100_000)

    clock.time = partial.stat().st_mtime + DAY
    restarted = ShareStore(tmp_path, 1 << 30, 30, clock)
    restarted.tidy()
    assert sorted(path.stem for path in tmp_path.iterdir()) == sorted(shares)
    assert [content(restarted.open(share)) for share in shares] == [content(SHARED)] * 2


@pytest.mark.parametrize(("setting", "allowed"), [("on", True), ("off", False), ("of", False)])
def test_the_host_can_switch_sharing_off(monkeypatch, setting, allowed):
    monkeypatch.setenv("TOKENPRISM_SHARING", setting)
    assert host.allows_sharing() is allowed
