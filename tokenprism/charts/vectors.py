"""Token vectors, as rows of numbers and as a map."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from tokenizers_impl.arrays import Floats
from tokenprism.charts import style
from tokenprism.charts.style import INK, AnyChart, tooltips
from tokenprism.wording import isolate, shortened, visible

_NARROWEST, _HEIGHT = 330, 440
_LETTER_WIDTH, _LINE_HEIGHT = 7, 15
_MARGIN = 0.3


def embedding_rows(tokens: Sequence[str], ids: Sequence[int], rows: Floats) -> AnyChart:
    labels = [
        f"{isolate(visible(token))} · {number}" for token, number in zip(tokens, ids, strict=True)
    ]
    position, dimension = np.indices(rows.shape).reshape(2, -1)
    names = np.array(style.ordered(range(len(labels)), labels))
    data = pd.DataFrame({"row": names[position], "dimension": dimension, "value": rows.ravel()})
    top = float(np.abs(rows).max(initial=0)) or 1
    scale = alt.Scale(
        domain=[-top, 0, top], range=["#B3500B", "#F4F4F4", "#33308C"], interpolate="rgb"
    )
    legend = style.swatches(None, [-top, 0, top], ".2~f", columns=3)
    chart: alt.Chart = (
        alt.Chart(data)
        .mark_rect()
        .encode(
            alt.X(
                "dimension:O",
                title="Dimension",
                axis=alt.Axis(labelAngle=0, values=list(range(0, 32, 4))),
            ),
            alt.Y("row:N", title=None, axis=style.label_axis(labelLimit=130)),
            alt.Color("value:Q", scale=scale, legend=legend),
            tooltip=[alt.Tooltip("dimension:O"), alt.Tooltip("value:Q", format=".3f")],
        )
        .properties(title="One row of the table for each id", height=alt.Step(18))
    )
    return chart


def token_map(neighbours: pd.DataFrame, colour: str) -> AnyChart:
    """The first row is the chosen token. A label that would cover a nearer token's is left off."""
    x, y = (_from_0_to_1(neighbours[axis]) for axis in "xy")
    texts = [shortened(token, 16) for token in neighbours["token"]]
    labels, taken = [], list[tuple[float, float, float]]()
    for text, across, up in zip(
        texts, x * _NARROWEST / (1 + 2 * _MARGIN), y * _HEIGHT * 0.8, strict=True
    ):
        half = _LETTER_WIDTH * (len(text) + sum(each > "\u2e80" for each in text) + 1) / 2
        is_free = all(abs(across - a) > half + h or abs(up - u) > _LINE_HEIGHT for a, u, h in taken)
        taken += [(across, up, half)] * is_free
        labels.append(text * is_free)
    data = neighbours.assign(x=x, y=y, label=labels, is_chosen=np.arange(len(labels)) == 0)
    base = alt.Chart().encode(
        alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-_MARGIN, 1 + _MARGIN], nice=False)),
        alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[-0.04, 1.08], nice=False)),
        tooltip=tooltips("token", "similarity"),
    )
    size = alt.expr("datum.is_chosen ? 130 : 30")
    return style.layered(
        data,
        "The token and its neighbours, in two dimensions",
        _HEIGHT,
        base.mark_point(filled=True, color=colour, opacity=0.55, size=size),
        base.mark_text(dy=-10, color=INK, fontSize=12).encode(style.LABEL),
    )


def _from_0_to_1(values: "pd.Series[float]") -> "pd.Series[float]":
    span = values.max() - values.min()
    return (values - values.min()) / span if span > 1e-9 else values * 0 + 0.5
