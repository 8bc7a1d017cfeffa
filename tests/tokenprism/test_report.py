import json

import altair as alt
import pytest
import regex

from tests.tokenprism.test_cli import ENGLISH, rows, run
from tokenprism.paths import APP_ROOT
from tokenprism.screens import SCREENS

TICKETS = APP_ROOT / "docs" / "tickets.csv"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    options = [
        "--group-column=language",
        "--algorithm=word",
        "--algorithm=byte-bpe",
        "--choose=price=2.5",
    ]
    assert run("report", TICKETS, *options, "--output", path).exit_code == 0
    return path.read_text(encoding="utf-8")


def test_it_has_every_screen_with_its_finding_and_no_path(report):
    assert regex.findall('<section id="(.*?)"', report) == list(SCREENS)
    assert report.count('<div class="tp-finding">') == len(SCREENS)
    assert "At a price of 2.5" in report
    assert str(APP_ROOT) not in report


def test_every_chart_is_valid_vega_lite(report):
    specs = regex.findall('<script type="application/json">(.*?)</script>', report)
    assert len(specs) > 40
    for spec in specs:
        alt.Root.validate(json.loads(spec) | {"datasets": {}})


def test_a_screen_s_table_can_be_had_on_its_own():
    digits = rows("screen", "digits", ENGLISH, "--table=number-map", "--algorithm=char")
    assert (len(digits), digits[1234]["number"]) == (10_000, 1234)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--choose=price=-1"], "--choose price: “-1” is not a number from 0"),
        (["--choose=prize=1"], "no control prize"),
        (["--choose=price"], "NAME=VALUE"),
        (["--table=x"], "Unknown table 'x'. Choose from: cost"),
        (["--demo=python"], "not both"),
    ],
)
def test_a_bad_choice_is_refused(options, cause):
    result = run("screen", "cost", ENGLISH, "--algorithm=word", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
