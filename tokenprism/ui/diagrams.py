"""Small tables in which cells are tokens. Every piece of text is escaped here."""

import unicodedata
from collections.abc import Sequence
from html import escape

import pandas as pd

from tokenprism.metrics.derivation import Box
from tokenprism.metrics.place_value import Cell, Term
from tokenprism.ui.markup import heading, isolated, shade, tinted
from tokenprism.wording import counted


def boxes(items: Sequence[Box], name: str) -> str:
    """A merge tree or a lattice: each box spans the letters that its token covers."""
    lines = []
    for number in range(max((box.row for box in items), default=-1) + 1):
        line, position = "", 0
        for box in sorted(each for each in items if each.row == number):
            line += "<td></td>" * (box.start - position)
            line += (
                f'<td colspan="{box.end - box.start}" class="tp-cell{" tp-new" * box.is_chosen}">'
                f"{isolated(box.token)}<small>{escape(box.caption)}</small></td>"
            )
            position = box.end
        lines.append(f"<tr>{line}</tr>")
    return _scrolling("tp-matrix tp-boxes", lines, name)


def characters(text: str, changed: str = "") -> str:
    """Each code point with its number and bytes. Those that `changed` lacks stand out."""
    cells = "".join(
        f'<span class="tp-chip{" tp-new" * bool(changed and each not in changed)}" '
        f'title="{escape(unicodedata.name(each, ""))}">{isolated(each)}'
        f"<small>U+{ord(each):04X}</small><small>{each.encode().hex(' ').upper()}</small></span>"
        for each in text
    )
    return f'<div class="tp-chips tp-characters" {tinted("")}>{cells}</div>'


def plain_chips(texts: Sequence[str], name: str) -> str:
    cells = "".join(
        f'<span class="tp-chip{shade(number % 2 == 1, False)}">{isolated(text)}</span>'
        for number, text in enumerate(texts)
    )
    return f'<div class="tp-chips" {tinted(name)}>{cells}</div>'


def sum_card(title: str, name: str, terms: list[Term], rows: list[list[Cell]]) -> str:
    """The terms in columns by place value, shaded token by token."""
    cells = [cell for row in rows for cell in row]
    leftmost = min(cell.place for cell in cells)
    lines = []
    for term, row in zip(terms, rows, strict=True):
        line = f"<th>{escape(term.sign)}</th>" + "<td></td>" * (row[0].place - leftmost)
        for before, cell in zip([None, *row], row, strict=False):
            edge = " tp-first" if before is None or before.token != cell.token else ""
            look = shade((cell.token - row[0].token) % 2 == 1, cell.unknown)
            line += f'<td class="tp-cell{edge}{look}">{escape(cell.character)}</td>'
        lines.append(f"<tr>{line}</tr>")
    tally = counted(len({cell.token for cell in cells}), "token")
    return _scrolling("tp-sum", lines, name, heading(title, tally))


def matrix(cells: pd.DataFrame, column: str, name: str) -> str:
    """One column of `batch_cells`, a row for each sequence. Ids are shown under their tokens."""
    lines: dict[int, str] = {}
    rows = zip(
        *(cells[each].tolist() for each in ("sequence", "token", column, "kind")), strict=True
    )
    for sequence, token, value, kind in rows:
        content = f"{isolated(token)}<small>{value}</small>" if column == "id" else value
        line = lines.get(sequence, f"<th>{sequence}</th>")
        lines[sequence] = f'{line}<td class="tp-cell tp-{kind}">{content}</td>'
    return _scrolling("tp-matrix", [f"<tr>{line}</tr>" for line in lines.values()], name)


def model_input(cells: pd.DataFrame, name: str) -> str:
    """One sequence of `batch_cells`: each position's token, id and mask."""
    chips = "".join(
        f'<span class="tp-chip tp-{kind}">{isolated(token)}'
        f"<small>id {number}</small><small>mask {mask}</small></span>"
        for token, number, mask, kind in cells[["token", "id", "mask", "kind"]].to_numpy()
    )
    return f'<div class="tp-chips" {tinted(name)}>{chips}</div>'


def _scrolling(kind: str, lines: Sequence[str], name: str, title: str = "") -> str:
    return (
        f'<div class="tp-scroll" tabindex="0" {tinted(name)}>{title}'
        f'<table class="{kind}">{"".join(lines)}</table></div>'
    )
