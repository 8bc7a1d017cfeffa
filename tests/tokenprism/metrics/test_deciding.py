"""Intervals, sizes, costs and causes."""

import math
import random

import numpy as np
import pandas as pd
import pytest
import regex

from tests.tokenprism.test_cli import ENGLISH, FRENCH, rows, run
from tests.tokenprism.test_report import TICKETS
from tokenizers_impl import Documents, InputError, train
from tokenprism.bench import Bench
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import demo_parallel
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.holdout import hold_out
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.parallel import ParallelText
from tokenprism.corpus.reading import read_corpus
from tokenprism.findings import deciding
from tokenprism.metrics import cost, scorecard, sizing
from tokenprism.metrics.causes import CAUSES, causes
from tokenprism.metrics.tax import gini
from tokenprism.settings import Settings
from tokenprism.study import Study


def study(training, evaluated, groups=None, **settings):
    return Study(Corpus("", training), Corpus("", evaluated, groups), Bench(Settings(**settings)))


def test_renyi_efficiency_divides_by_the_whole_vocabulary():
    assert scorecard.renyi_efficiency(np.array([5, 5, 5, 5]), 4) == pytest.approx(1)
    assert scorecard.renyi_efficiency(np.array([5, 5, 5, 5]), 16) == pytest.approx(1 / 2)
    by_hand = math.log(0.75**2.5 + 0.25**2.5) / -1.5 / math.log(2)
    assert scorecard.renyi_efficiency(np.array([3, 1]), 2) == pytest.approx(by_hand)
    assert study(["ab"], ["aa"], algorithms=("char",)).scores()["vocabulary_use"][0] == 1 / 7


def test_gini_by_hand():
    assert gini(np.array([2.0, 2, 2])) == 0
    assert gini(np.array([1.0, 3])) == pytest.approx(1 / 4)
    assert math.isnan(gini(np.array([1, np.nan])))


def test_intervals_hold_the_true_rate_about_95_times_in_100():
    hits = 0
    for seed in range(100):
        chance = random.Random(seed)
        texts = [f"{chance.choice('aaaq')} a" + "." * (n % 7) + f" {n}" for n in range(150)]
        (row,) = (
            study(["a", *map(str, range(150))], texts, algorithms=("word",)).scores().itertuples()
        )
        hits += row.oov_rate_low <= 1 / 12 <= row.oov_rate_high
    assert 88 <= hits < 100


def test_pairing_separates_a_small_steady_gap_but_not_one_document():
    texts = [f"ab {'z' * length}" for length in range(200)]
    steady = study(["ab ab z"], texts, algorithms=("char", "bpe")).scores()
    assert steady["fertility_low"][0] < steady["fertility"][1] < steady["fertility"][0]
    assert steady["fertility_level"].tolist() == [(), ()]
    lone = study(["ab"], [text[1:] for text in texts] + ["ab"], algorithms=("char", "bpe")).scores()
    assert lone["fertility_level"].tolist() == [("bpe",), ("char",)]


def test_intervals_depend_neither_on_order_nor_on_the_other_tokenizers():
    texts = demo_parallel().columns["deu_Latn"]
    alone = study(texts[:50], texts[50:], algorithms=("bpe",)).scores()
    among = study(texts[:50], texts[:49:-1], algorithms=("word", "bpe")).scores()
    assert alone["fertility_low"][0] == among["fertility_low"][1]
    assert study(["a"], ["a"] * 9).scores()["fertility_low"].isna().all()


def test_a_sweep_s_rows_are_those_of_compare():
    sizes, files = (300, 450), (ENGLISH, "--eval", FRENCH)
    swept = rows("sweep", *files, *(f"--vocab-size={size}" for size in sizes))
    for size in sizes:
        points = [row for row in swept if row["size_asked"] == size]
        for point, direct in zip(
            points, rows("compare", *files, f"--vocab-size={size}"), strict=True
        ):
            shared = point.keys() & direct.keys()
            assert {
                "vocab_size",
                "tokens",
                "oov_rate",
                "chars_lost",
                "kept_whole",
                "gini",
            } <= shared
            assert {key: point[key] for key in shared} == {key: direct[key] for key in shared}


