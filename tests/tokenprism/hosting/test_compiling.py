import os
import subprocess
import sys

from tokenprism.paths import APP_ROOT

SCRIPT = """
from tokenprism.hosting import compiling

compiler = compiling.start()
print("ready" if compiler is None else compiler.wait())
"""


def test_the_first_start_compiles_the_kernels_for_the_next(tmp_path):
    def start():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", SCRIPT]
        return subprocess.check_output(command, cwd=APP_ROOT, env=environment, text=True).strip()

    assert [start(), start()] == ["0", "ready"]
    assert list(tmp_path.rglob("*add_tokens*.nbc"))
