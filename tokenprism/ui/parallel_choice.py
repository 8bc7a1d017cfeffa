"""The choice between the bundled parallel text, NTREX-128 and a visitor's own."""

from dataclasses import replace

import streamlit as st

from tokenizers_impl import InputError
from tokenprism import memory
from tokenprism.corpus import ntrex
from tokenprism.corpus.demos import PARALLEL_NAME, demo_parallel
from tokenprism.corpus.languages import name_and_code
from tokenprism.corpus.parallel import ParallelText
from tokenprism.settings import BUNDLED, NTREX, UPLOAD
from tokenprism.ui import messages, uploads
from tokenprism.ui.reading_choice import reading_choice, show_problems
from tokenprism.ui.session import Source, visit
from tokenprism.ui.tab_restore import describe_expired_upload
from tokenprism.ui.widgets import Binding, many_of, one_of, setting
from tokenprism.workspace import Workspace

_INSTEAD = "Figures across languages are for the bundled, model-translated text."


def chosen_parallel(workspace: Workspace) -> tuple[ParallelText, str]:
    """And its source. If the choice cannot be had, it says why and gives the bundled text."""
    current = visit()
    source, key = current.settings.parallel, (NTREX, *sorted(current.settings.ntrex))
    if source == UPLOAD and current.parallel:
        return current.parallel.text, UPLOAD
    if source == UPLOAD:
        cause = "This link's parallel text was an upload, and did not come with it."
        if current.has_expired_uploads:
            cause = describe_expired_upload("Your parallel text")
        messages.warnings([f"{cause} {_INSTEAD}"])
    if source == NTREX and key not in current.unavailable:
        try:
            return workspace.run(
                key,
                f"Downloading {ntrex.NAME}",
                lambda progress: ntrex.ntrex_parallel(key[1:], progress),
                lambda: memory.to_read(ntrex.total_bytes(key[1:])),
            ), NTREX
        except InputError as error:
            current.unavailable[key] = str(error)
    if source == NTREX:
        messages.warnings([f"{current.unavailable[key]} {_INSTEAD}"])
        st.button(
            "Try again",
            icon=":material/refresh:",
            key="ntrex-again",
            on_click=current.unavailable.clear,
        )
    return demo_parallel(), BUNDLED


def parallel_choice() -> None:
    current = visit()
    source, own = current.settings.parallel, current.parallel
    labels = {BUNDLED: PARALLEL_NAME, NTREX: f"{ntrex.NAME} (human translations)"}
    if own or source == UPLOAD:
        labels[UPLOAD] = f"Yours: {own.text.name if own else 'nothing uploaded'}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        one_of(st.selectbox, "Parallel text", setting("parallel"), labels, width=420)
        if source == BUNDLED:
            st.button(
                f"Use human translations ({ntrex.NAME})",
                icon=":material/download:",
                on_click=current.change,
                kwargs={"parallel": NTREX},
                help="Downloads about 400 KB a language from GitHub, once.",
            )
    with st.container():
        if source == NTREX:
            with st.expander(f"Languages of {ntrex.NAME}", icon=":material/translate:"):
                _ntrex_languages()
    with st.expander("Use your own parallel text", icon=":material/upload:"):
        uploads.uploader(
            "A file for each language, a table, or a TMX file",
            uploads.PARALLEL,
            "Line n of each file must be the same sentence. A table has a column for each "
            "language, or the columns id, language and text.",
        )
        if own and own.source and source == UPLOAD:
            _own_languages(own.text, own.source)
            reading_choice(uploads.PARALLEL, own.source)
    with st.container():
        show_problems(uploads.PARALLEL)


def _ntrex_languages() -> None:
    def use(codes: list[str]) -> None:
        visit().change(ntrex=tuple(codes))

    offered = {code: name_and_code(code) for code in sorted(ntrex.checksums(), key=name_and_code)}
    many_of(st.multiselect, "Languages", Binding("ntrex", visit().settings.ntrex, use), offered)


def _own_languages(text: ParallelText, source: Source) -> None:
    def use(languages: list[str]) -> None:
        options = replace(source.options, languages=tuple(languages))
        uploads.read_later(uploads.PARALLEL, replace(source, options=options))

    is_wide = set(text.languages) <= set(source.columns)
    many_of(
        st.multiselect,
        "Languages (none for all)",
        Binding("own-languages", text.languages, use, uses_uploads=True),
        {each: name_and_code(each) for each in (source.columns if is_wide else text.languages)},
    )