def advice(gains, oov=(0, 0, 0, 0), width=100):
    sizes = [100, 1_000, 10_000, 100_000]
    sweep = pd.DataFrame({"size_asked": sizes, "vocab_size": sizes, "fertility": [4, 2, 1, 0.99]})
    costs = sizing.model_costs(
        sweep.assign(oov_rate=oov, chars_lost=0), sizing.Transformer(width, 10, 10)
    )
    return costs, sizing.advise(costs, pd.Series(gains, sizes))


def test_compute_by_hand():
    row = advice([0] * 4)[0].iloc[1]
    assert row["embedding_parameters"] == 0.1
    assert row["compute"] * 1e9 == pytest.approx(
        20 * 12 * 10 * 100**2 + 2 * 10 * 100 * 20**2 + 20 * 1_000 * 100
    )


def test_the_size_follows_the_stated_rule():
    assert advice([0, 0, 0, 0])[1][:3] == (10_000, (100, 100_000), 10_000)
    assert advice([0, 0, 0, 0], width=10)[1].size == 1_000
    assert advice([0, 0, 0, 0], oov=(0.5, 0.02, 0, 0), width=10)[1][:2] == (
        10_000,
        (10_000, 100_000),
    )
    assert advice([0] * 4, oov=[0.5] * 4)[1].size is None
    small = advice([0, 0.005, 0.03, 0])[1]
    assert (small.size, small.feasible, small.wanted, small.lacks_text) == (
        1_000,
        (100, 1_000),
        10_000,
        True,
    )
    assert advice([0.1] * 4)[1][:2] == (100, None)


def test_size_warning_names_the_size_that_exceeds_the_limit():
    result = advice([0, 0.011, 0.008, 0.002])[1]
    assert (result.size, result.wanted, result.limiting_size, result.gain) == (
        100,
        10_000,
        1_000,
        0.011,
    )
    (warning,) = deciding.size_warnings(result, 100_000)
    assert regex.findall(r"\d[\d,.]*\d%?", warning) == ["10,000", "1,000", "1.1%"]


def test_size_warning_is_absent_if_the_optimum_is_feasible():
    assert deciding.size_warnings(advice([0, 0, 0, 0.5])[1], 100_000) == []


def costs_of(shares):
    measured = study(
        ["ab"], ["ab", "abab", "abababab", "zz"], ["en", "en", "hi", "xx"], algorithms=("char",)
    )
    mix = cost.mixed(measured.table(cost.by_group, 3), shares)
    return cost.priced(mix, 2_000_000, 0.5, 3).set_index("group")


def test_cost_overflow_and_fit_by_hand():
    table = costs_of({"en": 75, "hi": 25})
    assert table["cost"].to_dict() == {"(total)": 4.25, "en": 2.25, "hi": 2.0}
    assert table["overflow"].to_dict() == {"(total)": 0.625, "en": 0.5, "hi": 1.0}
    assert table["window_words"].to_dict() == pytest.approx(
        {"(total)": 3 / 4.25, "en": 1, "hi": 3 / 8}
    )


def test_a_group_that_is_lost_withholds_its_cost_and_the_total():
    assert costs_of({"en": 99, "xx": 1})["cost"].isna().to_dict() == {
        "(total)": True,
        "en": False,
        "xx": True,
    }
    with pytest.raises(InputError, match="share above 0"):
        costs_of({"en": 0})


def test_total_character_loss_is_weighted_by_the_mix():
    # A mean "en" document has 3 characters and loses none; "xx" has 2 and loses both.
    assert costs_of({"en": 99, "xx": 1})["chars_lost"]["(total)"] == pytest.approx(2 / 299)


