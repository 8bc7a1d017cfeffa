"""The command that the app shows runs, and gives the screen's tables."""

import json
import subprocess
from dataclasses import replace

import pytest

from tests.tokenprism.test_cli import rows
from tokenizers_impl import train
from tokenprism.bench import Bench
from tokenprism.choices import Choices
from tokenprism.cli.command_line import Reading, Readings, build_command, quote_argument
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import demo_parallel
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.parallel import ParallelText
from tokenprism.export import to_json
from tokenprism.pretrained import Pretrained
from tokenprism.report.paper_page import PaperPage
from tokenprism.settings import UPLOAD, Settings
from tokenprism.view import View

COLUMNS = demo_parallel().columns
CORPUS = Corpus(
    "shared.csv",
    [*COLUMNS["eng_Latn"], ' two\r\nlines\u2028"quoted"\0 ', *COLUMNS["hin_Deva"][1:]],
    ["en"] * 100 + ["=hi"] * 100,
)
PARALLEL = ParallelText.of(
    "parallel", {"language 2": ["", *COLUMNS["tha_Thai"][1:]], "id": COLUMNS["deu_Latn"]}, []
)
UPLOADED = {"upload:mine": Pretrained.of(SourceFile("mine", train(["a b"]).to_json().encode()))}
SETTINGS = Settings(UPLOAD, ("byte-bpe",), 400, pretrained=tuple(UPLOADED), parallel=UPLOAD)


@pytest.fixture
def view():
    bench = Bench(SETTINGS, pretrained=UPLOADED, parallel=PARALLEL)
    return View.of(CORPUS, bench, Corpus("second", COLUMNS["fra_Latn"]))


def split_in_shell(line):
    output = subprocess.check_output(["bash", "-c", f"printf '%s\\0' {line}"])
    return output.decode().split("\0")[:-1]


@pytest.mark.parametrize(
    ("screen", "choices", "table"),
    [
        ("cost", {"share-1": "80.0", "price": "2.5"}, "cost"),
        ("tax", {"tax-tokenizer": "upload:mine", "reference": "id"}, "token-tax"),
        ("oov", {"second": UPLOAD}, "oov-second-corpus"),
        ("playground", {"text-english": "a\x1b[2J\n'b'"}, "playground"),
    ],
)
def test_command_for_shared_data_gives_the_screen_table(
    view, screen, choices, table, tmp_path, monkeypatch
):
    page = PaperPage(view, Choices(dict(choices)))
    page.draw(screen)
    command = build_command(screen, view, page.changed, Readings())
    monkeypatch.chdir(tmp_path)
    for name, file in command.files.items():
        (tmp_path / name).write_bytes(file.serialize())
    expected = json.loads(to_json(page.tables[table]).replace("upload:mine", "mine.json"))
    assert rows(*split_in_shell(command.line)[1:], f"--table={table}") == expected


@pytest.mark.parametrize(
    "argument", ["a b", "$(b)", "a\nb", "\x1b]0;x\x07", "é\x9b'\\!1", "a\tb\r", "\u202eabc"]
)
def test_quote_argument_survives_the_shell_without_control_characters(argument):
    quoted = quote_argument(argument)
    assert quoted.replace("\n", "").isprintable()
    assert split_in_shell(quoted) == [argument]


def test_command_names_the_original_files_if_it_can_read_them(view):
    view = replace(view, study=view.study.changed(pretrained=(), parallel="demo", nfc=False))
    corpus = Reading(["-a $(b).csv"], ReadOptions("text", header=False, delimiter="\t"))
    second = Reading(["b.txt"], ReadOptions(), frozenset({"encoding", "unit"}))
    command = build_command("oov", view, {"second": UPLOAD}, Readings(corpus, None, second))
    assert not command.files
    assert split_in_shell(command.line)[3:8] == [
        *("./-a $(b).csv", "--text-column=text", "--no-header", "--delimiter=tabs"),
        "--second=b.txt",
    ]
    table = Reading(["b.csv"], ReadOptions("body"), frozenset({"text_column"}))
    command = build_command("oov", view, {"second": UPLOAD}, Readings(corpus, None, table))
    assert [name.partition("-")[0] for name in command.files] == ["corpus", "second"]
