from contextlib import contextmanager

import pytest

from tokenizers_impl.cache import Cache
from tokenprism.bench import Bench
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.demos import demo_corpus, demo_parallel
from tokenprism.hosting.server import Seat, Server
from tokenprism.metrics import scorecard
from tokenprism.settings import Settings
from tokenprism.study import Study
from tokenprism.tax_study import TaxStudy
from tokenprism.workspace import Workspace


def study_of(corpus, workspace, **settings):
    bench = Bench(Settings(**settings), workspace)
    split = bench.split(corpus)
    return Study(split.training, split.held_out, bench)


def recording(log, stop_at=None):
    @contextmanager
    def report(doing):
        if doing.startswith("Training"):
            if stop_at and stop_at in doing:
                raise KeyboardInterrupt
            log.append(doing.split()[1])
        yield lambda done: None

    return report


def test_stopped_work_keeps_what_it_had_finished():
    log, server = [], Server(1 << 32, 1 << 30)
    study = study_of(
        demo_corpus("by-hand"), Workspace(recording(log, stop_at="WordPiece"), Seat(server))
    )
    with pytest.raises(KeyboardInterrupt):
        study.scorecard()
    assert (
        len(study_of(demo_corpus("by-hand"), Workspace(recording(log), Seat(server))).scorecard())
        == 6
    )
    assert log == ["Word-level", "Character-level", "BPE", "Byte-level", "WordPiece", "Unigram"]


def test_a_shared_cache_never_mixes_up_corpora_or_settings():
    workspace, texts = Workspace(), [f"Word{number} x" for number in range(5)]

    def tokens(documents, **settings):
        study = study_of(
            Corpus("same name", documents), workspace, algorithms=("char",), **settings
        )
        return study.table(scorecard.overall)[["tokens", "vocab_size"]].values.tolist()

    assert tokens(texts) == [[35, 16]]
    assert tokens([*texts[:4], "Word4 xx"]) == [[36, 16]]
    assert tokens(texts, vocab_size=10) == [[35, 10]]


def test_the_cache_forgets_the_least_recently_used():
    cache, computed = Cache(entries=2), []
    for key in "abacab":
        cache.get(key, lambda key=key: computed.append(key))
    assert computed == list("abcb")


def test_the_tax_never_trains_on_what_it_measures_even_when_that_is_the_corpus():
    half, evaluated = demo_parallel().halves()
    tax = TaxStudy.trained_on(demo_corpus("parallel"), evaluated, Bench()).mixed_with(half)
    trained_on = {*tax.study.training.documents, *tax.study.supplement.corpus.documents}
    assert trained_on == set(half.corpus.documents)
    assert tax.left_out == 1_000


def test_the_algorithms_differ_on_the_first_screen():
    scores = study_of(demo_corpus(Settings().corpus), Workspace()).scorecard()
    assert scores["fertility"].round(3).nunique() == 6


def test_parity_is_not_guided_by_sentences_that_are_measured():
    study = study_of(demo_corpus("parallel"), Workspace(), algorithms=("parity-bpe",))
    guide = study._development().corpus.documents
    assert len(guide) > 500
    assert set(guide).isdisjoint(study.evaluated.documents)


def test_gini_leaves_out_the_sentences_that_were_trained_on():
    study = study_of(demo_corpus("parallel"), Workspace(), algorithms=("byte-bpe",))
    unseen = study.unseen_parallel().corpus.documents
    assert unseen
    assert set(unseen).isdisjoint(study.training.documents)
