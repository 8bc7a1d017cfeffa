"""Messages outside a page, and the progress bar. Text given to these is shown as typed."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import streamlit as st

from tokenizers_impl.progress import Progress
from tokenprism.ui.markup import paragraph

_SECONDS_BETWEEN_REPORTS = 0.1


def note(*sentences: str) -> None:
    st.html(paragraph(" ".join(sentences), "note"))


def warnings(texts: Iterable[str]) -> None:
    for text in texts:
        st.html(paragraph(text, "warning"))


def error(text: str) -> None:
    st.html(paragraph(text, "error"))


class ProgressBar:
    """A `Reporter`. Each report lets Streamlit stop the work if a setting has changed."""

    def __init__(self) -> None:
        self._slot = st.container(key="progress").empty()
        self._shown_at, self._doing = time.monotonic(), ""

    @contextmanager
    def __call__(self, doing: str) -> Iterator[Progress]:
        def progress(done: float) -> None:
            is_due = time.monotonic() > self._shown_at + _SECONDS_BETWEEN_REPORTS
            if is_due or doing != self._doing:
                self._slot.progress(min(max(done, 0.0), 1.0), doing)
                self._shown_at, self._doing = time.monotonic(), doing

        progress(0.0)
        yield progress

    def clear(self) -> None:
        if self._doing:
            self._slot.empty()
