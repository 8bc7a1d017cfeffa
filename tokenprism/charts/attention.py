"""One sequence's attention weights."""

import altair as alt
import numpy as np
import pandas as pd

from tokenprism.charts import style
from tokenprism.charts.style import AnyChart, tooltips
from tokenprism.columns import COLUMNS
from tokenprism.wording import visible

_LEAK_SHADES = ["#FDEBEC", "#B3122B"]
_WEIGHTS = ["weight_unmasked", "weight_masked"]


def heatmap(cells: pd.DataFrame, column: str) -> AnyChart:
    """Queries down, keys across. Weight on padding is red, and a weight of exactly 0 is blank."""
    length = int(cells["key"].max()) + 1
    labels = np.array(style.ordered(range(length), map(visible, cells["key_token"][:length])))
    data = cells.assign(row=labels[cells["query"]], column=labels[cells["key"]])
    peak = float(cells[_WEIGHTS].to_numpy().max())
    font = 11 if length <= 32 else 8
    base = alt.Chart().encode(
        alt.X(
            "column:N",
            title="Key",
            axis=style.label_axis(labelAngle=-90, labelFontSize=font, labelLimit=90),
        ),
        alt.Y("row:N", title="Query", axis=style.label_axis(labelFontSize=font, labelLimit=90)),
        tooltip=tooltips("query_token", "key_token", "score", *_WEIGHTS),
    )

    def shaded(condition: str, shades: list[str], title: str) -> alt.Chart:
        # Both heatmaps share one scale; its square root keeps small weights visible.
        scale = alt.Scale(type="sqrt", domain=[0, peak], range=shades)
        legend = style.swatches(title, [peak, peak / 4, peak / 16], ".2~p", columns=1)
        marks: alt.Chart = base.transform_filter(f"datum.{column} > 0 && {condition}").mark_rect()
        return marks.encode(alt.Color(f"{column}:Q", scale=scale, legend=legend))

    chart = style.layered(
        data,
        COLUMNS[column].label,
        alt.Step(max(9, min(26, 420 // length))),
        base.mark_rect(fill="transparent", stroke=style.WASH, strokeWidth=1),
        shaded("!datum.key_is_padding", style.SHADES, "On real tokens"),
        shaded("datum.key_is_padding", _LEAK_SHADES, "On padding"),
    )
    chart.resolve = alt.Resolve(scale=alt.ScaleResolveMap(color="independent"))
    return chart
