"""The map of how 0 to 9,999 split."""

import altair as alt
import pandas as pd

from tokenprism.charts.style import GREY, AnyChart
from tokenprism.metrics.digits import UNKNOWN

_ROW = 100
_WHOLE = "whole"
# Lighter for fewer tokens, so the map reads without telling hues apart.
_COLOURS = {
    _WHOLE: "#FDE725",
    "1+1": "#B5DE7A",
    "2+1": "#7AD151",
    "1+2": "#F2A65A",
    "3+1": "#35B779",
    "2+2": "#8FC7E8",
    "1+3": "#E8803A",
    "1+1+1": "#2A788E",
    "2+1+1": "#3E66B0",
    "1+2+1": "#B0457E",
    "1+1+2": "#8C4B2A",
    "1+1+1+1": "#440154",
    UNKNOWN: GREY,
}


def number_map(numbers: pd.DataFrame) -> AnyChart:
    """A hundred numbers a row. Neighbours that split alike share one mark."""
    is_whole = (numbers["tokens"] == 1) & (numbers["pattern"] != UNKNOWN)
    pattern = numbers["pattern"].mask(is_whole, _WHOLE)
    run = ((pattern != pattern.shift()) | (numbers["number"] % _ROW == 0)).cumsum()
    runs = (
        numbers.assign(pattern=pattern)
        .groupby(run.to_numpy())
        .agg(first=("number", "min"), last=("number", "max"), pattern=("pattern", "first"))
    )
    top = runs["first"] // _ROW * _ROW
    data = runs.assign(
        top=top, bottom=top + _ROW, left=runs["first"] - top, right=runs["last"] + 1 - top
    )
    present = {name: colour for name, colour in _COLOURS.items() if name in set(runs["pattern"])}
    chart: alt.Chart = (
        alt.Chart(data)
        .mark_rect()
        .encode(
            alt.X(
                "left:Q",
                title="Last two digits",
                scale=alt.Scale(domain=[0, _ROW]),
                axis=alt.Axis(tickCount=10),
            ),
            alt.X2("right"),
            alt.Y("top:Q", title=None, scale=alt.Scale(reverse=True), axis=alt.Axis(grid=False)),
            alt.Y2("bottom"),
            alt.Color(
                "pattern:N",
                title="Digits per token",
                scale=alt.Scale(domain=list(present), range=list(present.values())),
            ),
            tooltip=[
                alt.Tooltip("first:Q", title="From", format="d"),
                alt.Tooltip("last:Q", title="To", format="d"),
                alt.Tooltip("pattern:N", title="Digits per token"),
            ],
        )
        .properties(height=480)
    )
    return chart
