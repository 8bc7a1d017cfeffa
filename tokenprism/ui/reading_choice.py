"""The controls that overrule what was guessed about a visitor's files."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from tokenprism.corpus.options import DELIMITERS, UNITS
from tokenprism.ui import messages, uploads
from tokenprism.ui.session import Source, visit
from tokenprism.ui.widgets import Binding, one_of

_GUESS = {None: "(guessed)"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1253": "Greek (Windows-1253)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "gb18030": "Chinese (GB18030, GBK)",
    "cp950": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "cp949": "Korean (EUC-KR)",
}


def show_problems(place: str) -> None:
    for message, source in visit().problems.pop(place, []):
        messages.error(message)
        if source:
            with st.expander("Read it another way"):
                reading_choice(place, source, key=f"refused-{place}")


def reading_choice(place: str, source: Source, key: str | None = None) -> None:
    """Those that apply to these files."""
    applicable = source.applicable_options
    offered: list[tuple[str, str, Mapping[Any, str]]] = []
    if len(source.sheets) > 1:
        offered.append(("Sheet", "sheet", _GUESS | {sheet: sheet for sheet in source.sheets}))
    if place != uploads.PARALLEL and "unit" in applicable:
        offered.append(("A document is a", "unit", {unit: unit for unit in UNITS}))
    if "encoding" in applicable:
        offered.append(("Encoding", "encoding", _GUESS | _ENCODINGS))
    if "delimiter" in applicable:
        offered.append(("Separated by", "delimiter", _GUESS | DELIMITERS))
    if "header" in applicable:
        offered.append(("Header row", "header", _GUESS | {True: "yes", False: "no"}))
    columns = _GUESS | {column: column for column in source.columns}
    if len(source.columns) > 1 and (key or place != uploads.CORPUS):
        offered.append(("Text column", "text_column", columns))
    if len(source.columns) > 2 and place == uploads.PARALLEL and len(source.files) == 1:
        offered.append(("Long table: language column", "language_column", columns))
        offered.append(("Long table: id column", "id_column", columns))
    with st.container(horizontal=True):
        for label, option, labels in offered:
            option_choice(place, source, label, option, labels, key, width=220)


def option_choice(
    place: str,
    source: Source,
    label: str,
    option: str,
    labels: Mapping[Any, str],
    key: str | None = None,
    width: Any = "stretch",
) -> None:
    def store(value: Any) -> None:
        changes: dict[str, Any] = {"languages": (), option: value}
        uploads.read_later(place, replace(source, options=replace(source.options, **changes)))

    current = getattr(source.options, option)
    shown = current if current in labels else next(iter(labels))
    one_of(
        st.selectbox,
        label,
        Binding(f"{key or place}-{option}", shown, store, uses_uploads=True),
        labels,
        width=width,
    )
