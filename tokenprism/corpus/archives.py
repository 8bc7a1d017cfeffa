"""The files inside .gz, .xz and .zip, up to a size."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO, Any

from tokenizers_impl import InputError
from tokenprism.corpus.files import SourceFile

MAX_MEMBERS = 10_000
MAX_DEPTH = 2

_STREAMS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
_SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")
_USUAL_PACKING = 4
_BLOCK_BYTES = 1 << 20
_FORMAT_ERRORS = (lzma.LZMAError, zlib.error, zipfile.BadZipFile)


def unpacked(files: Iterable[SourceFile]) -> list[SourceFile]:
    """Each archive's files in its place. Together they keep to the limit of each."""
    found, total = [], 0
    for file in files:
        for inner in _contents(file, MAX_DEPTH):
            total += len(inner.data)
            if file.limit is not None and total > file.limit:
                raise InputError(
                    f"Together, the files are over the limit of {file.limit >> 20} MB."
                )
            found.append(inner if inner is file else replace(inner, archive=file.name))
    return found


def likely_size(file: SourceFile) -> int:
    """Of its text, before it is opened."""
    is_packed = file.extension in (*_STREAMS, ".zip", ".xlsx", ".xlsm", ".parquet")
    return len(file.data) * (_USUAL_PACKING if is_packed else 1)


def check_zip(file: SourceFile, allowance: float) -> dict[str, int]:
    """Return the members' sizes. The directory may understate them, so the zip is read."""
    with _reading(file), zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        members = archive.infolist()
        file.check_size(sum(member.file_size for member in members), allowance)
        if archive.testzip():
            raise zipfile.BadZipFile
        return {member.filename: member.file_size for member in members}


def _contents(file: SourceFile, depth: int) -> Iterator[SourceFile]:
    if file.extension in (".tar", ".tgz"):
        raise InputError(f"{file.name} is a tar archive. Pack the files as a .zip.")
    if file.extension not in (*_STREAMS, ".zip"):
        yield file
    elif not depth:
        raise InputError(f"{file.name} is an archive inside {MAX_DEPTH} others. Unpack it first.")
    else:
        for inner in _members(file) if file.extension == ".zip" else [_decompressed(file)]:
            yield from _contents(inner, depth - 1)


def _decompressed(file: SourceFile) -> SourceFile:
    with _reading(file), _STREAMS[file.extension](io.BytesIO(file.data)) as stream:
        return replace(file, name=file.name[: -len(file.extension)], data=_read(stream, file))


def _members(file: SourceFile) -> Iterator[SourceFile]:
    with _reading(file), zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        members = sorted(filter(_is_content, archive.infolist()), key=lambda each: each.filename)
        if not members:
            raise InputError(f"{file.name} holds no files.")
        if file.limit is not None and len(members) > MAX_MEMBERS:
            raise InputError(f"{file.name} holds over the limit of {MAX_MEMBERS:,} files.")
        file.check_size(sum(member.file_size for member in members))
        for member in members:
            if member.flag_bits & 1:
                raise InputError(f"{file.name} needs a password. Unpack it first.")
            with archive.open(member) as stream:
                yield replace(file, name=member.filename, data=_read(stream, file))


def _is_content(member: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(member.filename).parts
    is_hidden = any(part.startswith((".", "~$")) and part != ".." for part in parts)
    return not (member.is_dir() or is_hidden or set(parts) & set(_SYSTEM_FILES))


def _read(stream: IO[bytes], file: SourceFile) -> bytes:
    data = io.BytesIO()
    while block := stream.read(_BLOCK_BYTES):
        file.reserve_allocation(len(block))
        data.write(block)
        file.check_size(data.tell())
    return data.getvalue()


@contextmanager
def _reading(file: SourceFile) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except NotImplementedError:
        raise InputError(f"{file.name} is compressed in a way that cannot be read.") from None
    except (OSError, EOFError, ValueError, RuntimeError, *_FORMAT_ERRORS):
        raise InputError(f"{file.name} is damaged, or not a {file.extension} file.") from None
