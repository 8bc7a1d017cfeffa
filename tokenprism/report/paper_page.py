"""A page as HTML. Its controls keep the values that they were given, and say what those are."""

import importlib.util
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Any

import pandas as pd
from markdown_it import MarkdownIt

from tokenizers_impl import InputError
from tokenprism.charts.specs import Spec
from tokenprism.charts.style import written
from tokenprism.choices import Choices, Control
from tokenprism.columns import COLUMNS, for_people
from tokenprism.page import Area, Page
from tokenprism.paths import APP_ROOT
from tokenprism.screens import SCREENS
from tokenprism.view import View
from tokenprism.wording import listed, printable, shortened

MAX_ROWS = 2_000
_UNWRAPPED_CHARACTERS = 60

_MARKDOWN = MarkdownIt("commonmark", {"html": False})


class RefusedChoiceError(InputError):
    pass


@dataclass
class _Box:
    kind: str
    style: str = ""
    parts: list["_Box | str"] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f'<div class="{self.kind}" style="{self.style}">{"".join(map(str, self.parts))}</div>'
        )


class PaperPage(Page):
    def __init__(self, view: View, choices: Choices) -> None:
        super().__init__(view, choices)
        self.tables: dict[str, pd.DataFrame] = {}
        self.opening = ""
        """The screen's finding."""
        self.warning_texts: list[str] = []
        self._open = [_Box("screen")]

    def draw(self, screen: str) -> None:
        self.select_screen(screen)
        _drawing(screen)(self)

    def __str__(self) -> str:
        return str(self._open[0])

    def html(self, markup: str) -> None:
        self._open[-1].parts.append(markup)

    def finding(self, text: str) -> None:
        self.opening = text
        super().finding(text)

    def warnings(self, texts: Iterable[str]) -> None:
        texts = list(texts)
        self.warning_texts += texts
        super().warnings(texts)

    def heading(self, text: str) -> None:
        self.html(f"<h3>{escape(text)}</h3>")

    def folded(self, label: str, markdown: str, icon: str | None = None) -> None:
        self.html(_details(label, _MARKDOWN.render(markdown)))

    def table(
        self,
        figures: pd.DataFrame,
        name: str,
        columns: Sequence[str] | None = None,
        folded: str | None = None,
    ) -> None:
        self.tables[name] = figures if columns is None else figures[list(columns)]
        markup = html_table(for_people(figures.head(MAX_ROWS), columns))
        markup += f'<div class="tp-note">The first {MAX_ROWS:,} of {len(figures):,} rows.</div>' * (
            len(figures) > MAX_ROWS
        )
        self.html(_details(folded, markup) if folded else markup)

    def slot(self) -> Area:
        return self._inside(self._new(self._open[-1], _Box("slot")))

    def row(self) -> Area:
        return self._inside(self._new(self._open[-1], _Box("controls")))

    def columns(self, *widths: int) -> Sequence[Area]:
        row = self._new(self._open[-1], _Box("columns"))
        return [
            self._inside(self._new(row, _Box("slot", f"flex-grow: {width}"))) for width in widths
        ]

    def refuse(self, name: str, reason: str) -> None:
        raise RefusedChoiceError(f"--choose {name}: {reason}")

    def _chart(self, spec: Spec) -> None:
        datasets = {name: table.to_pylist() for name, table in spec.datasets.items()}
        # With < escaped, no text can end the element or open a comment in it.
        data = json.dumps(spec.vega_lite | {"datasets": datasets}).replace("<", "\\u003c")
        self.html(f'<div class="chart"><script type="application/json">{data}</script></div>')

    def _control(self, control: Control, value: Any) -> None:
        labels = control.options
        if control.kind == "many":
            value = listed(labels[each] for each in value) if labels else ""
        shown = labels[value] if labels and control.kind != "many" else value
        if shown != "":
            # A text field's label is an instruction to the visitor.
            label = "Typed text" if control.is_text else control.caption or control.label
            text = shortened(f"{shown:,}" if isinstance(shown, int | float) else shown)
            self.html(
                f'<div class="tp-note">{escape(label)}: <b dir="auto">'
                f"{escape(printable(text))}</b></div>"
            )

    @staticmethod
    def _new(parent: _Box, box: _Box) -> _Box:
        parent.parts.append(box)
        return box

    @contextmanager
    def _inside(self, box: _Box) -> Iterator[None]:
        self._open.append(box)
        try:
            yield
        finally:
            self._open.pop()


def html_table(shown: pd.DataFrame) -> str:
    def cells(name: str) -> list[str]:
        if COLUMNS[name].format:
            return [
                f'<td class="figure">{escape(text)}</td>' for text in written(shown[name], name)
            ]
        texts = (
            {True: "yes", False: "no"}[each] if isinstance(each, bool) else str(each)
            for each in shown[name].tolist()
        )
        return [
            f'<td dir="auto" class="{"long" * (len(text) > _UNWRAPPED_CHARACTERS)}">'
            f"{escape(printable(text))}</td>"
            for text in texts
        ]

    head = "".join(f"<th>{escape(COLUMNS[name].label)}</th>" for name in shown.columns)
    body = "".join(
        f"<tr>{''.join(row)}</tr>" for row in zip(*map(cells, shown.columns), strict=True)
    )
    return (
        f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody>'
        "</table></div>"
    )


def _details(label: str, markup: str) -> str:
    return f"<details><summary>{escape(label)}</summary>{markup}</details>"


@cache
def _drawing(screen: str) -> Callable[[Page], None]:
    """The screens are scripts, outside any package."""
    spec = importlib.util.spec_from_file_location(screen, APP_ROOT / SCREENS[screen].script)
    assert spec is not None
    assert spec.loader is not None
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    draw: Callable[[Page], None] = module.draw
    return draw
