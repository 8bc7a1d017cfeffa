"""The error that bad input raises, here and in the dashboard."""

from collections.abc import Collection


class InputError(ValueError):
    """The input or a setting cannot be used. The message names the cause, for the user."""


class InvalidJsonError(InputError):
    """A file is not valid JSON, for example because it is truncated."""


def check_choice(kind: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {kind} {value[:80]!r}. Choose from: {', '.join(choices)}.")