def test_cost_reports_the_character_loss_of_the_overview():
    options = ["--demo=speeches", "--algorithm=word"]
    (score,), (total, *groups) = rows("compare", *options), rows("screen", "cost", *options)
    assert total["chars_lost"] == pytest.approx(score["chars_lost"], abs=0.0005)
    assert max(row["chars_lost"] for row in groups) > total["chars_lost"] + 0.005


def test_total_with_a_withheld_translation_counts_each_document_once():
    options = ["--demo=by-hand", "--choose=translations=hin_Deva", "--algorithm=bpe"]
    total, *groups = rows("screen", "cost", *options)
    assert [row["document_tokens"] is None for row in (total, *groups)] == [True, False, True]
    assert [row["documents"] for row in (total, *groups)] == [4, 4, 4]


@pytest.mark.parametrize(("percentage", "totals"), [(20, []), (50, ["130"])])
def test_cost_reports_a_rescaled_mix(percentage, totals):
    shares = [f"--choose=share-{n}={value}" for n, value in enumerate((50, 30, percentage), 1)]
    result = run("screen", "cost", TICKETS, "--group-column=language", "--algorithm=char", *shares)
    assert regex.findall(r"add up to (\d+)%", result.stderr) == totals


def test_the_causes_add_up_to_the_tax():
    text = ParallelText.of("", {"en": ["ab"], "cut": ["ab,ab"], "rare": ["ba"], "wide": ["中"]}, [])
    table = causes(train(["ab"], "byte-bpe"), text, "en").set_index("language")
    assert table[list(CAUSES)].values.tolist() == [[1, 0, 0], [3, 0, 0], [1, 1, 0], [1, 0, 2]]
    assert table.loc["wide", ["bytes_per_character", "script_tokens"]].tolist() == [3, 0]


def test_a_lower_exponent_moves_tokens_to_the_small_language():
    columns = demo_parallel().columns
    texts, parallel = (
        columns["eng_Latn"] * 30 + columns["tha_Thai"][:50],
        {c: columns[c][:20] for c in ("eng_Latn", "tha_Thai")},
    )
    plain, even = (
        train(texts, vocab_size=600, parallel=parallel, language_exponent=e) for e in (1, 0)
    )
    assert (
        even.count(columns["tha_Thai"][50:]).sum()
        < 0.8 * plain.count(columns["tha_Thai"][50:]).sum()
    )
    assert even.count(columns["eng_Latn"]).sum() > plain.count(columns["eng_Latn"]).sum()


@pytest.mark.parametrize(("demo", "is_monolingual"), [("speeches", True), ("parallel", False)])
def test_parity_reports_when_it_equals_byte_level_bpe(demo, is_monolingual, tmp_path):
    paths = [tmp_path / name for name in ("byte-bpe", "parity-bpe")]
    _, result = (
        run("train", f"--demo={demo}", f"--algorithm={path.name}", "--output", path)
        for path in paths
    )
    assert (paths[0].read_bytes() == paths[1].read_bytes()) is is_monolingual
    assert ("identical to Byte-level BPE" in result.stderr) is is_monolingual


@pytest.fixture(scope="module")
def novels(shared):
    return read_corpus([SourceFile.read(shared / "bench" / "english_novels.txt.xz")], ReadOptions())


def test_superwords_save_tokens_on_the_novels(novels):
    training, held_out = (Documents(part.documents) for part in hold_out(novels)[:2])
    plain, super_bpe, boundless = (
        train(training, name, 32_000).count(held_out).sum()
        for name in ("byte-bpe", "superbpe", "boundless-bpe")
    )
    assert super_bpe <= 0.80 * plain
    assert boundless <= 0.85 * plain


def test_parity_at_least_halves_the_gini(novels, flores):
    texts = Documents(
        novels.documents + [line for lines in flores["dev"].values() for line in lines]
    )
    plain, fair = (
        gini(np.array([tokenizer.count(lines).sum() for lines in flores["devtest"].values()]))
        for tokenizer in (
            train(texts, name, 16_000, parallel=flores["dev"])
            for name in ("byte-bpe", "parity-bpe")
        )
    )
    assert fair <= plain / 2
