"""What belongs to one visitor, and the server that all of them share."""

import secrets
import sys
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import streamlit as st
from starlette.formparsers import MultiPartParser

from tokenprism import host, rule_based
from tokenprism.choices import Choices, ScopeKey
from tokenprism.cli.command_line import DataFile, Reading
from tokenprism.controls import select_typed_text
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.parallel import ParallelText
from tokenprism.corpus.reading import get_applicable_options
from tokenprism.hosting import allocator, collector
from tokenprism.hosting.server import Server, Tenant
from tokenprism.hosting.weighing import weigh
from tokenprism.pretrained import Pretrained
from tokenprism.settings import UPLOAD, Settings
from tokenprism.view import View

_SWITCH_SECONDS = 0.0005
"""Beside a busy thread, a screen waits this long each time it lets go of the GIL."""
_VISIT_BYTES = 10_000


@cache
def server() -> Server:
    allocator.share_one_heap()
    collector.resume()
    sys.setswitchinterval(_SWITCH_SECONDS)
    MultiPartParser.spool_max_size = sys.maxsize  # Or an upload over 1 MB would go through a file.
    shared = Server(
        host.memory_budget() - rule_based.bytes_held(),
        host.cache_limit(),
        60 * host.get_upload_minutes(),
    )
    threading.Thread(target=shared.keep_tidy, daemon=True).start()
    return shared


@dataclass(frozen=True)
class Source:
    """A visitor's files and how they are read. They are kept, to be read another way."""

    files: list[SourceFile]
    options: ReadOptions
    columns: list[str] = field(default_factory=list)
    """Those that all of its tables have."""
    sheets: list[str] = field(default_factory=list)
    is_pasted: bool = False

    @property
    def applicable_options(self) -> frozenset[str]:
        return frozenset[str]().union(*map(get_applicable_options, self.files))

    @property
    def reading(self) -> Reading | None:
        """How a command reads the same files. Pasted text has no file."""
        names = list(dict.fromkeys(each.archive or each.name for each in self.files))
        return None if self.is_pasted else Reading(names, self.options, self.applicable_options)


class Upload(NamedTuple):
    corpus: Corpus
    source: Source | None = None
    """None for a text that came with a share."""


class ParallelUpload(NamedTuple):
    text: ParallelText
    source: Source | None = None


class Problem(NamedTuple):
    message: str
    source: Source | None = None
    """The files that were refused."""


class StoredShare(NamedTuple):
    id: str
    parts: frozenset[str]
    view: dict[str, str]


@dataclass
class Visit:
    """Outlives page switches. Widgets are drawn from this, and write back to it."""

    settings: Settings
    upload: Upload | None = None
    second: Upload | None = None
    parallel: ParallelUpload | None = None
    tokenizers: dict[str, Pretrained] = field(default_factory=dict)
    """The uploaded ones."""
    choices: Choices = field(default_factory=Choices)
    share: StoredShare | None = None
    """The share that was made from these uploads, or that they came from."""
    owner_keys: dict[str, str] = field(default_factory=dict)
    """By id, what deletes each share that the visitor made."""
    waiting: list[Callable[..., None]] = field(default_factory=list)
    """Reading that widgets asked for. It is done where it can queue and show its progress."""
    working: AbstractContextManager[Any] = field(default_factory=threading.Lock)
    problems: dict[str, list[Problem]] = field(default_factory=dict)
    """Messages that wait to be shown, by place."""
    unavailable: dict[Hashable, str] = field(default_factory=dict)
    """Why each download failed, so that every rerun does not wait for it again."""
    upload_turns: Counter[str] = field(default_factory=Counter)
    tenant: Tenant = field(default_factory=lambda: server().new_tenant())
    upload_bytes: int = 0
    initial_query: dict[str, str] = field(default_factory=dict)
    link_errors: list[str] = field(default_factory=list)
    """What was wrong with the address at which the visit began."""
    tab_token: str = field(default_factory=secrets.token_urlsafe)
    is_tab_resolved: bool = True
    """False until the tab has reported whether it had a previous session."""
    is_tab_registered: bool = False
    has_expired_uploads: bool = False

    @property
    def has_uploads(self) -> bool:
        return bool(self.upload or self.second or self.parallel or self.tokenizers)

    def change(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)

    def uploads_changed(self) -> None:
        self.share = None
        uploads = [self.upload, self.second, self.parallel, self.tokenizers]
        self.upload_bytes = weigh(uploads)[0] if self.has_uploads else 0
        self.update_retained_bytes()

    def update_retained_bytes(self) -> None:
        texts = select_typed_text(self.choices.texts).values()
        text_bytes = _VISIT_BYTES + sum(map(sys.getsizeof, texts)) if texts else 0
        self.tenant.holding = self.upload_bytes + text_bytes

    def update_choice_scopes(self) -> None:
        """Bind the controls' values to the corpus and the parallel text that are in use."""
        uploads = {
            "corpus": self.upload.corpus if self.upload else None,
            "parallel": self.parallel.text.corpus if self.parallel else None,
        }
        for scope, corpus in uploads.items():
            source = getattr(self.settings, scope)
            digest = corpus.digest if corpus and source == UPLOAD else None
            self.choices.switch_scope(scope, ScopeKey(source, digest))


@dataclass
class SessionReferences:
    """What callbacks use. Streamlit retains those, so they reach uploads only through this."""

    view: View | None = None
    data_files: dict[str, DataFile] = field(default_factory=dict)
    widgets: dict[str, Any] = field(default_factory=dict)

    def release_uploads(self) -> None:
        self.view, self.data_files = None, {}
        for widget in list(self.widgets.values()):
            if widget.uses_uploads:
                widget.store = None


def visit() -> Visit:
    current: Visit = st.session_state["visit"]
    return current


def get_references() -> SessionReferences:
    references: SessionReferences = st.session_state.setdefault("references", SessionReferences())
    return references
