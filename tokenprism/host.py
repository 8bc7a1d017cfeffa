"""The settings of whoever runs the program, from environment variables. No link can change them."""

import os
from pathlib import Path

import platformdirs

from tokenizers_impl import InputError
from tokenprism.paths import APP_ROOT

_NTREX_COMMIT = "8561f6a622db9edad1217683e5c83daefd8bb2bf"
_NTREX_URL = (
    f"https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/{_NTREX_COMMIT}/NTREX-128"
)


def ntrex_url() -> str:
    """The folder that holds NTREX-128's files."""
    return (os.environ.get("TOKENPRISM_NTREX_URL") or _NTREX_URL).rstrip("/")


def cache_folder() -> Path:
    return Path(os.environ.get("TOKENPRISM_CACHE_DIR") or platformdirs.user_cache_dir("tokenprism"))


def is_on_community_cloud() -> bool:
    """Streamlit Community Cloud runs every app from under this folder."""
    return APP_ROOT.is_relative_to("/mount/src")


def memory_budget() -> int:
    return _number("TOKENPRISM_MEMORY_MB", 690 if is_on_community_cloud() else 4096) << 20


def cache_limit() -> int:
    return _number("TOKENPRISM_CACHE_MB", memory_budget() * 3 // 5 >> 20) << 20


def get_upload_minutes() -> int:
    """Return how long a closed tab's uploads are retained."""
    return _number("TOKENPRISM_UPLOAD_MINUTES", 30)


def allows_sharing() -> bool:
    setting = os.environ.get("TOKENPRISM_SHARING", "on").strip().lower()
    return setting in ("on", "true", "yes", "1")  # A mistyped "off" must not leave it on.


def share_folder() -> Path:
    default = platformdirs.user_data_path("tokenprism") / "shares"
    return Path(os.environ.get("TOKENPRISM_SHARE_DIR") or default)


def share_days() -> int:
    return _number("TOKENPRISM_SHARE_DAYS", 30)


def share_limit() -> int:
    return _number("TOKENPRISM_SHARE_MB", 1024) << 20


def _number(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip()
    if text and not text.isdecimal():
        raise InputError(f"The host's setting {name} must be a whole number.")
    return int(text) if text else default
