"""A share as a file: a zip of JSON documents and tokenizer.json files."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from tokenizers_impl import InputError
from tokenprism.catalogue import label_of
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.parallel import ParallelText

VERSION = 1


@dataclass(frozen=True)
class Shared:
    view: dict[str, str]
    """The settings and the screen's choices, as a link has them."""
    corpus: Corpus | None = None
    second: Corpus | None = None
    parallel: ParallelText | None = None
    tokenizers: dict[str, bytes] = field(default_factory=dict)

    @property
    def characters(self) -> int:
        texts = self.corpus, self.second, self.parallel and self.parallel.corpus
        return sum(text.characters for text in texts if text)

    @property
    def parts(self) -> frozenset[str]:
        """The roles of the texts, and the names of the tokenizers."""
        roles = [role for role in ("corpus", "second", "parallel") if getattr(self, role)]
        return frozenset([*roles, *self.tokenizers])

    def contents(self) -> list[str]:
        texts = (text.name for text in (self.corpus, self.second, self.parallel) if text)
        return [*(f"the text of {name}" for name in texts), *map(label_of, self.tokenizers)]


class Label(NamedTuple):
    expires: float
    """Seconds since 1970."""
    owner: str
    """The SHA-256 of the key that deletes it."""


def pack(shared: Shared, label: Label) -> bytes:
    """The texts are stored as they were read, so no later change to a reader can alter them."""
    documents: dict[str, Any] = {
        "share": {
            "version": VERSION,
            **label._asdict(),
            "view": shared.view,
            "tokenizers": list(shared.tokenizers),
        }
    }
    for part, corpus in (("corpus", shared.corpus), ("second", shared.second)):
        if corpus:
            documents[part] = {
                name: getattr(corpus, name) for name in ("name", "documents", "groups", "notes")
            }
    if text := shared.parallel:
        documents["parallel"] = {
            name: getattr(text, name) for name in ("name", "languages", "rows", "notes")
        }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part, document in documents.items():
            archive.writestr(f"{part}.json", json.dumps(document, ensure_ascii=False))
        for number, data in enumerate(shared.tokenizers.values()):
            archive.writestr(f"tokenizer-{number}.json", data)
    return packed.getvalue()


def label_in(file: IO[bytes]) -> Label:
    with zipfile.ZipFile(file) as archive:
        about = json.loads(archive.read("share.json"))
    return Label(float(about["expires"]), str(about["owner"]))


def unpacked_size(file: IO[bytes]) -> int:
    with zipfile.ZipFile(file) as archive:
        return sum(member.file_size for member in archive.infolist())


def unpack(file: IO[bytes]) -> Shared:
    with zipfile.ZipFile(file) as archive:

        def read(part: str) -> Any:
            name = f"{part}.json"
            return json.loads(archive.read(name)) if name in archive.namelist() else None

        about = read("share")
        if about["version"] > VERSION:
            raise InputError("This share was made by a later version of Token Prism.")
        corpus, second = (
            each and Corpus(each["name"], each["documents"], each["groups"], tuple(each["notes"]))
            for each in (read("corpus"), read("second"))
        )
        if text := read("parallel"):
            rows = list(map(tuple, text["rows"]))
            text = ParallelText(text["name"], tuple(text["languages"]), rows, tuple(text["notes"]))
        tokenizers = {
            name: archive.read(f"tokenizer-{n}.json") for n, name in enumerate(about["tokenizers"])
        }
    return Shared(about["view"], corpus, second, text, tokenizers)
