"""The peer's counts are of tokenizers 0.23.3, by `make bench` with the same settings."""

import pytest

from tokenizers_impl import Documents, train
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.holdout import hold_out
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.reading import read_corpus


@pytest.fixture(scope="module")
def novels(shared):
    file = SourceFile.read(shared / "bench" / "english_novels.txt.xz")
    split = hold_out(read_corpus([file], ReadOptions()))
    assert len(split.held_out) == 32_354, "The split has changed, so the peer's counts are stale."
    return Documents(split.training.documents), Documents(split.held_out.documents)


@pytest.mark.parametrize(
    ("algorithm", "peer_tokens", "lowest", "highest"),
    [
        ("byte-bpe", 2_451_246, 0.99, 1.01),
        ("wordpiece", 2_424_382, 0.9, 1.03),
        ("unigram", 2_835_635, 0.8, 1.03),
    ],
)
def test_held_out_token_counts(novels, algorithm, peer_tokens, lowest, highest):
    training, held_out = novels
    tokens = train(training, algorithm, 8_000).count(held_out).sum()
    assert lowest <= tokens / peer_tokens <= highest
