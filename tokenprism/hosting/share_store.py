"""A folder of shares, each one file that is there whole or not at all."""

import hashlib
import hmac
import secrets
import threading
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

import regex

from tokenizers_impl import InputError
from tokenizers_impl.storage import PARTIAL, write_private_file
from tokenprism.hosting import share_format
from tokenprism.hosting.share_format import Label, Shared

Part = TypeVar("Part")

_SUFFIX = ".share"
_ID = regex.compile(r"[0-9a-f]{32}")
_DAY, _HOUR = 86_400, 3_600
_BLOCK_BYTES = 4_096
_GONE = "This share is not on the server: it has expired or was deleted, or the link is cut short."


class ShareStore:
    def __init__(
        self, folder: Path, limit: int, days: float, now: Callable[[], float] = time.time
    ) -> None:
        self._folder, self._limit, self._days, self._now = folder, limit, days, now
        self._lock = threading.Lock()
        self._tidied = -float("inf")

    def add(self, shared: Shared) -> tuple[str, str]:
        """Its id, and the key that deletes it. A full store refuses, and keeps what it has."""
        share, key = secrets.token_hex(16), secrets.token_hex(16)
        data = share_format.pack(shared, Label(self._now() + self._days * _DAY, _hashed(key)))
        try:
            with self._lock:
                self._remove_expired()
                sizes = [path.stat().st_size for path in self._files()]
                if sum(max(size, _BLOCK_BYTES) for size in (*sizes, len(data))) > self._limit:
                    raise InputError("The server has no room for this share. Nothing was stored.")
                write_private_file(self._path(share), data)
        except OSError as error:
            raise InputError(f"The share could not be stored: {error.strerror}.") from None
        return share, key

    def open(self, share: str) -> Shared:
        return self._read_live(share, share_format.unpack)

    def unpacked_size(self, share: str) -> int:
        return self._read_live(share, share_format.unpacked_size)

    def check_owner(self, share: str, key: str) -> None:
        if not hmac.compare_digest(
            self._read_live(share, share_format.label_in).owner, _hashed(key)
        ):
            raise InputError("This link's key is not the one that deletes the share.")

    def delete(self, share: str, key: str) -> None:
        try:
            if self._path(share).exists():
                self.check_owner(share, key)
                with self._lock:
                    self._path(share).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                f"The share could not be deleted, and is still on the server: {error.strerror}."
            ) from None

    def tidy(self) -> None:
        """Removes what has expired, at most once an hour."""
        if self._now() > self._tidied + _HOUR and self._lock.acquire(blocking=False):
            try:
                with suppress(OSError):
                    self._remove_expired()
            finally:
                self._lock.release()

    def _remove_expired(self) -> None:
        self._tidied = self._now()
        for path in self._files():
            if path.suffix == PARTIAL:  # Left by a server that was killed, if it is old.
                is_over = path.stat().st_mtime < self._now() - _HOUR
            else:
                is_over = False
                with suppress(InputError):
                    is_over = self._read(path, share_format.label_in).expires <= self._now()
            if is_over:
                path.unlink(missing_ok=True)

    def _files(self) -> list[Path]:
        return [path for suffix in (_SUFFIX, PARTIAL) for path in self._folder.glob(f"*{suffix}")]

    def _path(self, share: str) -> Path:
        if not _ID.fullmatch(share):
            raise InputError(_GONE)
        return self._folder / f"{share}{_SUFFIX}"

    def _read_live(self, share: str, read: Callable[[IO[bytes]], Part]) -> Part:
        if self._read(self._path(share), share_format.label_in).expires <= self._now():
            raise InputError(_GONE)
        return self._read(self._path(share), read)

    def _read(self, path: Path, read: Callable[[IO[bytes]], Part]) -> Part:
        try:
            with path.open("rb") as file:
                return read(file)
        except FileNotFoundError:
            raise InputError(_GONE) from None
        except InputError:
            raise
        except PermissionError as error:
            raise InputError(f"The server cannot read this share: {error.strerror}.") from None
        except (OSError, zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError):
            raise InputError("This share is damaged, and cannot be opened.") from None


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
