"""A page as Streamlit's elements."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st

from tokenprism.charts.specs import Spec, digest_of
from tokenprism.choices import Control
from tokenprism.columns import COLUMNS, for_people
from tokenprism.export import to_csv
from tokenprism.page import Area, Page, TokenizerDownload
from tokenprism.ui import uploads
from tokenprism.ui.corpus_choice import source_in_use
from tokenprism.ui.markup import paragraph
from tokenprism.ui.parallel_choice import parallel_choice
from tokenprism.ui.reading_choice import reading_choice, show_problems
from tokenprism.ui.session import visit
from tokenprism.ui.widgets import Binding, entry, many_of, one_of
from tokenprism.view import View
from tokenprism.wording import link_refusal


class LivePage(Page):
    def __init__(self, view: View, messages: Area) -> None:
        super().__init__(view, visit().choices)
        self._messages = messages

    def html(self, markup: str) -> None:
        if markup:
            st.html(markup)

    def heading(self, text: str) -> None:
        st.subheader(text, anchor=False)

    def folded(self, label: str, markdown: str, icon: str | None = None) -> None:
        st.expander(label, icon=icon and f":material/{icon}:").markdown(markdown)

    def table(
        self,
        figures: pd.DataFrame,
        name: str,
        columns: Sequence[str] | None = None,
        folded: str | None = None,
    ) -> None:
        """The download has every column, unrounded. A folded table is sent once it is opened."""
        area = st.expander(folded, key=f"table-{name}", on_change="rerun") if folded else None
        if area is not None and not area.open:
            return
        shown = self.study.workspace.remember(
            ("shown", digest_of((figures, columns))), lambda: _for_grid(figures, columns)
        )
        place = area or st
        place.dataframe(
            shown, hide_index=True, column_config=_formats(shown.column_names), placeholder="–"
        )
        place.download_button(
            "Download CSV",
            partial(_for_spreadsheets, figures),
            f"{name}.csv",
            "text/csv",
            key=f"download-{name}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )

    def slot(self) -> Area:
        return st.container()

    def row(self) -> Area:
        return st.container(horizontal=True, vertical_alignment="bottom", gap="medium")

    def columns(self, *widths: int) -> Sequence[Area]:
        return st.columns(widths, gap="medium")

    def inputs(self, place: str) -> None:
        if place == uploads.PARALLEL:
            parallel_choice()
        elif place == uploads.SECOND:
            uploads.uploader("Or upload one", place, "All of it is measured.")
            show_problems(place)
            if (own := visit().second) and own.source:
                reading_choice(place, own.source)
        elif source := source_in_use():
            reading_choice(place, source)

    def downloads(self, files: Sequence[TokenizerDownload], heading: str = "") -> None:
        if heading:
            self.heading(heading)
        with st.container(horizontal=True):
            for label, file_stem, tokenizer in files:
                if tokenizer.can_be_saved:
                    st.download_button(
                        label,
                        tokenizer.to_json,
                        f"{file_stem}-{tokenizer.vocab_size}.json",
                        "application/json",
                        key=f"tokenizer-{file_stem}",
                        on_click="ignore",
                        icon=":material/download:",
                    )
        self.note(
            "Each download is a tokenizer.json for Hugging Face's library, exactly as measured.",
            *(
                f"{label} has no file: that format cannot express its rule for merging."
                for label, _, tokenizer in files
                if not tokenizer.can_be_saved
            ),
        )

    def offer(self, label: str, **settings: Any) -> None:
        st.button(label, on_click=visit().change, kwargs=settings)

    def refuse(self, name: str, reason: str) -> None:
        visit().link_errors.append(message := link_refusal(name, reason))
        with self._messages:
            self.error(message)

    def _chart(self, spec: Spec) -> None:
        st.vega_lite_chart(spec=spec.vega_lite | {"datasets": spec.datasets}, width="stretch")

    def _control(self, control: Control, value: Any) -> None:
        label, options, (low, high) = control.label, control.options or {}, control.limits
        store = partial(self._choices.store, control.name)
        binding = Binding(f"choice-{control.name}", value, store)
        looks: dict[str, Any] = {"help": control.hint, "width": control.width}
        limits: dict[str, Any] = {"min_value": low, "max_value": high}
        match control.kind:
            case "one":
                one_of(st.selectbox, label, binding, options, **looks)
            case "many":
                many_of(st.multiselect, label, binding, options, **looks)
            case "segments":
                one_of(st.segmented_control, label, binding, options, required=True)
            case "steps":
                one_of(st.select_slider, label, binding, options, **looks)
            case "toggle":
                entry(st.toggle, label, binding, help=control.hint)
            case "slider":
                entry(st.slider, label, binding, **limits, **looks)
            case "stepper":
                with self.row():
                    entry(st.slider, label, binding, **limits, **looks)
                    twin = binding._replace(name=f"step-{control.name}")
                    entry(st.number_input, f"{label} number", twin, **limits, width=150)
            case "number":
                looks |= {"step": type(value)(control.step), "format": control.format}
                with (
                    st.container(width=control.width, gap=None)
                    if control.caption
                    else nullcontext()
                ):
                    if control.caption:
                        self.html(paragraph(control.caption, "caption"))
                        looks["label_visibility"] = "collapsed"
                    entry(st.number_input, label, binding, **limits, **looks)
            case "text":
                # With `max_chars`, the browser would discard a longer paste without a message.
                entry(st.text_input, label, binding, **looks)
            case "lines":
                height = "content" if len(value) <= high else 200
                entry(st.text_area, label, binding, height=height, **looks)


def _for_grid(figures: pd.DataFrame, columns: Sequence[str] | None) -> pa.Table:
    shown = for_people(figures, columns)
    # Streamlit's own percent format cuts digits off where the charts round.
    shares = {column: 100 * shown[column] for column in shown.columns if COLUMNS[column].is_share}
    return pa.Table.from_pandas(shown.assign(**shares), preserve_index=False)


def _formats(columns: Iterable[str]) -> dict[str, Any]:
    def column(label: str, spec: str | None) -> Any:
        if spec is None:
            return st.column_config.Column(label)
        return st.column_config.NumberColumn(label, format="%" + spec.replace("%", "f%%"))

    return {name: column(*COLUMNS[name]) for name in columns}


def _for_spreadsheets(figures: pd.DataFrame) -> bytes:
    return to_csv(figures).encode("utf-8-sig")  # Without the mark, Excel misreads UTF-8.
