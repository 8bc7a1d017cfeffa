from types import SimpleNamespace

import pandas as pd
import pytest

from tests.tokenprism.test_cli import ENGLISH, rows, run
from tokenprism.findings.recommendation import recommend

BYTE_LEVEL = ("byte-bpe", "superbpe", "parity-bpe")
LOSSY = ("word", "wordpiece")


def recommend_from(*scores, document_count=100, allow_loss=False):
    """Each score is (tokenizer, tokens, oov_rate, chars_lost); counts within 50 are tied."""
    table = pd.DataFrame(scores, columns=["tokenizer", "tokens", "oov_rate", "chars_lost"])
    table = table.assign(
        fertility=table["tokens"] / 10_000,
        fertility_level=[
            tuple(
                other for other, count, *_ in scores if other != name and abs(count - tokens) < 50
            )
            for name, tokens, *_ in scores
        ],
        vocab_size=range(8_000, 8_000 - len(scores), -1),
        lossy=table["tokenizer"].isin(LOSSY),
    )
    tokenizers = {
        name: SimpleNamespace(
            changes=("white space",) if name in LOSSY else (), has_full_coverage=name in BYTE_LEVEL
        )
        for name in table["tokenizer"]
    }
    return recommend(table, tokenizers, document_count, allow_loss)


WORD, WORDPIECE = ("word", 11_000, 0.04, 0.05), ("wordpiece", 12_000, 0, 0)
BPE, BYTE_BPE = ("bpe", 12_900, 0, 0), ("byte-bpe", 13_000, 0, 0)
SUPERBPE = ("superbpe", 10_000, 0, 0)


@pytest.mark.parametrize(
    ("scores", "options", "expected", "fragments"),
    [
        ([WORD, WORDPIECE, BPE, BYTE_BPE], {}, "byte-bpe", ["the only"]),
        ([BYTE_BPE, SUPERBPE], {}, "superbpe", ["30.0% more"]),
        ([BYTE_BPE, ("parity-bpe", 13_020, 0, 0)], {}, "parity-bpe", ["tied with Byte-level"]),
        ([WORD, WORDPIECE, BPE], {}, "bpe", ["not in its vocabulary", "Add Byte-level BPE"]),
        ([WORD], {}, "word", ["white space", "5.0%", "Add Byte-level BPE"]),
        ([("word", 11_000, 0.3, 0.11)], {}, None, ["Word-level", "11.0%", "Add Byte-level BPE"]),
        ([WORD, WORDPIECE, BYTE_BPE], {"allow_loss": True}, "wordpiece", ["white space"]),
        ([BYTE_BPE, SUPERBPE], {"document_count": 20}, "superbpe", []),
        ([BYTE_BPE, SUPERBPE], {"document_count": 19}, None, ["19 distinct", "at least 20"]),
        ([("char", 50_000, 0, 0), BPE], {"document_count": 3}, "char", ["3 distinct"]),
    ],
)
def test_recommend_follows_its_rule(scores, options, expected, fragments):
    advice = recommend_from(*scores, **options)
    assert advice.tokenizer == expected
    for fragment in fragments:
        assert fragment in " ".join([advice.verdict, *advice.reasons])


@pytest.mark.parametrize("demo", ["python", "speeches"])
@pytest.mark.parametrize("command", [["screen", "overview"], ["compare"]])
def test_demos_recommend_only_the_lossless_tokenizer(command, demo):
    notes = run(*command, f"--demo={demo}").stderr.splitlines()
    (verdict,) = (note for note in notes if "take " in note)
    assert "take Byte-level BPE" in verdict
    assert "the only" in verdict


def test_lowercasing_leaves_no_lossless_tokenizer():
    notes = run("compare", ENGLISH, "--algorithm=byte-bpe", "--lowercase").stderr
    assert "which changes case" in notes
    assert "lower-casing off" in notes


@pytest.mark.parametrize("screen", ["overview", "fertility", "cost", "size"])
def test_one_paragraph_ranks_nothing_by_token_count(tmp_path, screen):
    (path := tmp_path / "paragraph.txt").write_text(" ".join(ENGLISH.read_text().splitlines()[:5]))
    notes = run("screen", screen, path).stderr.splitlines()
    (finding,) = (note for note in notes if "lossless" in note or "ranked" in note)
    assert not any(label in finding for label in ("Character-level", "WordPiece", "Word-level"))
    assert {row["fertility_level"] for row in rows("compare", path)} == {None}
