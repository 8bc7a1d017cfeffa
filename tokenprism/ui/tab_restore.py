"""Restores a tab's uploads and typed text after a reload, which starts a new Streamlit session.

The tab identifies itself by a secret token in its sessionStorage, never in the address.
"""

import weakref
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from tokenprism import host
from tokenprism.catalogue import UPLOADED
from tokenprism.settings import UPLOAD
from tokenprism.ui import sharing
from tokenprism.ui.session import SessionReferences, Visit, get_references, server, visit
from tokenprism.wording import counted
from tokenprism.workspace import Reporter

_KEY = "tab-token"
_SCRIPT = Path(__file__).with_name("tab_token.js").read_text(encoding="utf-8")


@dataclass
class Tab:
    """The `TabState` of one session."""

    visit: Visit
    session_id: str
    references: weakref.ref[SessionReferences]

    def get_retained_bytes(self) -> int:
        return self.visit.tenant.holding

    def is_connected(self) -> bool:
        return runtime.exists() and runtime.get_instance().is_active_session(self.session_id)

    def release_uploads(self) -> None:
        state, share = self.visit, self.visit.share
        state.has_expired_uploads = state.has_uploads
        state.waiting[:] = [partial(_reopen_share, share.id)] if share else []
        state.upload = state.second = state.parallel = None
        state.tokenizers = {}
        state.uploads_changed()
        if references := self.references():
            references.release_uploads()
        server().cache.drop_owned_by(state.tenant.key)


def restore_previous_state() -> bool:
    """Adopt the state of the tab's previous session. Return whether the tab has just answered."""
    current, answer = visit(), st.session_state.get(_KEY, {}).get("answer") or {}
    # After a reconnection, the browser resends the answer that it gave an earlier session.
    has_answered = not current.is_tab_resolved and answer.get("recipient") == current.tab_token
    if has_answered:
        current.is_tab_resolved = True
        tab: Tab | None = server().tabs.get_state(str(answer.get("token")))
        if tab is None:
            current.has_expired_uploads = bool(answer.get("hasUploads"))
        else:
            _adopt_state(current, tab)
    _register_tab()
    return has_answered


def send_tab_token() -> bool:
    """Send the token to the tab. Return whether the screen must wait for the tab's answer."""
    current = visit()
    is_waiting = not current.is_tab_resolved and _lacks_uploads(current)
    _register_tab()
    st.components.v2.component("tab_token", js=_SCRIPT)(
        key=_KEY,
        data={
            "token": current.tab_token,
            "initialShare": current.initial_query.get(sharing.SHARE_PARAMETER, ""),
            "share": sharing.get_active_share_id(current) or "",
            "hasUploads": current.has_uploads,
            "isResolved": current.is_tab_resolved,
            "isWaiting": is_waiting,
        },
        on_answer_change=lambda: None,
    )
    return is_waiting


def describe_expired_upload(subject: str) -> str:
    return (
        f"{subject} is no longer on the server. Uploads are kept in memory only: for "
        f"{counted(host.get_upload_minutes(), 'minute')} after a tab is closed or last used, and "
        "less if the server restarts or needs the memory."
    )


def _register_tab() -> None:
    current, context = visit(), get_script_run_ctx()
    current.update_retained_bytes()
    has_state = current.tenant.holding or current.waiting or current.owner_keys
    if context and (has_state or current.is_tab_registered):
        current.is_tab_registered = True
        tab = Tab(current, context.session_id, weakref.ref(get_references()))
        server().tabs.register_tab(current.tab_token, tab)


def _adopt_state(current: Visit, tab: Tab) -> None:
    previous = tab.visit
    current.owner_keys = previous.owner_keys | current.owner_keys
    linked_share = current.initial_query.get(sharing.SHARE_PARAMETER)
    if linked_share not in (None, previous.share and previous.share.id):
        return  # The address asks for other data. The previous state stays, for Back.
    current.upload, current.second = previous.upload, previous.second
    current.parallel, current.tokenizers = previous.parallel, dict(previous.tokenizers)
    current.choices.restore_values(previous.choices, current.initial_query)
    current.uploads_changed()
    current.share, current.has_expired_uploads = previous.share, previous.has_expired_uploads
    if not tab.is_connected():  # Otherwise this tab is a duplicate, and the original stays open.
        current.waiting[:0] = previous.waiting
        # The tenant owns the cached results.
        current.tenant, previous.tenant = previous.tenant, current.tenant
        current.tab_token, previous.tab_token = previous.tab_token, current.tab_token
        current.is_tab_registered = True
        tab.release_uploads()


def _lacks_uploads(current: Visit) -> bool:
    settings = current.settings
    return (
        (settings.corpus == UPLOAD and not current.upload)
        or (settings.parallel == UPLOAD and not current.parallel)
        or (current.choices.texts.get("second") == UPLOAD and not current.second)
        or any(
            name.startswith(UPLOADED) and name not in current.tokenizers
            for name in settings.pretrained
        )
    )


def _reopen_share(share_id: str, report: Reporter) -> None:
    current = visit()
    current.link_errors = sharing.open_share(current, share_id, None, report)[1]
