"""Validation of the texts that callers pass to the public functions."""

from collections.abc import Iterable, Mapping, Sequence

from tokenizers_impl.errors import InputError


def validate_texts(texts: Iterable[str], parameter: str = "texts") -> list[str]:
    """Return `texts` as a list, or raise `InputError` if iteration would not yield documents.

    A table iterates over its column names, a mapping over its keys and a string over characters.
    """
    expected = f"{parameter} must be an iterable of strings, got {type(texts).__name__}."
    if hasattr(type(texts), "columns") or getattr(texts, "ndim", 1) > 1:
        raise InputError(f'{expected} Pass one column, such as table["text"].')
    if isinstance(texts, Mapping):
        raise InputError(f"{expected} Pass its values, or one of them.")
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise InputError(f"{expected} Pass a list of texts.")
    items = list(texts)
    if not all(issubclass(item_type, str) for item_type in set(map(type, items))):
        index, item = next(pair for pair in enumerate(items) if not isinstance(pair[1], str))
        raise InputError(f"{parameter}[{index}] must be a string, got {item!r:.60}.")
    return items


def validate_parallel(parallel: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Return `parallel` as lists of sentences by language, or raise `InputError`."""
    if not hasattr(parallel, "items"):
        raise InputError(
            f"parallel must map each language to its sentences, got {type(parallel).__name__}."
        )
    return {
        language: validate_texts(sentences, f"parallel[{language!r}]")
        for language, sentences in parallel.items()
    }
