import os
import resource
import stat
import subprocess
import sys

import pytest

from tokenizers_impl.storage import write_atomically
from tokenprism.paths import DATA

ENGLISH = DATA / "parallel" / "eng_Latn.txt"
SAVE = "import sys, tokenizers_impl as t; t.train(['a b']).save(sys.argv[1])"


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "tokenprism", "train", ENGLISH, "--output"],
        ["-m", "tokenprism", "report", ENGLISH, "--screen=corpus", "--output"],
        ["-c", SAVE],
    ],
    ids=["train", "report", "save"],
)
def test_failed_write_keeps_previous_file(tmp_path, arguments):
    path = tmp_path / "keep"
    command = [sys.executable, *arguments, path]
    subprocess.run(command, check=True)
    previous = path.read_bytes()
    result = subprocess.run(
        command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000)),
        capture_output=True,
        text=True,
    )
    assert "File too large" in result.stderr
    assert result.returncode != 0
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == previous


def test_write_atomically_keeps_permissions_and_symlinks(tmp_path):
    target, link, reference = (tmp_path / name for name in ("target", "link", "reference"))
    reference.touch()
    write_atomically(target, b"old")
    assert target.stat().st_mode == reference.stat().st_mode
    target.chmod(0o640)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o640)


def test_write_atomically_writes_into_a_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(path, b"data")
    assert os.read(descriptor, 9) == b"data"
    os.close(descriptor)
