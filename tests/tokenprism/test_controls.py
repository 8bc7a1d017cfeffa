from dataclasses import replace

import pytest

from tokenprism.bench import Bench
from tokenprism.choices import Choices, ScopeKey
from tokenprism.controls import CONTROLS_BY_SCREEN, TEXT_CONTROLS
from tokenprism.corpus.demos import demo_corpus, demo_parallel
from tokenprism.corpus.parallel import ParallelText
from tokenprism.report.paper_page import PaperPage
from tokenprism.screens import SCREENS
from tokenprism.settings import Settings
from tokenprism.view import View


class RecordingPage(PaperPage):
    def _control(self, control, value):
        self.controls.append(control)


@pytest.fixture(scope="module")
def views():
    english = demo_parallel().columns["eng_Latn"][:6]
    columns = {f"x{n}": [f"{text} {n}" for text in english] for n in range(31)}
    bench = Bench(Settings(algorithms=("byte-bpe", "bpe"), vocab_size=300))
    many_languages = replace(bench, parallel=ParallelText.of("", columns, []))
    return View.of(demo_corpus("parallel"), bench), View.of(demo_corpus("by-hand"), many_languages)


@pytest.mark.parametrize("screen", SCREENS)
def test_registry_classifies_every_control(views, screen):
    other_branches = {"algorithm": "unigram", "lesson": "typed", "translations": "x1"}
    for view, texts in [
        (views[0], {}),
        (views[0], {"algorithm": "unigram"}),
        (views[1], other_branches),
    ]:
        page = RecordingPage(view, Choices(dict(texts)))
        page.controls = []
        page.draw(screen)
        assert bool(page.controls) is (screen != "corpus")
        for control in page.controls:
            assert control.name in CONTROLS_BY_SCREEN[screen]
            assert (control.name in TEXT_CONTROLS) is control.is_text


def test_mix_belongs_to_its_corpus_and_price_does_not():
    choices = Choices.from_link({"share-1": "50", "price": "2"})
    first, second = ScopeKey("upload", "first"), ScopeKey("upload", "second")
    for key, expected in [
        (ScopeKey("upload", None), {"share-1": "50", "price": "2"}),
        (first, {"share-1": "50", "price": "2"}),
        (second, {"price": "2"}),
        (ScopeKey("speeches", None), {"price": "2"}),
        (first, {"share-1": "50", "price": "2"}),
    ]:
        choices.switch_scope("corpus", key)
        assert choices.texts == expected
