"""Storing a visitor's uploads for others to open, and opening and deleting what was stored."""

from functools import cache

from tokenizers_impl import InputError
from tokenprism import host, memory
from tokenprism.corpus.files import SourceFile
from tokenprism.hosting.server import Seat
from tokenprism.hosting.share_format import Shared
from tokenprism.hosting.share_store import ShareStore
from tokenprism.pretrained import Pretrained
from tokenprism.settings import UPLOAD
from tokenprism.ui.session import ParallelUpload, StoredShare, Upload, Visit, server, visit
from tokenprism.workspace import Reporter

SHARE_PARAMETER, OWNER_KEY_PARAMETER = "share", "delete_key"


@cache
def store() -> ShareStore:
    return ShareStore(host.share_folder(), host.share_limit(), host.share_days())


def shareable(current: Visit, view: dict[str, str]) -> Shared:
    """Only the uploads that are in use, and of a table only the columns that are."""
    settings, second = current.settings, current.choices.texts.get("second") == UPLOAD
    return Shared(
        view,
        current.upload.corpus if current.upload and settings.corpus == UPLOAD else None,
        current.second.corpus if current.second and second else None,
        current.parallel.text if current.parallel and settings.parallel == UPLOAD else None,
        {
            name: each.data
            for name, each in current.tokenizers.items()
            if name in settings.pretrained
        },
    )


def get_active_share_id(current: Visit) -> str | None:
    """Return the share's id if the view uses all of its parts, since it gives access to all."""
    share = current.share
    return share.id if share and share.parts == shareable(current, {}).parts else None


def make_share(view: dict[str, str], report: Reporter) -> None:
    current = visit()
    shared = shareable(current, view)
    seat = Seat(server(), characters=shared.characters)
    with (
        seat.turn(report),
        seat.memory(memory.to_read(shared.characters)),
        report("Storing the share"),
    ):
        share_id, owner_key = store().add(shared)
        current.share = StoredShare(share_id, shared.parts, view)
        current.owner_keys[share_id] = owner_key


def delete_share(share: str, report: Reporter) -> None:
    current = visit()
    with report("Deleting the share"):
        store().delete(share, current.owner_keys[share])
    del current.owner_keys[share]
    if current.share and current.share.id == share:
        current.share = None


def open_share(
    current: Visit, share: str, owner_key: str | None, report: Reporter
) -> tuple[dict[str, str], list[str]]:
    """Fills the visit. Returns the stored view, and any messages."""
    try:
        if owner_key is not None:
            store().check_owner(share, owner_key)
            current.owner_keys[share] = owner_key
        if not host.allows_sharing():
            raise InputError("This link is to a share, and sharing is switched off on this server.")
        size = store().unpacked_size(share)
        seat = Seat(server(), characters=size)
        with seat.turn(report), seat.memory(memory.to_read(size)), report("Opening the share"):
            shared = store().open(share)
            with seat.memory(memory.to_load(sum(map(len, shared.tokenizers.values())))):
                files = (SourceFile(name, data) for name, data in shared.tokenizers.items())
                current.tokenizers = {file.name: Pretrained.of(file) for file in files}
    except InputError as error:
        return {"corpus": UPLOAD}, [str(error)]
    current.upload = Upload(shared.corpus) if shared.corpus else None
    current.second = Upload(shared.second) if shared.second else None
    current.parallel = ParallelUpload(shared.parallel) if shared.parallel else None
    current.uploads_changed()
    current.share = StoredShare(share, shared.parts, shared.view)
    return shared.view, []
