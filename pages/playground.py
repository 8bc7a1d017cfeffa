"""Playground: any text, under all the chosen tokenizers at once."""

from dataclasses import replace

from tokenizers_impl import InputError
from tokenprism import rule_based
from tokenprism.catalogue import label_of
from tokenprism.corpus.lessons import SAMPLES
from tokenprism.findings import explaining
from tokenprism.metrics import typed_text
from tokenprism.metrics.agreement import stretches
from tokenprism.page import Page, serve
from tokenprism.ui.chips import Chips, disputes_row
from tokenprism.ui.markup import verbatim
from tokenprism.vocabulary_study import VocabularyStudy

MAX_CHARACTERS = 10_000


def draw(page: Page) -> None:
    study, lead = page.study, page.slot()
    with page.row():
        sample = page.choose(
            "Start from", "example", {key: each[0] for key, each in SAMPLES.items()}
        )
        language = (
            page.choose("Rules of spaCy", "spacy", rule_based.LANGUAGES, width=180)
            if rule_based.is_installed()
            else None
        )
        show_ids = page.toggle("Show ids", "ids")
    text = page.typed(
        "Type or paste text, and press Ctrl+Enter",
        f"text-{sample}",
        SAMPLES[sample][1],
        MAX_CHARACTERS,
        lines=True,
    )

    tokenizers, counts = study.tokenizers(), VocabularyStudy(study).frequencies
    rows = {name: Chips.of(text, each, counts(name)) for name, each in tokenizers.items()}
    # Cutting everywhere, Character-level would disagree everywhere.
    compared = [each.encoding.spans for name, each in rows.items() if name != "char"]
    found = stretches(text, compared) if len(compared) > 1 else []
    encodings = {name: each.encoding for name, each in rows.items()}
    summary = typed_text.summary(text, tokenizers, encodings)
    with lead:
        page.lead(explaining.playground(summary, found))

    html = [disputes_row(text, found)] * bool(found)
    for name, chips in rows.items():
        marked = replace(chips, stretches=found * (name != "char"), show_ids=show_ids)
        html.append(marked.row(label_of(name), name, "lossy" * bool(tokenizers[name].changes)))
    if language:
        html.append(
            Chips.of_spans(text, rule_based.word_finder(language)(text)).row(
                "spaCy", "", "by rules"
            )
        )
    page.html("".join(html))
    page.note(
        "Hover over a token for its id, its bytes and its count in the training text.",
        "␣ is a space, ↵ a line break and ⇥ a tab. A character that takes several tokens stands "
        "over them.",
        *["Underlined text is cut differently by at least two tokenizers, Character-level aside."]
        * bool(found),
        *["Install the spacy extra to see rule-based words too."] * (not rule_based.is_installed()),
    )
    page.table(summary, "playground")
    page.table(
        typed_text.tokens(tokenizers, encodings, counts), "playground-tokens", folded="Every token"
    )

    page.heading("From ids back to text")
    with page.row():
        name = page.choose_tokenizer("decoder")
        typed = page.typed("Ids (empty for those of the text above)", "decode", "", MAX_CHARACTERS)
    try:
        ids = typed_text.parse_ids(typed) if typed.strip() else encodings[name].ids
        page.html(verbatim(" ".join(map(str, ids))) + verbatim(tokenizers[name].decode(ids)))
    except InputError as error:
        page.error(str(error))

    page.self_check(
        {
            "Why do the ids not always decode to the text?": "An unknown token keeps nothing of "
            "what it stood for, Word-level and WordPiece drop the white space, and a lossy "
            "tokenizer changes the text first. Byte-level BPE keeps it all.",
            "Why can one emoji take four tokens?": "It is four bytes in UTF-8. A byte-level "
            "tokenizer that never saw it has learnt no merge for them, so each is a token.",
            "Is the tokenizer with the fewest tokens the best one?": "Only if nothing is unknown: "
            "a whole word that it cannot spell costs just one token, and tells a model nothing.",
        }
    )


if __name__ == "__main__":
    serve("playground", draw)
