"""The smallest pieces of HTML. Every piece of text is escaped here."""

from collections.abc import Iterable
from html import escape

from tokenprism.charts.style import GREY, colour_of
from tokenprism.wording import printable, visible


def paragraph(text: str, kind: str) -> str:
    role = ' role="alert"' if kind == "error" else ""
    return f'<div class="tp-{kind}"{role}>{escape(printable(text))}</div>'


def bullets(items: Iterable[str]) -> str:
    return (
        '<ul class="tp-list">'
        f"{''.join(f'<li>{escape(printable(each))}</li>' for each in items)}</ul>"
    )


def verbatim(text: str) -> str:
    """With its line breaks and spaces."""
    return f'<div class="tp-prose tp-verbatim">{escape(text)}</div>'


def cards(items: Iterable[str]) -> str:
    return f'<div class="tp-cards">{"".join(items)}</div>'


def heading(text: str, detail: str) -> str:
    return f'<div class="tp-heading">{escape(printable(text))}<small>{escape(detail)}</small></div>'


def isolated(token: str) -> str:
    return f"<bdi>{escape(visible(token))}</bdi>"


def tinted(tokenizer: str) -> str:
    """Grey for no tokenizer."""
    return f'style="--colour: {colour_of(tokenizer) if tokenizer else GREY}"'


def shade(odd: bool, unknown: bool) -> str:
    return " tp-unknown" if unknown else " tp-odd" * odd
