"""The sidebar's controls that choose a corpus."""

import streamlit as st

from tokenprism.corpus.demos import DEMOS
from tokenprism.settings import UPLOAD
from tokenprism.ui import uploads
from tokenprism.ui.reading_choice import option_choice
from tokenprism.ui.session import Source, visit
from tokenprism.ui.widgets import one_of, setting


def source_choice() -> None:
    upload = visit().upload
    labels = {name: demo.label for name, demo in DEMOS.items()}
    if upload or visit().settings.corpus == UPLOAD:
        labels[UPLOAD] = f"Yours: {upload.corpus.name if upload else 'nothing uploaded'}"
    one_of(st.selectbox, "Corpus", setting("corpus"), labels)
    if (source := source_in_use()) and source.columns:
        columns = {column: column for column in source.columns}
        guessed = {} if source.options.text_column else {None: "(guessed for each file)"}
        option_choice(uploads.CORPUS, source, "Text column", "text_column", guessed | columns)
        groups = {None: "(none)"} | columns
        option_choice(uploads.CORPUS, source, "Group column", "group_column", groups)
    uploads.uploader(
        "Or upload your own",
        uploads.CORPUS,
        "One or many files: plain text, Markdown, CSV, TSV, JSON, JSON Lines, .xlsx, Parquet or "
        "TMX, also in a .gz, .xz or .zip. The Corpus screen shows how they were read.",
    )
    with st.popover("Or paste text", width="stretch"), st.form("paste", border=False):
        st.text_area("Text, a document on each line", key="pasted", height=200, width=420)
        st.form_submit_button("Use this text", type="primary", on_click=_use_pasted)


def source_in_use() -> Source | None:
    upload = visit().upload
    return upload.source if upload and visit().settings.corpus == UPLOAD else None


def _use_pasted() -> None:
    uploads.use_text(st.session_state["pasted"])
