"""From a file's bytes to its text."""

import io
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

import chardet

from tokenizers_impl import InputError

POINTER_BYTES = 8
_ROW_BYTES, _CELL_BYTES = 200, 80


class Decoded(NamedTuple):
    text: str
    """With every line end as a line feed."""
    encoding: str


@dataclass(frozen=True)
class SourceFile:
    name: str
    data: bytes
    limit: int | None = None
    """The most bytes that it may unpack to."""
    archive: str | None = None
    """The name of the file that it was unpacked from."""
    reserve_memory: Callable[[int], None] | None = None
    """Called with the bytes that reading is about to allocate. It raises at the budget."""

    @classmethod
    def read(cls, path: Path) -> "SourceFile":
        try:
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None

    @property
    def extension(self) -> str:
        return PurePath(self.name).suffix.lower()

    def check_size(self, size: int, allowance: float = 1) -> None:
        if self.limit is not None and size > (limit := int(self.limit * allowance)):
            raise InputError(f"{self.name} unpacks to more than the limit of {limit >> 20} MB.")

    def reserve_allocation(
        self, byte_count: int = 0, row_count: int = 0, cell_count: int = 0
    ) -> None:
        """Reserve memory for bytes, and for the Python objects of rows and cells."""
        if self.reserve_memory:
            self.reserve_memory(byte_count + _ROW_BYTES * row_count + _CELL_BYTES * cell_count)

    def decode(self, encoding: str | None = None) -> Decoded:
        """With no `encoding`, it is detected."""
        used = encoding or self._detected_encoding()
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), used).read().removeprefix("\ufeff")
        except LookupError:
            raise InputError(f"There is no text encoding “{used}”.") from None
        except UnicodeError:
            doubt = f"is not {used}, or" if encoding else f"looks like {used}, but"
            raise InputError(f"{self.name} {doubt} is damaged or cut off.") from None
        # One character outside Latin-1 widens the whole string to two or four bytes for each.
        self.reserve_allocation(max(sys.getsizeof(text) - len(self.data), 0))
        return Decoded(text, "ascii" if text.isascii() and used == "cp1252" else used)

    def _detected_encoding(self) -> str:
        # Every byte is examined: the first accent may come after megabytes of ASCII.
        found = chardet.detect(
            self.data, max_bytes=len(self.data) + 1, prefer_superset=True, compat_names=False
        )
        if found["encoding"] is None:
            raise InputError(
                f"{self.name} is not text: it looks like {found['mime_type']}. Save it as plain "
                "text, CSV, TSV, JSON, TMX, Parquet or .xlsx, under that extension."
            )
        return found["encoding"]
