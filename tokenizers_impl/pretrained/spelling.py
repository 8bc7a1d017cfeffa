"""What a tokenizer.json's tokens stand for: its marks for spaces, bytes and word parts undone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import regex

from tokenizers_impl.byte_text import from_stand_ins, readable

_SPACE_MARK = "▁"
_BYTE_TOKEN = regex.compile(r"<0x([0-9A-F]{2})>")


@dataclass(frozen=True)
class Notation:
    byte_level: bool
    byte_fallback: bool
    space_mark: str | None
    prefix: str
    """Marks a token that continues a word."""
    suffix: str
    """Marks a token that ends a word."""

    @classmethod
    def of(cls, document: dict[str, Any]) -> Self:
        model = document["model"]
        stages = ("normalizer", "piece_normalizer", "pre_tokenizer", "decoder")
        steps = [step for stage in stages for step in _steps(document.get(stage))]
        marks = [step["replacement"] for step in steps if step["type"] == "Metaspace"]
        marks += [_SPACE_MARK for step in steps if step.get("content") == _SPACE_MARK]
        return cls(
            bool(model.get("byte_level")) or any(step["type"] == "ByteLevel" for step in steps),
            bool(model.get("byte_fallback")),
            next(iter(marks), None),
            str(model.get("continuing_subword_prefix") or ""),
            str(model.get("end_of_word_suffix") or ""),
        )

    def spelling(self, token: str) -> bytes:
        """The bytes of the text that the token covers."""
        return self._bytes(token.removeprefix(self.prefix).removesuffix(self.suffix) or token)

    def readable(self, token: str) -> str:
        return readable(self._bytes(token))

    def _bytes(self, token: str) -> bytes:
        if self.byte_fallback and (byte := _BYTE_TOKEN.fullmatch(token)):
            return bytes.fromhex(byte[1])
        spelled = from_stand_ins(token) if self.byte_level else token.encode()
        return spelled.replace(self.space_mark.encode(), b" ") if self.space_mark else spelled


def _steps(stage: object) -> Iterator[dict[str, Any]]:
    """A stage, and those in it if it is a sequence."""
    if isinstance(stage, dict) and "type" in stage:
        yield stage
        for value in stage.values():
            for inner in value if isinstance(value, list) else ():
                yield from _steps(inner)
