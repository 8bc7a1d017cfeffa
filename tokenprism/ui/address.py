"""The address bar: a visit begins from it, and it then follows the view."""

from urllib.parse import urlencode

import streamlit as st

from tokenprism.catalogue import UPLOADED
from tokenprism.choices import LINKED_CHARACTERS, Choices
from tokenprism.controls import ALL_CONTROLS, CONTROLS_BY_SCREEN, TEXT_CONTROLS, select_typed_text
from tokenprism.page import Page
from tokenprism.settings import UPLOAD, Settings
from tokenprism.ui import sharing
from tokenprism.ui.session import Visit, visit
from tokenprism.ui.sharing import OWNER_KEY_PARAMETER, SHARE_PARAMETER
from tokenprism.workspace import Reporter


def begin_visit(report: Reporter) -> bool:
    """Create the visit from the address unless it exists. Return whether it was created."""
    if "visit" in st.session_state:
        return False
    query = st.query_params.to_dict()
    current = Visit(Settings(), initial_query=dict(query), is_tab_resolved=False)
    share_id, owner_key = query.pop(SHARE_PARAMETER, None), query.pop(OWNER_KEY_PARAMETER, None)
    if share_id is not None:
        stored, current.link_errors = sharing.open_share(current, share_id, owner_key, report)
        # The stored view is for a bare link. Any other has everything but the typed text.
        query = select_typed_text(stored) | query if query else stored
        if current.second:
            query.setdefault("second", UPLOAD)
    current.settings, rejected = Settings.from_query(query)
    current.choices = Choices.from_link(
        {name: query[name] for name in query if name in ALL_CONTROLS}
    )
    current.link_errors += rejected
    st.session_state["visit"] = current
    return True


def build_query(
    screen: str | None = None, page: Page | None = None, whole: bool = False
) -> dict[str, str]:
    """Return a link's parameters: the settings, every screen's controls, and `screen`'s short text.

    With `whole`, settings and the controls on `page` are included even at their defaults.
    """
    current = visit()
    query = current.settings.to_query(whole)
    if share_id := sharing.get_active_share_id(current):
        query = {SHARE_PARAMETER: share_id, "corpus": current.settings.corpus} | query
    shown = page.shown if page else {}
    values = {name: text for name, text in current.choices.texts.items() if name not in shown}
    if page:
        values |= page.shown if whole else page.changed
    return query | {
        name: text for name, text in values.items() if _is_linkable(name, text, screen, page)
    }


def _is_linkable(name: str, text: str, screen: str | None, page: Page | None) -> bool:
    if name in TEXT_CONTROLS:
        # Without a page, the screen has stopped, and the address must not lose its text.
        is_visible = (
            name in page.shown if page else bool(screen and name in CONTROLS_BY_SCREEN[screen])
        )
        return is_visible and len(text) <= LINKED_CHARACTERS
    return not text.startswith(UPLOADED) or text in visit().settings.pretrained


def show(screen: str, page: Page | None) -> None:
    query = build_query(screen, page)
    if st.query_params.to_dict() != query:
        st.query_params.from_dict(query)


def link_to(query: dict[str, str]) -> str:
    return f"{st.context.url or ''}?{urlencode(query, safe=',/')}"
