"""Tokenizers that are not trained here: from Hugging Face by name, or from a file."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Self

import regex

from tokenizers_impl import ALGORITHMS, InputError, Tokenizer, from_json
from tokenprism.catalogue import CATALOGUE, full_name
from tokenprism.corpus.files import SourceFile
from tokenprism.hub import FILE_NAME, check_file_size, load_from_hub

_PART = r"[A-Za-z0-9](?:[A-Za-z0-9_]|[.-](?![.-])){0,95}"
_HUB_NAME = regex.compile(rf"(?:{_PART}/)?{_PART}")


class Pretrained(NamedTuple):
    tokenizer: Tokenizer
    digest: str
    """Identifies the file's content, for caches."""
    data: bytes = b""

    @classmethod
    def of(cls, file: SourceFile) -> Self:
        check_file_size(file.name, len(file.data))
        return cls(
            from_json(file.data, file.name), hashlib.sha256(file.data).hexdigest(), file.data
        )


def hub_name(typed: str) -> str:
    """The name in full, if it has the form of one. It is never taken as a path."""
    name = full_name(typed.strip().removeprefix("https://huggingface.co/"))
    if not _HUB_NAME.fullmatch(name) or name in ALGORITHMS:
        raise InputError(
            f"“{typed[:100]}” is not a Hugging Face name, which looks like openai-community/gpt2."
        )
    return name


def for_visitor(name: str, parse: Callable[[SourceFile], Pretrained] = Pretrained.of) -> Pretrained:
    """Never uses the host's token, nor, outside the catalogue, their cache on disk."""
    if name in CATALOGUE:
        return load_from_hub(name, parse, token=False)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        return load_from_hub(hub_name(name), parse, token=False, cache_dir=directory)


def for_command_line(typed: str) -> Pretrained:
    """A file, a folder with a tokenizer.json in it, or else a name."""
    path = Path(typed)
    if path.is_dir() and (path / FILE_NAME).is_file():
        path /= FILE_NAME
    if path.is_file() or path.suffix == ".json" or typed.startswith((".", "/", "~")):
        return Pretrained.of(SourceFile.read(path))
    return load_from_hub(hub_name(typed), Pretrained.of, token=None)
