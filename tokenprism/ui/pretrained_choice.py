"""Choosing production tokenizers, and loading them without letting one failure stop the screen."""

import streamlit as st

from tokenizers_impl import InputError
from tokenprism import memory
from tokenprism.catalogue import CATALOGUE, UPLOADED, label_of, safe_label_of
from tokenprism.corpus.files import SourceFile
from tokenprism.hosting.server import TooLargeError
from tokenprism.pretrained import Pretrained, for_visitor
from tokenprism.settings import pretrained_names
from tokenprism.ui import messages, uploads
from tokenprism.ui.session import Problem, visit
from tokenprism.ui.tab_restore import describe_expired_upload
from tokenprism.ui.widgets import Binding, many_of
from tokenprism.workspace import Workspace


def pretrained_choice() -> None:
    current = visit()
    chosen = current.settings.pretrained

    def store(names: list[str]) -> None:
        try:
            current.change(pretrained=pretrained_names(names))
        except InputError as error:
            current.problems[uploads.TOKENIZER] = [Problem(str(error))]
        current.unavailable.clear()

    many_of(
        st.multiselect,
        "Production tokenizers",
        Binding("pretrained", chosen, store),
        {name: label_of(name) for name in (*CATALOGUE, *current.tokenizers, *chosen)},
        accept_new_options=True,
        select_all=False,
        placeholder="Choose, or type a name",
        help="Any public model on Hugging Face, by a name like `google-bert/bert-base-cased`. "
        "Only its tokenizer.json is downloaded.",
    )
    with st.popover("Or upload a tokenizer.json", width="stretch"):
        uploads.uploader(
            "Tokenizer files", uploads.TOKENIZER, "From Hugging Face, or downloaded from here."
        )


def load(names: tuple[str, ...], workspace: Workspace) -> dict[str, Pretrained]:
    """Those that can be had. Each of the others says why not, and is not asked for again."""
    unavailable, loaded = visit().unavailable, {}
    for name in names:
        if name not in unavailable or name.startswith(UPLOADED):
            try:
                loaded[name] = _load(name, workspace)
            except TooLargeError as error:
                unavailable[name] = f"{label_of(name)} was not loaded. {error}"
            except InputError as error:
                unavailable[name] = str(error)
    failed = [name for name in names if name not in loaded]
    messages.warnings(unavailable[name] for name in failed)
    if any(not name.startswith(UPLOADED) for name in failed):
        st.button("Try again", icon=":material/refresh:", on_click=unavailable.clear)
    return loaded


def _load(name: str, workspace: Workspace) -> Pretrained:
    if not name.startswith(UPLOADED):
        doing = f"Loading {safe_label_of(name)}"

        def parse(file: SourceFile) -> Pretrained:
            with workspace.reserve_memory(lambda: memory.to_load(len(file.data))):
                return Pretrained.of(file)

        return workspace.run(("pretrained", name), doing, lambda _: for_visitor(name, parse))
    if name not in visit().tokenizers and visit().has_expired_uploads:
        raise InputError(describe_expired_upload(label_of(name)))
    if name not in visit().tokenizers:
        raise InputError(
            f"This link was made with an uploaded tokenizer, {name.removeprefix(UPLOADED)}, which "
            "stayed with its owner. Upload the file to see it."
        )
    return visit().tokenizers[name]
