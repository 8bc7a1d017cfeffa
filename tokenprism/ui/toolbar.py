"""Beside each title: the link, sharing, the report, and the command that gives the figures."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from tokenizers_impl import InputError
from tokenprism import host
from tokenprism.choices import LINKED_CHARACTERS, Choices
from tokenprism.cli.command_line import Readings, build_command
from tokenprism.controls import select_typed_text
from tokenprism.page import Page
from tokenprism.ui import address, messages, sharing
from tokenprism.ui.session import Problem, SessionReferences, get_references, visit
from tokenprism.ui.sharing import OWNER_KEY_PARAMETER, SHARE_PARAMETER
from tokenprism.view import View
from tokenprism.wording import counted, listed
from tokenprism.workspace import Reporter, Workspace

_SHARING = "sharing"
_COPY_BUTTON = Path(__file__).with_name("copy_button.html").read_text(encoding="utf-8")


def draw(screen: str, view: View | None, page: Page | None) -> None:
    current, references = visit(), get_references()
    references.view = view
    query = address.build_query(screen, page, whole=True)
    has_uploads = bool(sharing.shareable(current, {}).parts)
    with st.popover("Copy link", icon=":material/link:", type="tertiary"):
        _to_copy(address.link_to(query))
        messages.note(*_describe_link(query, has_uploads))
    if current.owner_keys or (has_uploads and host.allows_sharing()):
        with st.popover("Share with my data", icon=":material/share:", type="tertiary"):
            _share(query, has_uploads)
    if view is not None and page is not None:
        st.download_button(
            "Report",
            partial(_report, references, dict(current.choices.texts)),
            "token-prism-report.html",
            "text/html",
            on_click="ignore",
            type="tertiary",
            icon=":material/description:",
            help="Every screen in one HTML file, which opens with no network. It quotes your text. "
            "Screens that you have not opened are computed first.",
        )
        with st.popover("Command", icon=":material/terminal:", type="tertiary"):
            _render_command(screen, view, page)


def _describe_link(query: dict[str, str], has_uploads: bool) -> Iterator[str]:
    yield "It has the settings and every screen's inputs."
    if SHARE_PARAMETER in query:
        yield "Anyone who has it can read the shared text."
    elif has_uploads:
        yield "Your uploads are not in it, and whoever opens it is told so."
    if select_typed_text(visit().choices.texts).keys() - query.keys():
        yield (
            f"Text typed on other screens, or of over {LINKED_CHARACTERS} characters, is not in "
            "the link."
        )


def _render_command(screen: str, view: View, page: Page) -> None:
    current, references = visit(), get_references()
    texts = current.upload, current.parallel, current.second
    readings = Readings(*(text.source.reading if text and text.source else None for text in texts))
    command = build_command(screen, view, page.changed, readings)
    references.data_files = command.files
    _to_copy(command.line, "sh")
    location = "your files and these downloads" if command.files else "your files"
    messages.note(f"It gives this screen's figures in a terminal, in the directory of {location}.")
    for index, (file_name, data_file) in enumerate(command.files.items()):
        st.download_button(
            f"Download {data_file.label}",
            partial(_serialize_data_file, references, file_name),
            file_name,
            "application/octet-stream",
            key=f"command-file-{index}",
            on_click="ignore",
            icon=":material/download:",
        )


def _serialize_data_file(references: SessionReferences, file_name: str) -> bytes:
    return references.data_files[file_name].serialize()


def _to_copy(text: str, language: str | None = None) -> None:
    """`client.disableDataExport` takes Streamlit's own copy button away."""
    with st.container():
        st.code(text, language=language, wrap_lines=True)
        st.html(_COPY_BUTTON, unsafe_allow_javascript=True)


def _share(query: dict[str, str], has_uploads: bool) -> None:
    current = visit()
    typed_text = select_typed_text(current.choices.texts)
    for problem in current.problems.pop(_SHARING, []):
        messages.error(problem.message)
    if host.is_on_community_cloud():
        messages.warnings(
            ["On Streamlit Community Cloud, a share is lost whenever the app restarts or sleeps."]
        )
    is_current = False
    if current.share and SHARE_PARAMETER in query:
        _to_copy(address.link_to(query))
        messages.note("Anyone who has this link can read the shared text.")
        stored_text = select_typed_text(current.share.view)
        is_current = all(
            stored_text.get(name) == text for name, text in typed_text.items() if name not in query
        )
        if not is_current:
            messages.warnings(["Text that you typed since is not in that share."])
    if has_uploads and host.allows_sharing() and not is_current:
        view = {name: text for name, text in query.items() if name != SHARE_PARAMETER} | typed_text
        messages.note(
            f"This stores {listed(sharing.shareable(current, {}).contents())} on the server for",
            f"{counted(host.share_days(), 'day')}, with the settings, every screen's inputs",
            "and any text that you typed into a screen.",
            "Anyone who has the link can read all of it, and so can whoever runs the server.",
            "Other columns of a table stay out.",
        )
        job = partial(_attempt, partial(sharing.make_share, view))
        st.button(
            "Store it and make a link", type="primary", on_click=current.waiting.append, args=(job,)
        )
    for share, key in current.owner_keys.items():
        messages.note(
            "Keep this second link to yourself.",
            f"Open it later, and this menu lets you delete the share {share[:6]}…",
        )
        _to_copy(address.link_to({SHARE_PARAMETER: share, OWNER_KEY_PARAMETER: key}))
        job = partial(_attempt, partial(sharing.delete_share, share))
        st.button(
            "Delete this share", key=f"delete-{share}", on_click=current.waiting.append, args=(job,)
        )


def _attempt(action: Callable[[Reporter], None], report: Reporter) -> None:
    try:
        action(report)
    except InputError as error:
        visit().problems[_SHARING] = [Problem(str(error))]


def _report(references: SessionReferences, choices: dict[str, str]) -> str:
    """Runs outside the script, where there is no progress bar."""
    from tokenprism.report.document import report_of  # Few visits need its libraries.

    if (view := references.view) is None:
        raise InputError("The upload has expired.")
    workspace = Workspace(services=copy.copy(view.study.workspace.services))
    study = replace(view.study, bench=replace(view.study.bench, workspace=workspace))
    return report_of(replace(view, study=study), Choices(choices))
