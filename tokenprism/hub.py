"""Downloads a tokenizer.json from Hugging Face, within limits on size and time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from tokenizers_impl.errors import InputError, InvalidJsonError
from tokenprism.catalogue import label_of
from tokenprism.corpus.files import SourceFile
from tokenprism.timeouts import call_with_timeout
from tokenprism.wording import shortened

Parsed = TypeVar("Parsed")

FILE_NAME = "tokenizer.json"
MAX_BYTES = 64 << 20

_RESPONSE_TIMEOUT_SECONDS = 5
_MAX_READ_SECONDS = 600
_TRANSFER_TIMEOUT_SECONDS = 60
_MIN_BYTES_PER_SECOND = 100_000


def load_from_hub(
    name: str,
    parse: Callable[[SourceFile], Parsed],
    token: bool | None,
    cache_dir: str | None = None,
) -> Parsed:
    """Parse the cached file; download it if it is absent, unreadable or truncated."""
    import huggingface_hub as hub  # Slow to import, and most runs do without it.

    label, problem = label_of(name), "is not available"
    cached_path = hub.try_to_load_from_cache(name, FILE_NAME, cache_dir)
    if isinstance(cached_path, str):
        with suppress(OSError, InvalidJsonError):
            return parse(SourceFile(label, Path(cached_path).read_bytes()))
        problem = "is damaged in the Hugging Face cache, and cannot be downloaded again"
    try:
        data = _download_tokenizer_json(name, token, cache_dir)
    except InputError:
        raise
    except Exception as error:  # The client passes on its HTTP library's errors, and the disk's.
        raise InputError(f"{label} {problem}: {_describe_failure(error)}") from None
    return parse(SourceFile(label, data))


def _download_tokenizer_json(name: str, token: bool | None, cache_dir: str | None) -> bytes:
    import huggingface_hub as hub
    from huggingface_hub import constants

    # Requested first, because a download retries for minutes and has no size limit.
    get_metadata = partial(
        hub.get_hf_file_metadata, hub.hf_hub_url(name, FILE_NAME), token, _RESPONSE_TIMEOUT_SECONDS
    )
    constants.HF_HUB_DISABLE_TELEMETRY = True
    size = call_with_timeout(get_metadata, _TRANSFER_TIMEOUT_SECONDS).size
    check_file_size(label_of(name), size)
    timeout_seconds = _TRANSFER_TIMEOUT_SECONDS + (size or 0) // _MIN_BYTES_PER_SECOND
    # These constants come from the environment, and take precedence over any argument.
    constants.HF_HUB_ETAG_TIMEOUT = _RESPONSE_TIMEOUT_SECONDS
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, _MAX_READ_SECONDS)
    path = call_with_timeout(
        lambda: hub.hf_hub_download(
            name, FILE_NAME, token=token, cache_dir=cache_dir, force_download=True
        ),
        timeout_seconds,
    )
    return Path(path).read_bytes()


def _describe_failure(error: BaseException) -> str:
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if isinstance(error, errors.GatedRepoError) or status == 403:
        return "it is gated, or access is refused. Download its tokenizer.json, and use the file."
    if isinstance(error, errors.RemoteEntryNotFoundError):
        return "the model has no tokenizer.json."
    if status in (401, 404) or isinstance(error, errors.HFValidationError):
        return "Hugging Face has no public model of that name with a tokenizer.json."
    if status is not None:
        return f"Hugging Face answered {status}. Try again later."
    if isinstance(error, errors.OfflineModeIsEnabled):
        return "it is not in the Hugging Face cache, and HF_HUB_OFFLINE is set."
    if isinstance(error, TimeoutError | httpx.TimeoutException):
        return "the download timed out. Check the network, or use a tokenizer.json file."
    if isinstance(error, httpx.TransportError):
        return "Hugging Face cannot be reached. Check the network, or use a tokenizer.json file."
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be stored ({error.strerror})."
    if error.__cause__:
        return _describe_failure(error.__cause__)
    return f"the download failed with {type(error).__name__}: {shortened(str(error), 200)}"


def check_file_size(name: str, size: int | None) -> None:
    if size is None or size > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES >> 20} MB for a tokenizer.json.")
