"""Lines over a quantity: steps of a training, ranks, sizes."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from tokenprism.charts import style
from tokenprism.charts.style import INK, AnyChart, labelled, tooltips
from tokenprism.columns import COLUMNS
from tokenprism.metrics.evaluation import MAX_CHARS_LOST

_FLATTERED = ("fertility", "sequence_tokens")


def curves(
    table: pd.DataFrame,
    x: str,
    y: str,
    log: str = "",
    dots: bool = False,
    mark: float | None = None,
    title: str | None = None,
) -> AnyChart:
    """A line for each tokenizer. `log` names the axes with a log scale, and `mark` is an x."""
    table = table.dropna(subset=y)
    faint = table["chars_lost"] > MAX_CHARS_LOST if y in _FLATTERED else False
    has_legend = table["tokenizer"].nunique() > 1
    colour = style.tokenizer_colour(table, legend=has_legend)
    data = labelled(table[["tokenizer", x, y]]).assign(faint=faint)
    base = alt.Chart().encode(*_axes(table, x, y, log), colour)
    opacity = alt.expr(f"datum.faint ? 0.25 : {int(dots)}")
    points = base.mark_point(filled=True, size=45, opacity=opacity).encode(
        tooltip=tooltips("tokenizer", x, y)
    )
    if dots and has_legend:
        points = points.encode(style.tokenizer_shape(table))
    layers = [base.mark_line(strokeWidth=2), points, *_rule(x, mark)]
    height = 300 + has_legend * 90 + has_legend * 22 * ((data["tokenizer"].nunique() + 1) // 2)
    return style.layered(data, title or COLUMNS[y].label, height, *layers)


def family(
    table: pd.DataFrame, x: str, y: str, by: str, order: Sequence[str], log: str, title: str
) -> AnyChart:
    """A line for each value of `by`, which must be the project's own words, from light to dark."""
    shades = alt.Scale(
        domain=list(order), range=["#C3C1EA", "#9692DB", "#6A64C8", "#4B43C9"][-len(order) :]
    )
    chart: alt.Chart = (
        alt.Chart(table[[x, y, by]])
        .mark_line(point=True, strokeWidth=2)
        .encode(
            *_axes(table, x, y, log),
            alt.Color(f"{by}:N", scale=shades, legend=style.bottom_legend()),
            tooltip=tooltips(by, x, y),
        )
        .properties(title=title, height=400)
    )
    return chart


def _axes(table: pd.DataFrame, x: str, y: str, log: str) -> tuple[alt.X, alt.Y]:
    def scale_and_axis(column: str, is_log: bool) -> tuple[alt.Scale, alt.Axis]:
        values = table[column]
        if not is_log or not values.min() > 0 or values.max() < 3 * values.min():
            axis = (
                style.value_axis(column)
                if values.abs().max() < 1e5
                else alt.Axis(format="~s", tickCount=4)
            )
            return alt.Scale(zero=False, nice=column == y, padding=8), axis
        span = values.max() / values.min()
        steps = (1,) if span > 500 else (1, 2, 5) if span > 10 else (1, 1.5, 2, 3, 5, 7)
        powers = 10.0 ** np.arange(np.floor(np.log10(values.min())), np.log10(values.max()) + 1)
        ticks = [float(step * power) for power in powers for step in steps]
        written = "~%" if COLUMNS[column].is_share else "~s" if values.min() >= 1 else "~f"
        return alt.Scale(type="log", nice=False, padding=8), alt.Axis(values=ticks, format=written)

    x_scale, x_axis = scale_and_axis(x, "x" in log)
    y_scale, y_axis = scale_and_axis(y, "y" in log)
    return (
        alt.X(f"{x}:Q", title=COLUMNS[x].label, scale=x_scale, axis=x_axis),
        alt.Y(f"{y}:Q", title=None, scale=y_scale, axis=y_axis),
    )


def _rule(x: str, at: float | None) -> list[alt.Chart]:
    if at is None:
        return []
    return [
        alt.Chart(pd.DataFrame({x: [at]}))
        .mark_rule(color=INK, strokeDash=[4, 3])
        .encode(alt.X(f"{x}:Q"))
    ]
