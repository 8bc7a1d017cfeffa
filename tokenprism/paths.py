"""Where the screens and demo data are: beside the package in a clone, inside it once installed."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

APP_ROOT = _PACKAGE / "app" if (_PACKAGE / "app").is_dir() else _PACKAGE.parent
ENTRY_SCRIPT = APP_ROOT / "streamlit_app.py"
DATA = APP_ROOT / "data"
