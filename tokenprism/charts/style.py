"""What all charts share: the tokenizers' colours, and labels that are safe for any text."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain, cycle
from typing import Any

import altair as alt
import pandas as pd

from tokenizers_impl import ALGORITHMS
from tokenprism.catalogue import CATALOGUE, label_of
from tokenprism.columns import COLUMNS
from tokenprism.wording import shortened

# Checking each object against the schema as it is made is slow. The tests check whole charts.
alt.utils.schemapi.disable_debug_mode()

AnyChart = alt.Chart | alt.LayerChart | alt.FacetChart

# Okabe and Ito's colour-blind-safe palette for the base six; Paul Tol's muted one for the others.
_BASE = ("#D55E00", "#CC79A7", "#E69F00", "#0072B2", "#009E73", "#56B4E9")
_MUTED = ("#882255", "#999933", "#44AA99", "#CC6677", "#6B5BD2", "#117733", "#AA4499", "#A6761D")
_COLOURS = dict(zip([*ALGORITHMS, *CATALOGUE], chain(_BASE, cycle(_MUTED)), strict=False))

_SHAPES = ("circle", "square", "triangle-up", "cross", "diamond", "triangle-right", "triangle-down")

INK = "currentColor"
"""The page's own text colour, in either theme."""
GREY = "#858585"
WASH = "#85858522"
SHADES = ["#F1F0FA", "#33308C"]
"""For magnitudes, in a hue that no tokenizer has."""
ROW_HEIGHT = 28
LABEL = alt.Text("label:N")
"""A channel that is given as a string costs Altair more time than all the rest of a chart."""

_PREFIX = 6
WITHOUT_PREFIX = f"slice(datum.label, {_PREFIX})"


def layered(
    data: pd.DataFrame, title: str | None, height: "int | alt.Step", *layers: Any
) -> alt.LayerChart:
    """The layers go in afterwards: `alt.layer` and the constructor would copy them all."""
    chart = alt.LayerChart(data=data, title=title or alt.Undefined, height=height)
    chart.layer = list(layers)
    return chart


def colour_of(name: str) -> str:
    return _COLOURS.get(name) or _MUTED[zlib.crc32(name.encode()) % len(_MUTED)]


def ordered(positions: Iterable[int], texts: Iterable[str]) -> list[str]:
    """Labels that begin with their position, which `WITHOUT_PREFIX` hides again.

    They sort as given, equal texts stay apart, and none can be `__proto__`, which breaks Vega.
    """
    return [f"{at:0{_PREFIX}}{shortened(text)}" for at, text in zip(positions, texts, strict=True)]


def in_order(texts: "pd.Series[str]", order: Sequence[str]) -> list[str]:
    positions = {text: position for position, text in enumerate(order)}
    return ordered((positions[text] for text in texts), texts)


def label_axis(**options: Any) -> alt.Axis:
    """An axis for `ordered` labels."""
    return alt.Axis(
        labelExpr=WITHOUT_PREFIX, labelOverlap=False, labelFlush=False, ticks=False, **options
    )


def is_cramped(columns: int) -> str:
    """A Vega expression: whether so many columns of a grid have too little room for words."""
    return f"containerSize()[0] < {150 + 58 * columns}"


def column_axis(columns: int) -> alt.Axis:
    """Tokenizers across the top: a word on each line, or upright where there is no room."""
    cramped = is_cramped(columns)
    words = "split(replace(replace(datum.label, '-level', '- level'), '/', '/ '), ' ')"
    return alt.Axis(
        orient="top",
        labelOverlap=False,
        labelFlush=False,
        labelExpr=f"{cramped} ? datum.label : {words}",
        labelAngle=alt.expr(f"{cramped} ? -90 : 0"),
        labelAlign=alt.expr(f"{cramped} ? 'left' : 'center'"),
        labelBaseline=alt.expr(f"{cramped} ? 'middle' : 'top'"),
        labelPadding=alt.expr(f"{cramped} ? 4 : 42"),
        labelLimit=100,
    )


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """With each tokenizer's label in place of its name."""
    return table.assign(tokenizer=table["tokenizer"].map(label_of))


def tokenizer_colour(table: pd.DataFrame, legend: bool = False) -> alt.Color:
    """For `labelled(table)`."""
    names = list(table["tokenizer"].unique())
    return alt.Color(
        "tokenizer:N",
        scale=alt.Scale(domain=list(map(label_of, names)), range=list(map(colour_of, names))),
        legend=bottom_legend() if legend else None,
    )


def tokenizer_shape(table: pd.DataFrame) -> alt.Shape:
    """Tells apart the lines that coincide. It shares the legend of `tokenizer_colour`."""
    names = list(table["tokenizer"].unique())
    known = list(_COLOURS)
    shapes = [_SHAPES[(known.index(n) if n in known else len(n)) % len(_SHAPES)] for n in names]
    scale = alt.Scale(domain=list(map(label_of, names)), range=shapes)
    return alt.Shape("tokenizer:N", scale=scale, legend=bottom_legend())


def bottom_legend(columns: int = 2) -> alt.Legend:
    return alt.Legend(
        title=None,
        orient="bottom",
        columns=columns,
        labelLimit=300 // columns,
        rowPadding=2,
        symbolOpacity=1,
    )


def swatches(title: str | None, values: list[float], spec: str, columns: int) -> alt.Legend:
    """In place of a gradient, which Vega paints by the page's address and loses when it changes."""
    return alt.Legend(
        title=title,
        type="symbol",
        orient="bottom",
        values=values,
        format=spec,
        columns=columns,
        symbolType="square",
        symbolSize=200,
    )


def rows(column: str = "tokenizer") -> alt.Y:
    return alt.Y(
        f"{column}:N", sort=None, title=None, axis=alt.Axis(labelLimit=200, labelFlush=False)
    )


def tooltips(*columns: str) -> list[alt.Tooltip]:
    return [
        alt.Tooltip(f"{name}:Q", title=column.label, format=column.format)
        if (column := COLUMNS[name]).format
        else alt.Tooltip(f"{name}:N", title=column.label)
        for name in columns
    ]


def written(values: "pd.Series[float]", column: str, missing: str = "–") -> list[str]:
    """Figures as text. One too small to show is not passed off as zero."""
    spec = COLUMNS[column].format or ""

    def write(value: float) -> str:
        text = format(int(value) if spec.endswith("d") else value, spec)
        return f"<{text[:-2]}1%" if value and text == format(0, spec) and "%" in spec else text

    return [write(value) if value == value else missing for value in values.tolist()]


def value_axis(column: str) -> alt.Axis:
    return alt.Axis(format="~%" if COLUMNS[column].is_share else ",~f", tickCount=4)


def headroom(values: "pd.Series[float]", factor: float = 1.25) -> alt.Scale:
    """From zero, with space for a label after the longest bar."""
    top = values.max()
    return alt.Scale(domain=[0, top * factor if top > 0 else 1], nice=False)
