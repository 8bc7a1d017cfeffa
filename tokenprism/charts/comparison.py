"""Charts that set tokenizers side by side."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from tokenprism.charts import style
from tokenprism.charts.style import INK, ROW_HEIGHT, AnyChart, labelled, tooltips
from tokenprism.columns import COLUMNS
from tokenprism.metrics.evaluation import MAX_CHARS_LOST

_PER_TOKEN = ("fertility", "chars_per_token", "continued")


def bars(table: pd.DataFrame, column: str, rows: str = "tokenizer") -> AnyChart:
    """A bar for each row, with its interval if it has one.

    It is faint where lost characters make the figure look too good.
    """
    unranked = table["chars_lost"] > MAX_CHARS_LOST if column in _PER_TOKEN else False
    low, high = (table.get(f"{column}_{end}", table[column]) for end in ("low", "high"))
    data = labelled(table[list(dict.fromkeys(["tokenizer", rows, column]))]).assign(
        label=style.written(table[column], column),
        end=table[column].fillna(0),
        low=low,
        high=high.fillna(table[column]).fillna(0),
        faint=unranked,
    )
    base = alt.Chart().encode(style.rows(rows), tooltip=tooltips(rows, column))
    x = alt.X("end:Q", title=None, scale=style.headroom(data["high"], 1.45), axis=None)
    return style.layered(
        data,
        COLUMNS[column].label,
        alt.Step(ROW_HEIGHT),
        base.mark_bar(cornerRadiusEnd=3, opacity=alt.expr("datum.faint ? 0.3 : 1")).encode(
            x, style.tokenizer_colour(table)
        ),
        *[base.mark_rule(color=INK).encode(alt.X("low:Q"), alt.X2("high"))] * (low.name != column),
        base.mark_text(align="left", dx=4, color=INK).encode(alt.X("high:Q"), style.LABEL),
    )


def paired_bars(table: pd.DataFrame, columns: Mapping[str, str], title: str) -> AnyChart:
    """Two bars for each tokenizer. `columns` gives their legend entries; the first is faint."""
    first = next(iter(columns))
    data = labelled(table).melt("tokenizer", list(columns), "case", "value")
    data = data.assign(case=data["case"].map(columns), label=style.written(data["value"], first))
    cases = list(columns.values())
    base = alt.Chart().encode(
        alt.X("value:Q", title=None, scale=style.headroom(data["value"]), axis=None),
        style.rows(),
        alt.YOffset("case:N", sort=cases),
        tooltip=[
            alt.Tooltip("tokenizer:N"),
            alt.Tooltip("case:N", title="Case"),
            alt.Tooltip("label:N", title=title),
        ],
    )
    faintness = alt.Opacity(
        "case:O",
        scale=alt.Scale(domain=cases, range=[0.4, 1]),
        legend=alt.Legend(
            title=None, orient="bottom", symbolFillColor=style.GREY, symbolStrokeWidth=0
        ),
    )
    return style.layered(
        data,
        title,
        alt.Step(15),
        base.mark_bar(cornerRadiusEnd=2).encode(style.tokenizer_colour(table), faintness),
        base.mark_text(align="left", dx=4, color=INK).encode(style.LABEL),
    )


def lines(
    table: pd.DataFrame, x: str, y: str, x_title: str, order: Sequence[str] | None = None
) -> AnyChart:
    """A line for each tokenizer. Shapes tell apart the ones that coincide."""
    colour = style.tokenizer_colour(table, legend=True)
    # Character-level runs far above the rest, which a linear axis would squash together.
    is_wide = table[y].max() > 4 * table[y].min() > 0
    scale = alt.Scale(type="log", base=2, nice=False, padding=8) if is_wide else alt.Scale()
    y_title = "Log scale" if is_wide else None
    base = alt.Chart().encode(
        alt.X(f"{x}:O", title=x_title, sort=order or "ascending", axis=alt.Axis(labelAngle=0)),
        alt.Y(f"{y}:Q", title=y_title, scale=scale, axis=style.value_axis(y)),
        colour,
    )
    shapes = style.tokenizer_shape(table)
    return style.layered(
        labelled(table),
        COLUMNS[y].label,
        420,
        base.mark_line(strokeWidth=2),
        base.mark_point(filled=True, size=60, opacity=1).encode(
            shapes, tooltip=tooltips("tokenizer", x, y)
        ),
    )


def length_ranges(table: pd.DataFrame) -> AnyChart:
    """The middle half and the middle 90% of documents' lengths, and the median."""
    base = alt.Chart().encode(
        style.rows(),
        tooltip=tooltips("tokenizer", "p5", "p25", "median", "p75", "p95", "longest"),
    )
    colour = style.tokenizer_colour(table)
    return style.layered(
        labelled(table),
        "Tokens in a document",
        alt.Step(ROW_HEIGHT + 6),
        base.mark_rule(strokeWidth=2).encode(
            alt.X("p5:Q", title="Tokens", axis=style.value_axis("p5")), alt.X2("p95"), colour
        ),
        base.mark_bar(size=16).encode(alt.X("p25:Q"), alt.X2("p75"), colour),
        base.mark_tick(color=INK, thickness=2, size=20, opacity=1).encode(alt.X("median:Q")),
    )


