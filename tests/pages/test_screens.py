"""Every screen on awkward corpora and settings, without a browser."""

import gc
import html
import weakref

import pytest
import regex
from streamlit.testing.v1 import AppTest

from tokenizers_impl import ALGORITHMS
from tokenprism import memory
from tokenprism.choices import Choices
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.options import ReadOptions
from tokenprism.paths import ENTRY_SCRIPT
from tokenprism.pretrained import hub_name
from tokenprism.screens import SCREENS
from tokenprism.settings import DEMO_IDS, UPLOAD, Settings
from tokenprism.ui.session import Source, Upload, Visit, server

CHINESE = [
    "".join(chr(0x4E00 + (row * 7 + at * at) % 900) for at in range(20)) for row in range(200)
]


def own(documents, **settings):
    return Visit(Settings(UPLOAD, **settings), Upload(Corpus("mine", documents)))


def opened(screen, visit):
    app = AppTest.from_file(ENTRY_SCRIPT, default_timeout=120)
    app.session_state["visit"] = visit
    app.switch_page(SCREENS[screen].script).run()
    assert not app.exception
    return app


def said(app, kind):
    bodies = (element.proto.body for element in app.get("html"))
    return " ".join(
        html.unescape(body) for body in bodies if body.startswith(f'<div class="tp-{kind}"')
    )


VISITS = {
    **{demo: lambda demo=demo: Visit(Settings(demo)) for demo in DEMO_IDS[1:]},
    "one letter": lambda: own(["a"]),
    "one huge number": lambda: own(["1" * 20_000, "z" * 20_000]),
    "tiny vocabulary": lambda: own(CHINESE, vocab_size=6),
    "one lossy tokenizer": lambda: own(CHINESE, algorithms=("word",), min_count=99),
    "the newer algorithms": lambda: Visit(Settings("by-hand", tuple(ALGORITHMS)[6:])),
    "other settings": lambda: Visit(
        Settings(
            "by-hand", pretokenizer="whitespace", lowercase=True, nfc=False, wordpiece_score="ratio"
        )
    ),
}


@pytest.mark.parametrize("name", VISITS)
def test_every_screen_has_a_finding(name):
    visit = VISITS[name]()
    for screen in SCREENS:
        app = opened(screen, visit)
        if screen == "remedies" and visit.settings.vocab_size < 261:
            assert "at least 261" in said(app, "error")
            continue
        assert not said(app, "error"), screen
        assert said(app, "finding"), screen
        assert "nan" not in said(app, "finding"), screen
        assert app.dataframe, screen


@pytest.mark.parametrize("algorithms", [(), ("bpe",)])
def test_production_tokenizers_are_on_every_screen(published, algorithms):
    names = tuple(hub_name(name) for name in ("gpt2", "bert", "t5") if published(name))
    visit = own(
        ["Héllo ქართული 2020.", "\u200d", "中文 12"], algorithms=algorithms, pretrained=names
    )
    for screen in SCREENS:
        app = opened(screen, visit)
        assert said(app, "finding"), screen
        assert not said(app, "error"), screen
        assert screen in ("corpus", "training", "remedies") or "BERT changes case" in said(
            app, "note"
        ), screen


def test_a_production_tokenizer_that_does_not_fit_is_named(published, monkeypatch):
    published("gpt2")
    monkeypatch.setattr(memory, "to_load", lambda _: 1 << 40)
    server().cache.shrink_to(0)
    app = opened("overview", own(["ab"], pretrained=(hub_name("gpt2"),)))
    assert "GPT-2 was not loaded. This needs about" in said(app, "warning")
    assert len(app.dataframe[0].value) == 6


def test_the_others_carry_on_when_an_uploaded_tokenizer_did_not_come_with_the_link():
    app = opened("overview", own(["ab"], pretrained=("upload:mine",)))
    assert "an uploaded tokenizer, mine," in said(app, "warning")
    assert len(app.dataframe[0].value) == 6


def test_the_screen_says_when_the_alphabet_does_not_fit():
    assert "the rarest characters are unknown" in said(
        opened("overview", own(CHINESE, vocab_size=500)), "warning"
    )


def test_the_others_carry_on_when_byte_level_names_its_minimum():
    app = opened("overview", own(["ab ab"], vocab_size=260))
    assert "at least 261" in said(app, "warning")
    assert len(app.dataframe[0].value) == 5


def test_the_screen_shows_the_size_reached_and_that_nothing_was_held_out():
    app = opened("overview", own(["ab ab"], vocab_size=500))
    assert "BPE at 10" in said(app, "note")
    assert "measured on itself" in said(app, "warning")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (Settings(UPLOAD), "made from an upload"),
        (Settings(algorithms=()), "at least one tokenizer"),
    ],
)
def test_with_nothing_to_show_the_screen_says_why(settings, cause):
    app = opened("overview", Visit(settings))
    assert cause in said(app, "error")
    assert not app.dataframe


