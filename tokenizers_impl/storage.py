"""Atomic file writes: a failure leaves the previous file unchanged."""

import errno
import os
import secrets
import shutil
from pathlib import Path

PARTIAL = ".partial"


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write `data` to a temporary file, then rename it to `path` or to its symlink target.

    An existing file keeps its permissions, and a new one gets `mode` less the umask. A device or
    a pipe cannot be replaced, and is written directly.
    """
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    partial = target.with_name(secrets.token_hex(8) + PARTIAL)
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():
                shutil.copymode(target, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_private_file(path: Path, data: bytes) -> None:
    """Write a file that only its owner can read, creating its directory if necessary."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, data, mode=0o600)