def ranked_bars(
    table: pd.DataFrame, rows: str, column: str, name: str, title: str | None = None
) -> AnyChart:
    """A bar for each row, in the table's order and the tokenizer's colour. Rivals are faint."""
    data = table[[rows, column]].assign(
        row=style.ordered(range(len(table)), table[rows]),
        label=style.written(table[column], column),
        end=table[column].clip(lower=0),
        faint=table["outcome"] != "merged" if "outcome" in table else False,
    )
    base = alt.Chart().encode(
        alt.X("end:Q", title=None, scale=style.headroom(data["end"], 1.35), axis=None),
        alt.Y("row:N", title=None, axis=style.label_axis(labelLimit=170)),
        tooltip=tooltips(rows, column),
    )
    opacity = alt.expr("datum.faint ? 0.4 : 1")
    return style.layered(
        data,
        title or COLUMNS[column].label,
        alt.Step(23),
        base.mark_bar(cornerRadiusEnd=3, color=style.colour_of(name), opacity=opacity),
        base.mark_text(align="left", dx=4, color=INK).encode(style.LABEL),
    )


def grid(
    table: pd.DataFrame, rows: str, order: Sequence[str], column: str, missing: str = "–"
) -> AnyChart:
    """Rows × tokenizers, darker for more. A missing figure is a grey cell that says `missing`."""
    top, columns = table[column].max(), table["tokenizer"].nunique()
    cramped = style.is_cramped(columns)
    hints = [rows, "tokenizer", column, *table.columns.intersection(["chars_lost"])]
    data = labelled(table[hints]).assign(
        row=style.in_order(table[rows], order),
        label=style.written(table[column], column, missing),
        shade=(table[column] / (top if top > 0 else 1)).fillna(-1),
    )
    base = alt.Chart().encode(
        alt.X("tokenizer:N", sort=None, title=None, axis=style.column_axis(columns)),
        alt.Y("row:N", title=None, axis=style.label_axis(labelLimit=200)),
        tooltip=tooltips(*hints),
    )
    shades = alt.Color("shade:Q", scale=alt.Scale(domain=[0, 1], range=style.SHADES), legend=None)
    ink = alt.expr(f"datum.shade < 0 ? '{style.GREY}' : datum.shade > 0.6 ? 'white' : 'black'")
    return style.layered(
        data,
        COLUMNS[column].label,
        alt.Step(24),
        base.mark_rect(color=style.WASH),
        base.transform_filter("datum.shade >= 0").mark_rect().encode(shades),
        base.transform_calculate(label=f"{cramped} && datum.shade < 0 ? '–' : datum.label")
        .mark_text(fontSize=alt.expr(f"{cramped} ? 9 : 11"), color=ink)
        .encode(style.LABEL),
    )