def test_no_control_keeps_the_files_of_an_earlier_upload():
    source = Source([], ReadOptions(), columns=["text", "language"])
    visit = Visit(Settings(UPLOAD), Upload(Corpus("table", ["a b"]), source))
    app, kept = opened("overview", visit), weakref.ref(source)
    assert "Text column" in [box.label for box in app.selectbox]
    del source
    visit.upload = Upload(Corpus("plain", ["c d"]))
    app.run()
    gc.collect()
    assert kept() is None


def test_the_preview_tells_training_from_held_out_sentences():
    preview = opened("corpus", Visit(Settings("by-hand"))).dataframe[0].value
    assert preview["part"].tolist() == ["training"] * 8 + ["measuring"] * 4


def test_the_mix_lowers_the_tax_and_the_text_is_labelled():
    visit = Visit(Settings("by-hand"))
    alone = opened("tax", visit)
    visit.choices.store("train", "mix")
    mixed = opened("tax", visit)
    hindi = [
        app.dataframe[0].value.query("language_name == 'Hindi'")["tax"].iloc[0]
        for app in (alone, mixed)
    ]
    assert hindi[1] < hindi[0] / 2
    assert "model-translated" in said(mixed, "note")


def linked(screen, **query):
    choices = Choices.from_link({name.replace("_", "-"): text for name, text in query.items()})
    return opened(screen, Visit(Settings("by-hand"), choices=choices))


@pytest.mark.parametrize(
    ("lesson", "step", "finding"),
    [
        ("symbols", 1, "joins “A” and “B” into “AB”. The pair occurs 3 times."),
        ("symbols", 2, "joins “C” and “AB” into “CAB”."),
        ("renew", 1, "into “ew”. The pair occurs 4 times, and ties with 1 other"),
        ("renew", 2, "into “new”"),
        ("renew", 4, "into “␣re”"),
    ],
)
def test_the_presets_learn_what_the_textbooks_say(lesson, step, finding):
    app = linked("training", lesson=lesson, **{f"step_{lesson}": str(step)})
    assert finding in said(app, "finding")


@pytest.mark.parametrize("algorithm", list(ALGORITHMS)[2:])
@pytest.mark.parametrize(("text", "word"), [("a", ""), ("किताब 中文 ## a b a b", "##कि 中Q  a b")])
def test_every_training_can_be_stepped_through(algorithm, text, word):
    app = linked("training", algorithm=algorithm, lesson="typed", lesson_text=text, word_typed=word)
    assert said(app, "finding")
    assert not said(app, "error")


@pytest.mark.parametrize(
    ("screen", "query", "cause"),
    [
        (
            "softmax",
            {"batch_size": "17"},
            "batch-size was not used. “17” is not a whole number from 2 to 16",
        ),
        ("cost", {"price": "nan"}, "“nan” is not a number from 0"),
        ("tax", {"reference": "English · Latin"}, "is not one of amh_Ethi"),
        ("overview", {"sentence": "x" * 501}, "text of up to 500 characters"),
        ("playground", {"decode": "5 999999"}, "No token has id 999999"),
        ("playground", {"decode": "five"}, "“five” is not an id"),
    ],
)
def test_a_bad_value_is_named_and_the_screen_goes_on(screen, query, cause):
    app = linked(screen, **query)
    assert cause in said(app, "error")
    assert said(app, "finding")


def test_empty_text_and_a_search_that_finds_nothing():
    assert "Type some text" in said(linked("playground", text_english=""), "finding")
    assert "0 tokens found" in said(linked("vocabulary", search="(?"), "note")
    assert "No token with that text" in said(linked("vectors", find="(?"), "finding")


def test_spacy_s_words_are_one_more_row():
    pytest.importorskip("spacy")
    row = said(linked("playground", text_english="Don't go"), "row").partition("spaCy")[2]
    assert regex.findall("<bdi>(.*?)</bdi>", row) == ["Do", "n't", "go"]


def test_a_corpus_without_groups_can_be_priced_in_other_languages():
    costs = linked("cost", translations="hin_Deva").dataframe[0].value
    own = linked("cost").dataframe[0].value.set_index("tokenizer")["cost"]
    mixed = costs[costs["group"] == "(total)"].set_index("tokenizer")["cost"]
    assert mixed["Byte-level BPE"] > 2 * own["Byte-level BPE"]
    assert mixed.drop("Byte-level BPE").isna().all()
