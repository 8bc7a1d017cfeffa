"""Rows with several figures each: stacked, or as dots before and after."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from tokenprism.charts import style
from tokenprism.charts.style import INK, AnyChart

_COLOURS = ("#8C8C8C", "#6A64C8", "#E69F00", "#009E73")
_SHAPES = ("circle", "square", "triangle-up", "diamond")


def stacked(
    table: pd.DataFrame, labels: Sequence[str], parts: Mapping[str, str], title: str
) -> AnyChart:
    """A bar for each row, in their order. `parts` gives the columns' legend entries."""
    wide = table[list(parts)].assign(row=style.ordered(range(len(table)), labels))
    totals = wide[["row"]].assign(total=table[list(parts)].sum(axis=1))
    data = wide.melt("row", var_name="part")
    data = data.assign(part=data["part"].map(parts), place=data["part"].map(list(parts).index))
    rows = alt.Y("row:N", title=None, axis=style.label_axis(labelLimit=170))
    bars = (
        alt.Chart()
        .mark_bar()
        .encode(
            alt.X("value:Q", title=None, scale=style.headroom(totals["total"]), axis=None),
            rows,
            _colour(list(parts.values())),
            alt.Order("place:Q"),
            tooltip=[alt.Tooltip("part:N", title="Part"), alt.Tooltip("value:Q", format=".2f")],
        )
    )
    sums = alt.Chart(totals).mark_text(align="left", dx=4, color=INK)
    return style.layered(
        data,
        title,
        alt.Step(24),
        bars,
        sums.encode(alt.X("total:Q"), rows, alt.Text("total:Q", format=",.2f")),
    )


def dots(
    table: pd.DataFrame, rows: str, order: Sequence[str], column: str, case: str, title: str
) -> AnyChart:
    """A dot for each value of `case`, which must be the project's own words."""
    cases = list(table[case].unique())
    data = table[[rows, case, column]].assign(
        row=style.in_order(table[rows], order), part=table[case]
    )
    ticks = alt.Axis(values=[0.25, 0.5, 1, 2, 4, 8, 16, 32], format="~f", orient="top", grid=True)
    chart: alt.Chart = (
        alt.Chart(data)
        .mark_point(filled=True, size=70, opacity=0.9)
        .encode(
            alt.X(
                f"{column}:Q",
                title=None,
                scale=alt.Scale(type="log", nice=False, padding=12),
                axis=ticks,
            ),
            alt.Y("row:N", title=None, axis=style.label_axis(labelLimit=170, grid=True)),
            _colour(cases),
            alt.Shape(
                "part:N",
                scale=alt.Scale(domain=cases, range=list(_SHAPES)),
                legend=style.bottom_legend(1),
            ),
            tooltip=style.tooltips(rows, case, column),
        )
        .properties(title=title, height=alt.Step(22))
    )
    return chart


def _colour(parts: list[str]) -> alt.Color:
    scale = alt.Scale(domain=parts, range=list(_COLOURS[: len(parts)]))
    return alt.Color("part:N", scale=scale, legend=style.bottom_legend(1))
