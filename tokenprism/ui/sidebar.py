"""The navigation and the training settings."""

from itertools import groupby

import streamlit as st

from tokenizers_impl import ALGORITHMS, DIGIT_RULES, PRETOKENIZERS
from tokenizers_impl.wordpiece import WORDPIECE_SCORES
from tokenprism.catalogue import DIGIT_RULE_LABELS, label_of
from tokenprism.screens import SCREENS
from tokenprism.settings import EXPONENTS, MIN_COUNTS, SAMPLES, TRANSITIONS, VOCAB_SIZES
from tokenprism.ui.address import build_query
from tokenprism.ui.markup import paragraph
from tokenprism.ui.pretrained_choice import pretrained_choice
from tokenprism.ui.session import visit
from tokenprism.ui.widgets import Binding, entry, many_of, one_of, setting

_PRETOKENIZER_LABELS = {
    "unicode": "Unicode (keeps marks with letters)",
    "gpt2": "GPT-2",
    "gpt4": "GPT-4",
    "whitespace": "White space only",
}
_SCORE_LABELS = {"likelihood": "Likelihood gain", "ratio": "Textbook ratio"}


def navigation() -> None:
    st.html(
        paragraph("Token Prism", "brand")
        + paragraph("Tokenizers, trained live and compared", "note")
    )
    query = build_query()
    for group, screens in groupby(SCREENS.values(), lambda screen: screen.group):
        with st.container(horizontal=True, gap=None, key=f"navigation-{group}"):
            st.html(paragraph(group, "group"))
            for screen in screens:
                st.page_link(screen.script, label=screen.title, query_params=query, width="stretch")


def training_settings() -> None:
    entry(
        st.number_input,
        "Vocabulary size",
        setting("vocab_size"),
        min_value=VOCAB_SIZES[0],
        max_value=VOCAB_SIZES[-1],
        step=1_000,
        help="The most tokens that each tokenizer may keep, the five special ones included.",
    )
    many_of(
        st.pills,
        "Tokenizers to train",
        Binding("algorithms", visit().settings.algorithms, _train),
        {name: label_of(name) for name in ALGORITHMS},
        selection_mode="multi",
    )
    pretrained_choice()
    more = st.expander("More settings", key="more-settings", on_change="rerun")
    if more.open:
        with more:
            _more_settings()


def _train(chosen: list[str]) -> None:
    visit().change(algorithms=tuple(name for name in ALGORITHMS if name in chosen))


def _more_settings() -> None:
    one_of(
        st.selectbox,
        "Pre-tokenizer",
        setting("pretokenizer"),
        {name: _PRETOKENIZER_LABELS[name] for name in PRETOKENIZERS},
        help="Cuts the text into pieces first. No token spans two pieces.",
    )
    one_of(
        st.selectbox,
        "Digit rule",
        setting("digits"),
        {None: "The pre-tokenizer's own"} | {rule: DIGIT_RULE_LABELS[rule] for rule in DIGIT_RULES},
    )
    entry(st.checkbox, "Compose characters (NFC)", setting("nfc"))
    entry(st.checkbox, "Lower-case", setting("lowercase"))
    entry(
        st.number_input,
        "Word: minimum count",
        setting("min_count"),
        min_value=MIN_COUNTS[0],
        max_value=MIN_COUNTS[-1],
        help="Rarer words stay out. Of the rest, the most frequent fill the vocabulary.",
    )
    one_of(
        st.selectbox,
        "WordPiece score",
        setting("wordpiece_score"),
        {name: _SCORE_LABELS[name] for name in WORDPIECE_SCORES},
        help="The textbook ratio favours rare pairs, and is here for teaching.",
    )
    one_of(
        st.select_slider,
        "SuperBPE transition",
        setting("transition"),
        {share: f"{share:.0%}" for share in TRANSITIONS},
        help="The share of the vocabulary from which merges may cross spaces.",
    )
    one_of(
        st.select_slider,
        "Language exponent",
        setting("language_exponent"),
        {exponent: str(exponent) for exponent in EXPONENTS},
        help="Below 1, smaller languages are repeated in training. At 0, all weigh alike.",
    )
    entry(
        st.slider,
        "Sample of the text",
        setting("sample"),
        min_value=SAMPLES[0],
        max_value=SAMPLES[-1],
        format="%d%%",
    )
