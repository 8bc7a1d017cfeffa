"""Start the dashboard, and get it ready for its first visitor."""

import runpy
import sys
import threading
import time
from collections.abc import Sequence
from importlib import import_module

from tokenizers_impl import Documents
from tokenprism.hosting import compiling
from tokenprism.paths import ENTRY_SCRIPT

_POLL_SECONDS = 0.1


def launch(streamlit_options: Sequence[str]) -> None:
    compiling.start()  # While the server starts.
    runtime = import_module("streamlit.runtime")

    def get_ready() -> None:
        """While the browser opens. Any sooner, it would hold the server up."""
        while not runtime.exists():
            time.sleep(_POLL_SECONDS)
        import_module("tokenprism.page")
        if compiling.start() is None:
            Documents(["Numba sets itself up at the first call of a kernel."])

    threading.Thread(target=get_ready, daemon=True).start()
    sys.argv = ["streamlit", "run", str(ENTRY_SCRIPT), *streamlit_options]
    runpy.run_module("streamlit", run_name="__main__")
