"""spaCy's rule-based words, for comparison. It is an optional extra, and needs no model."""

import importlib.util
from collections.abc import Callable
from functools import cache

LANGUAGES = {
    "en": "English",
    "ar": "Arabic",
    "fr": "French",
    "de": "German",
    "hi": "Hindi",
    "es": "Spanish",
    "xx": "Any language",
}


@cache
def is_installed() -> bool:
    return importlib.util.find_spec("spacy") is not None


def bytes_held() -> int:
    """By the library, from the Playground's first visit on."""
    return (50 << 20) * is_installed()


@cache
def word_finder(language: str) -> Callable[[str], list[tuple[int, int]]]:
    """Gives the words' UTF-8 byte spans."""
    tokenize = importlib.import_module("spacy").blank(language).tokenizer

    def spans(text: str) -> list[tuple[int, int]]:
        found, position = [], 0
        for token in tokenize(text):
            found.append((position, position + len(token.text.encode())))
            position += len(token.text_with_ws.encode())
        return found

    return spans
