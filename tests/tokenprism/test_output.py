"""What the command line writes to terminals and spreadsheets, and how it ends."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest

from tests.tokenprism.test_cli import ENGLISH
from tokenprism.export import to_csv, to_json

COMMAND = [sys.executable, "-m", "tokenprism"]


def test_formulas_are_defused_and_figures_left_alone():
    table = pd.DataFrame({"token": ["=1+1", " @a", "-x", "a=b"], "score": [-1.5, 1, 2, None]})
    assert to_csv(table) == "token,score\n'=1+1,-1.5\n' @a,1.0\n'-x,2.0\na=b,\n"
    assert '"score":null' in to_json(table)


def test_to_csv_protects_headers_and_quotes_other_delimiters():
    table = pd.DataFrame({"=1+1": ["a;=1+1", "a\t=1", 'a"b', "a\r=1", ""], "count": range(5)})
    assert to_csv(table).split("\n") == [
        *("'=1+1,count", '"a;=1+1",0', '"a\t=1",1', '"a""b",2', '"a\r=1",3', ",4", "")
    ]


@pytest.mark.parametrize("output_format", ["table", "csv", "json"])
def test_terminal_receives_no_escape_codes(tmp_path, output_format):
    (path := tmp_path / "a\x1b[2J.csv").write_text("text,kind\none two,\x1b]0;title\x07\x9b2J\n")
    options = ["--group-column=kind", "--algorithm=char", f"--format={output_format}"]
    controller, terminal = pty.openpty()
    output = b""
    with subprocess.Popen([*COMMAND, "compare", path, *options], stdout=terminal, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):
            while block := os.read(controller, 4096):
                output += block
    os.close(controller)
    assert b"0;title" in output
    assert not set(output.decode()) & set("\x1b\x07\x9b")


@pytest.mark.skipif(sys.platform != "linux", reason="It writes to /dev/full.")
@pytest.mark.parametrize("arguments", [["compare", ENGLISH, "--algorithm=char"], ["--help"]])
def test_full_disk_gives_one_message(arguments):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        result = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert result.stderr.endswith(b"No space left on device.\n")
    assert b"Traceback" not in result.stderr


INTERRUPT_DURING_IMPORT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(
    lambda event, args: event == "import" and args[0] == "numba" and signal.raise_signal(2)
)
runpy.run_module("tokenprism", run_name="__main__")
"""


def test_early_interrupt_prints_no_traceback():
    command = [sys.executable, "-c", INTERRUPT_DURING_IMPORT, "compare", ENGLISH]
    result = subprocess.run(command, capture_output=True)
    assert (result.returncode, result.stderr) == (-signal.SIGINT, b"")
