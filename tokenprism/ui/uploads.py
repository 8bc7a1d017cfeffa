"""Take in a visitor's files and text. Input that is refused changes nothing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tokenizers_impl import InputError
from tokenprism import memory
from tokenprism.catalogue import UPLOADED
from tokenprism.corpus.archives import likely_size, unpacked
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import COLUMN_OPTIONS, ReadOptions
from tokenprism.corpus.parallel_reading import parallel_of
from tokenprism.corpus.reading import corpus_of, read_table
from tokenprism.corpus.table import Table
from tokenprism.hosting.server import Seat, TooLargeError
from tokenprism.metrics.profile import WORDLIKE
from tokenprism.pretrained import Pretrained
from tokenprism.settings import UPLOAD, pretrained_names
from tokenprism.ui.session import ParallelUpload, Problem, Source, Upload, server, visit
from tokenprism.workspace import Reporter

CORPUS, SECOND, PARALLEL, TOKENIZER = "corpus", "second", "parallel", "tokenizer"
"""The places that take files."""
TOO_LARGE_ADVICE = "Upload a part of it, or use the command line, which has no limit."


def uploader(label: str, place: str, hint: str) -> None:
    """It empties itself once read, so that a refused file is not in the way of the next."""
    turns = visit().upload_turns
    key = f"{place}-uploader-{turns[place]}"

    def receive() -> None:
        # Until the uploader is drawn anew, the browser still names files that were taken.
        if uploaded := [each for each in st.session_state[key] if isinstance(each, UploadedFile)]:
            turns[place] += 1
            files = [SourceFile(each.name, each.getvalue(), _limit()) for each in uploaded]
            _release(uploaded)
            read_later(place, Source(sorted(files, key=lambda file: file.name), ReadOptions()))

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=receive, help=hint)


def use_text(text: str) -> None:
    file = SourceFile("Pasted text", text.encode(errors="replace"), _limit())
    read_later(CORPUS, Source([file], ReadOptions(encoding="utf-8"), is_pasted=True))


def read_later(place: str, source: Source) -> None:
    visit().waiting.append(partial(_read, place, source))


def read_waiting(report: Reporter) -> None:
    """A job stays in the list until it is done, because a rerun may stop it while it waits."""
    current = visit()
    with current.working:  # The run that this one replaces may still be at work.
        while current.waiting:
            try:
                current.waiting[0](report)
            except Exception:
                current.waiting.pop(0)
                raise
            current.waiting.pop(0)


def _read(place: str, request: Source, report: Reporter) -> None:
    """A refusal keeps the files, so that the visitor can have them read another way."""
    source = None
    seat = Seat(server(), characters=sum(map(likely_size, request.files)))
    try:
        with seat.turn(report), report("Reading the files"), seat.track_memory() as reserve:
            files = unpacked(replace(file, reserve_memory=reserve) for file in request.files)
            stored_files = [replace(file, reserve_memory=None) for file in files]
            if place == TOKENIZER:
                reserve(memory.to_load(sum(len(file.data) for file in files)))
                _use_tokenizers(stored_files)
            else:
                reserve(memory.to_read(sum(len(file.data) for file in files)))
                source = replace(request, files=stored_files)
                tables = [read_table(file, source.options) for file in files]
                if place == PARALLEL:
                    reserve(memory.estimate_alignment_bytes(tables))
                source = _with_choices(source, tables)
                _USERS[place](source, tables)
            visit().uploads_changed()
    except TooLargeError as error:
        visit().problems[place] = [Problem(f"The upload was not read. {error} {TOO_LARGE_ADVICE}")]
    except InputError as error:
        visit().problems[place] = [Problem(str(error), source)]


def _limit() -> int:
    return int(st.get_option("server.maxUploadSize")) << 20


def _release(uploaded: Sequence[UploadedFile]) -> None:
    """Streamlit would keep every upload until the session ends."""
    if context := get_script_run_ctx():
        manager: Any = context.uploaded_file_mgr
        for file in uploaded:
            manager.remove_file(context.session_id, file.file_id)


def _with_choices(source: Source, tables: Sequence[Table]) -> Source:
    named = [table for table in tables if not table.is_plain]
    shared = [name for table in named[:1] for name in table.columns if _all_have(named, name)]
    sheets = list(dict.fromkeys(sheet for table in tables for sheet in table.sheets))
    # Read another way, the tables may no longer have a column that was chosen.
    absent = [
        option
        for option in COLUMN_OPTIONS
        if (column := getattr(source.options, option)) and not (named and _all_have(named, column))
    ]
    options = replace(source.options, **dict.fromkeys(absent))  # type: ignore[arg-type]
    return replace(source, options=options, columns=shared, sheets=sheets)


def _all_have(tables: Sequence[Table], column: str) -> bool:
    return all(table.has(column) for table in tables)


def _upload_of(source: Source, tables: Sequence[Table]) -> Upload:
    """With no text column among the options, the columns are guessed."""
    first = next((table for table in tables if not table.is_plain), None)
    if first and source.options.text_column is None and first.text_column() in source.columns:
        group = source.options.group_column or first.likely_group_column()
        options = replace(
            source.options,
            text_column=first.text_column(),
            group_column=group if group in source.columns else None,
        )
        source = replace(source, options=options)
    corpus = corpus_of(tables, source.options)
    if not any(map(WORDLIKE.search, corpus.documents)):
        raise InputError(f"{corpus.name} has no words: no letter or digit.")
    return Upload(corpus, source)


def _use_corpus(source: Source, tables: Sequence[Table]) -> None:
    upload, current = _upload_of(source, tables), visit()
    if current.upload is None or current.upload.corpus.digest != upload.corpus.digest:
        server().cache.drop_owned_by(current.tenant.key)
    if current.upload is None:  # A link's sample is for the upload that did not come with it.
        keeps_sample = current.settings.corpus == UPLOAD
    else:
        keeps_sample = bool(current.upload.source and current.upload.source.files == source.files)
    current.upload = upload
    current.change(corpus=UPLOAD, sample=current.settings.sample if keeps_sample else 100)


def _use_second_corpus(source: Source, tables: Sequence[Table]) -> None:
    visit().second = _upload_of(source, tables)
    visit().choices.store("second", UPLOAD)


def _use_parallel(source: Source, tables: Sequence[Table]) -> None:
    visit().parallel = ParallelUpload(parallel_of(tables, source.options), source)
    visit().change(parallel=UPLOAD)


def _use_tokenizers(files: list[SourceFile]) -> None:
    current = visit()
    chosen = current.settings.pretrained
    kept = {name: each for name, each in current.tokenizers.items() if name in chosen}
    for file in files:
        loaded = Pretrained.of(file)
        # Most are called tokenizer.json. A comma would end the name in a link.
        name = stem = UPLOADED + PurePath(file.name).stem.replace(",", " ")[:40]
        number = 1
        while name in kept and kept[name].digest != loaded.digest:
            number += 1
            name = f"{stem} {number}"
        kept[name] = loaded
        chosen = pretrained_names([*chosen, name])
    current.change(pretrained=chosen)
    current.tokenizers = kept


_USERS = {CORPUS: _use_corpus, SECOND: _use_second_corpus, PARALLEL: _use_parallel}
