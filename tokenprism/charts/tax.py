"""The languages ranked by token tax."""

from collections.abc import Collection, Mapping

import altair as alt
import pandas as pd

from tokenprism.charts import style
from tokenprism.charts.style import INK, AnyChart, labelled, tooltips


def ranking(taxes: pd.DataFrame) -> list[str]:
    """One tokenizer's languages, dearest first and withheld last."""
    return list(taxes.sort_values("tax", ascending=False, kind="stable")["language"])


def shortlist(taxes: pd.DataFrame, end: str, size: int, also: Collection[str]) -> list[str]:
    """The `ranking`, cut down to its "dearest" or "cheapest" end and some more languages."""
    measured = ranking(taxes.dropna(subset="tax")) or ranking(taxes)
    kept = {"dearest": measured[:size], "cheapest": measured[-size:]}.get(end)
    return [each for each in ranking(taxes) if kept is None or each in kept or each in also]


def ranked_bars(
    taxes: pd.DataFrame, contrast: pd.DataFrame | None, labels: Mapping[str, str]
) -> AnyChart:
    """One tokenizer's taxes with their intervals. A diamond marks each tax in `contrast`."""
    data = labelled(taxes).assign(
        row=style.in_order(
            taxes["language"].map(labels), [labels[each] for each in ranking(taxes)]
        ),
        label=style.written(taxes["tax"], "tax", "withheld"),
        other=float("nan")
        if contrast is None
        else taxes["language"].map(contrast.set_index("language")["tax"]),
    )
    scale = style.headroom(data[["tax", "tax_high", "other"]].max(axis=1), 1.2)
    base = alt.Chart().encode(
        alt.Y("row:N", title=None, axis=style.label_axis(labelLimit=230, grid=True)),
        tooltip=[
            *tooltips("language_name", "script", "tax", "tax_low", "tax_high", "chars_lost"),
            alt.Tooltip("other:Q", title="Under the other training", format=".2f"),
        ],
    )
    x = alt.X(
        "tax:Q", title="Times the reference's tokens", scale=scale, axis=style.value_axis("tax")
    )
    # The figures stand at the right edge, clear of the diamonds, and give withheld rows a place.
    return style.layered(
        data,
        f"Token tax with {data['tokenizer'].iloc[0]}",
        alt.Step(24),
        base.mark_bar().encode(x, style.tokenizer_colour(taxes)),
        alt.Chart(pd.DataFrame({"tax": [1]}))
        .mark_rule(color=style.GREY, strokeDash=[3, 3])
        .encode(x),
        base.mark_rule(color=INK, strokeWidth=1.5).encode(alt.X("tax_low:Q"), alt.X2("tax_high")),
        base.mark_point(
            shape="diamond", fill="white", stroke="black", strokeWidth=1, size=55, opacity=1
        ).encode(alt.X("other:Q")),
        base.mark_text(align="right", x="width", color=INK).encode(style.LABEL),
    )
