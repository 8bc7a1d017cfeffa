"""The frame around every screen. A deep link runs its screen alone, so each begins with this."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import streamlit as st

from tokenizers_impl import InputError
from tokenprism import memory
from tokenprism.bench import Bench
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import demo_corpus
from tokenprism.corpus.holdout import HoldOut
from tokenprism.hosting import compiling
from tokenprism.hosting.server import Seat, TooLargeError
from tokenprism.page import Area, Page
from tokenprism.screens import SCREENS
from tokenprism.settings import BUNDLED, UPLOAD
from tokenprism.study import Study
from tokenprism.ui import (
    address,
    messages,
    pretrained_choice,
    sharing,
    sidebar,
    tab_restore,
    toolbar,
    uploads,
    widgets,
)
from tokenprism.ui.corpus_choice import source_choice
from tokenprism.ui.live_page import LivePage
from tokenprism.ui.parallel_choice import chosen_parallel
from tokenprism.ui.reading_choice import show_problems
from tokenprism.ui.session import server, visit
from tokenprism.view import View
from tokenprism.workspace import Reporter, Workspace


def serve(screen: str, draw: Callable[[Page], None]) -> None:
    """Draws the sidebar, the title and the screen. Bad input ends the screen with its message."""
    with widgets.drawing():
        _draw_framed(screen, draw)


def _draw_framed(screen: str, draw: Callable[[Page], None]) -> None:
    title = SCREENS[screen].title
    st.set_page_config(f"{title} · Token Prism", "🔷", "wide", initial_sidebar_state=310)
    st.html(_style())
    top = st.container(horizontal=True, vertical_alignment="center", key="top")
    top.title(title, anchor=False, width="stretch")
    report = messages.ProgressBar()
    # One slot for all messages, so that their coming and going moves no element's identity.
    notices, study, view, page = st.container(), None, None, None
    tab_slot = st.container(key="tab")
    try:
        is_waiting_for_tab = _update_visit(report, tab_slot)
        with st.sidebar:
            sidebar.navigation()
            source_choice()
            sidebar.training_settings()
        if is_waiting_for_tab:
            messages.note("Looking for this tab's uploads…")
            report.clear()
            return
        compiling.wait(report)
        with notices:
            for message in visit().link_errors:
                messages.error(message)
            show_problems(uploads.CORPUS)
            show_problems(uploads.TOKENIZER)
            corpus, bench, split = _prepare_corpus(report)
            study = Study(split.training, split.held_out, bench)
            second = visit().second
            view = View.of(corpus, bench, second.corpus if second else None, split)
            page = LivePage(view, notices)
        page.select_screen(screen)
        draw(page)
        # A link's values for other screens may be stale, and then give way without a message.
        visit().choices.unchecked.clear()
    except InputError as error:
        messages.error(str(error))
        if isinstance(error, TooLargeError):
            _offer_sample(error, study)
    report.clear()
    if "visit" in st.session_state:
        address.show(screen, page)
        with top:
            toolbar.draw(screen, view, page)


def _update_visit(report: Reporter, tab_slot: Area) -> bool:
    """Apply the address, the tab's previous state and new uploads. Return whether to wait."""
    is_new = address.begin_visit(report)
    is_restored = tab_restore.restore_previous_state()
    if not (is_new or is_restored):
        visit().link_errors.clear()
    sharing.store().tidy()
    uploads.read_waiting(report)
    visit().update_choice_scopes()
    with tab_slot:
        return tab_restore.send_tab_token()


@cache
def _style() -> str:
    sheets = (Path(__file__).with_name(name) for name in ("style.css", "tokens.css"))
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"


def _prepare_corpus(report: Reporter) -> tuple[Corpus, Bench, HoldOut]:
    current = visit()
    settings, corpus = current.settings, _corpus()
    shared = Workspace(report, Seat(server()))
    algorithms = tuple(filter(_can_train, settings.algorithms))
    loaded = pretrained_choice.load(settings.pretrained, shared)
    if not algorithms and not loaded:
        raise InputError("Choose at least one tokenizer in the sidebar.")
    parallel, source = chosen_parallel(shared)
    second = current.second and current.second.corpus

    own = [corpus] * (settings.corpus == UPLOAD) + [second] * bool(second)
    is_private = own or source == UPLOAD or current.tokenizers.keys() & loaded.keys()
    characters = sum(text.characters for text in (*own, parallel.corpus) if text)
    is_demo = not is_private and source == BUNDLED
    seat = Seat(server(), current.tenant if is_private else None, characters, is_demo)
    usable = replace(settings, algorithms=algorithms, pretrained=tuple(loaded), parallel=source)
    bench = Bench(usable, Workspace(report, seat), loaded, parallel)
    try:
        return corpus, bench, bench.split(corpus)
    except TooLargeError as error:  # A sample is taken from the split, so it would not help.
        raise InputError(f"{error} {uploads.TOO_LARGE_ADVICE}") from None


def _corpus() -> Corpus:
    current = visit()
    if current.settings.corpus != UPLOAD:
        return demo_corpus(current.settings.corpus)
    if current.upload is None:
        cause = (
            "This link was made from an upload that did not come with it. An upload stays in its "
            "own browser tab, unless it is shared with “Share with my data”."
        )
        if current.has_expired_uploads:
            cause = tab_restore.describe_expired_upload("Your upload")
        raise InputError(f"{cause} Upload the file, or choose a demo in the sidebar.")
    return current.upload.corpus


def _can_train(name: str) -> bool:
    try:
        visit().settings.recipe(name)
    except InputError as error:
        messages.warnings([str(error)])
        return False
    return True


def _offer_sample(error: TooLargeError, study: Study | None) -> None:
    """Offer a sample that fits the largest job, which may come after the one that failed."""
    if study is None:  # The job was not about the corpus.
        return
    needed_bytes = error.needed_bytes
    with suppress(InputError):  # The estimate indexes the text, which may not fit either.
        needed_bytes = max(needed_bytes, study.estimate_peak_bytes())
    fraction = memory.compute_sample_fraction(needed_bytes, error.available_bytes)
    percent = int(visit().settings.sample * fraction)
    if percent:
        label = f"Use a random sample of {percent}% of the text"
        st.button(label, type="primary", on_click=visit().change, kwargs={"sample": percent})
