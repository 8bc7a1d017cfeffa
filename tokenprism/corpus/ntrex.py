"""NTREX-128: 1,997 news sentences in human translations, downloaded a language at a time."""

import csv
import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from tokenizers_impl import InputError
from tokenizers_impl.progress import Progress, silent
from tokenizers_impl.storage import write_private_file
from tokenprism import host
from tokenprism.corpus.parallel import ParallelText, find_language
from tokenprism.corpus.plain import lines_of
from tokenprism.paths import DATA
from tokenprism.timeouts import map_with_timeout

NAME = "NTREX-128"
SOURCE = "eng"
USUAL = (
    *("amh", "arb", "ben", "deu", "ell", "eng", "fra", "hin", "ind", "jpn", "kor", "por", "rus"),
    *("spa", "swa", "tam", "tha", "tur", "vie", "zho-CN"),
)
"""The languages of the bundled parallel text."""
CREDIT = (
    "NTREX-128: news sentences in human translations from English. Christian Federmann, "
    "Tom Kocmi and Ying Xin 2022, CC BY-SA 4.0."
)

_TIMEOUTS = (5, 20)  # Seconds to connect, and between bytes.
_FILE_TIMEOUT_SECONDS = 30
_CONNECTIONS = 6


class Checksum(NamedTuple):
    size: int
    sha256: str

    def fits(self, data: bytes | bytearray) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


@cache
def checksums() -> dict[str, Checksum]:
    """By language code."""
    with (DATA / "ntrex.csv").open(encoding="utf-8", newline="") as table:
        rows = csv.DictReader(table)
        return {row["language"]: Checksum(int(row["bytes"]), row["sha256"]) for row in rows}


def total_bytes(languages: Iterable[str]) -> int:
    return sum(checksums()[code].size for code in languages)


def file_name(language: str) -> str:
    return f"newstest2019-{'src' if language == SOURCE else 'ref'}.{language}.txt"


def ntrex_parallel(languages: Iterable[str], progress: Progress = silent) -> ParallelText:
    """`languages` are codes or names."""
    codes = list(dict.fromkeys(find_language(each, list(checksums())) for each in languages))
    if len(codes) < 2:
        raise InputError(f"Choose at least two languages of {NAME}.")
    columns: dict[str, list[str]] = {}
    files = map_with_timeout(_fetch, codes, _FILE_TIMEOUT_SECONDS, _CONNECTIONS, progress)
    try:
        for code, data in zip(codes, files, strict=True):
            columns[code] = [line.rstrip("\r") for line in lines_of(data.decode("utf-8-sig"))]
    except TimeoutError:
        raise InputError(
            f"{NAME}'s {file_name(codes[len(columns)])} was not downloaded: the transfer timed out "
            f"after {_FILE_TIMEOUT_SECONDS} seconds. Try again; completed files are kept."
        ) from None
    return ParallelText.of(NAME, columns, [CREDIT])


def _fetch(language: str) -> bytes:
    checksum, path = checksums()[language], host.cache_folder() / "ntrex" / file_name(language)
    with suppress(OSError):
        if checksum.fits(data := path.read_bytes()):
            return data
    data = _download(path.name, checksum)
    with suppress(OSError):  # With nowhere to keep it, it is downloaded each time.
        write_private_file(path, data)
    return data


def _download(name: str, checksum: Checksum) -> bytes:
    def failure(cause: str) -> InputError:
        return InputError(f"{NAME}'s {name} was not downloaded: {cause}.")

    import requests  # Slow to import, and most runs do without it.
    from urllib3.exceptions import HTTPError

    # Later than the caller's timeout: it closes a connection that the caller has abandoned.
    deadline = time.monotonic() + _CONNECTIONS * _FILE_TIMEOUT_SECONDS
    try:
        response = requests.get(f"{host.ntrex_url()}/{name}", stream=True, timeout=_TIMEOUTS)
    except requests.RequestException:
        raise failure("the server cannot be reached. Check the network") from None
    data = bytearray()
    with response, suppress(HTTPError):
        if not response.ok:
            raise failure(f"the server answered {response.status_code}")
        while len(data) <= checksum.size and (block := response.raw.read1(1 << 16, True)):
            if time.monotonic() > deadline:
                raise TimeoutError
            data += block
    if len(data) < checksum.size:
        raise failure(f"the transfer was cut off before its {checksum.size:,} bytes. Try again")
    if not checksum.fits(data):
        raise failure("its checksum is wrong, so it is not the published file")
    return bytes(data)
