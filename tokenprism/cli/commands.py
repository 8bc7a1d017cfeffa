"""What each command does."""

import signal
from dataclasses import replace
from pathlib import Path

import pandas as pd

from tokenizers_impl import InputError
from tokenizers_impl.errors import check_choice
from tokenizers_impl.storage import write_atomically
from tokenprism import findings
from tokenprism.choices import Choices
from tokenprism.cli.request import Request
from tokenprism.corpus.demos import demo_parallel
from tokenprism.corpus.holdout import HoldOut, Method, split_for_evaluation
from tokenprism.findings.recommendation import recommend
from tokenprism.metrics import scorecard
from tokenprism.screens import SCREENS
from tokenprism.size_study import LARGEST, SizeStudy, sizes_up_to
from tokenprism.study import Study
from tokenprism.tax_study import TaxStudy
from tokenprism.view import View
from tokenprism.wording import listed, visible

__all__ = ["Request"]


def train(request: Request) -> None:
    bench, name, output = request.bench(), request["algorithm"], request["output"]
    _check_output(output, request.list_input_paths())
    corpus = request.corpus()
    request.check_reading_options()
    study = Study(corpus, corpus, bench)
    tokenizer = study.trained(name)
    _write(output, tokenizer.to_json())
    saved = f"Saved {tokenizer.vocab_size:,} tokens to {output}."
    request.tell([*findings.tokenizer_notes(study), saved])


def encode(request: Request) -> None:
    text, tables = request["text"], []
    if text != text.encode(errors="replace").decode():
        raise InputError("TEXT holds bytes that are not UTF-8.")
    for name, (tokenizer, *_) in request.bench().pretrained.items():
        encoding = tokenizer.encode(text)
        spans = encoding.spans if encoding.exact else [(None, None)] * len(encoding.ids)
        tokens = map(visible if request["format"] == "table" else str, encoding.tokens)
        table = pd.DataFrame({"tokenizer": name, "id": encoding.ids, "token": list(tokens)})
        tables.append(table.join(pd.DataFrame(spans, columns=["start", "end"], dtype="Int64")))
        request.notes += findings.lossy_note({name: tokenizer})
    request.answer(pd.concat(tables))


def compare(request: Request) -> None:
    view = _view(request)
    study, notes = view.study, [view.split.describe()]
    table = study.table(scorecard.by_group) if request["group_column"] else study.scorecard()
    notes += findings.tokenizer_notes(study)
    if not request["group_column"]:
        advice = recommend(table, study.tokenizers(), view.split.evidence_count)
        notes += [f"gini is over {study.bench.parallel.name}.", advice.verdict]
    request.answer(table, notes)


def tax(request: Request) -> None:
    if request["mix"] and not request["train"]:
        raise InputError("--mix needs --train, which gives the text to mix with.")
    if not request["files"] and not request["ntrex"]:
        raise InputError("Missing argument 'FILE...'.")
    bench = request.bench(request["files"])
    bench.parallel.find(request["reference"])
    training = request.read(request["train"]) if request["train"] else None
    request.check_reading_options()
    if not bench.settings.algorithms:
        study = TaxStudy.untrained(bench)
    elif training is None:
        study = TaxStudy.trained_on_half(bench)
    elif request["mix"]:
        half, evaluated = bench.halves()
        study = TaxStudy.trained_on(training, evaluated, bench).mixed_with(half)
    else:  # All of the parallel text is measured, so none of it can guide the training.
        guided = replace(bench, development=bench.development or demo_parallel())
        study = TaxStudy.trained_on(training, bench.parallel, guided)
    table = study.table(request["reference"])
    request.answer(table, [study.describe(), *findings.tokenizer_notes(study.study)])


def sweep(request: Request) -> None:
    view = _view(request)
    sizes = tuple(sorted(set(request["sizes"]))) or sizes_up_to(LARGEST)
    note = f"tax_mean and gini are over {view.study.bench.parallel.name}."
    request.answer(SizeStudy(view.study, sizes).scores(), [view.split.describe(), note])


def report(request: Request) -> None:
    from tokenprism.report.document import report_of  # Charts are slow to import.

    _check_output(request["output"], request.list_input_paths())
    choices = request.choices()
    document = report_of(_view(request), choices, dict.fromkeys(request["screens"] or SCREENS))
    _check_all_used(choices)
    _write(request["output"], document)
    request.tell([f"Wrote {request['output']}."])


def screen(request: Request) -> None:
    from tokenprism.report.paper_page import PaperPage

    choices = request.choices()
    page = PaperPage(_view(request), choices)
    page.draw(request["screen"])
    _check_all_used(choices)
    if request["table"]:
        check_choice("table", request["table"], page.tables)
    table = page.tables.get(request["table"] or next(iter(page.tables), ""), pd.DataFrame())
    notes = dict.fromkeys([page.view.split.describe(), page.opening, *page.warning_texts])
    request.answer(table, [*notes, f"Tables: {', '.join(page.tables)}."])


def _view(request: Request) -> View:
    bench = request.bench()
    second = request.read(request["second"], grouped=False) if request["second"] else None
    if request["evaluated"] and bench.settings.sample < 100:
        raise InputError("--sample cannot be used with --eval.")
    corpus = request.corpus(grouped=not request["evaluated"])
    evaluation = request.read([request["evaluated"]]) if request["evaluated"] else None
    request.check_reading_options()
    if evaluation is None:
        split = bench.split(corpus)
    elif bench.settings.algorithms:
        split = split_for_evaluation(corpus, evaluation)
    else:
        split = HoldOut(corpus, evaluation, Method.UNTRAINED)
    if request["group_column"] and split.held_out.groups is None:
        raise InputError(f"{corpus.name} has no groups.")
    return View.of(corpus, bench, second, split)


def _check_all_used(choices: Choices) -> None:
    if choices.unchecked:
        raise InputError(f"--choose: there is no control {listed(sorted(choices.unchecked))} here.")


def _check_output(path: Path, inputs: list[Path]) -> None:
    """Before the work, which may be long."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: it is a folder, or its folder is not there.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is one of the input files. Choose another --output.")


def _write(path: Path, text: str) -> None:
    # On Ctrl-C, an exception lets the temporary file be removed.
    if signal.getsignal(signal.SIGINT) is signal.SIG_DFL:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
