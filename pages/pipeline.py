"""Pipeline: one sentence, from its characters to the vectors that a model gets."""

from dataclasses import replace

import pandas as pd

from tokenprism.catalogue import label_of
from tokenprism.charts.vectors import embedding_rows
from tokenprism.corpus.corpus import Corpus
from tokenprism.findings import explaining
from tokenprism.metrics import scorecard
from tokenprism.metrics.batching import batch_cells, build_batch
from tokenprism.page import Page, serve
from tokenprism.ui import diagrams
from tokenprism.ui.chips import Chips, chip_row
from tokenprism.ui.markup import paragraph
from tokenprism.vocabulary_study import VocabularyStudy
from tokenprism.wording import counted, listed

MAX_CHARACTERS = 120
SENTENCES_OFFERED = 60
ROWS_CHARTED = 80


def draw(page: Page) -> None:
    study, lead = page.study, page.slot()
    offered = study.short_sentences(MAX_CHARACTERS, SENTENCES_OFFERED)
    with page.row():
        name = page.choose_tokenizer("pipeline-tokenizer")
        labels = {str(number): f"{number}. {text}" for number, text in enumerate(offered, 1)}
        number = int(page.choose("A held-out sentence", "held-out", labels, width="stretch"))
    sentence = page.typed("Or type your own, and press Enter", "own", "", MAX_CHARACTERS)
    sentence = sentence if sentence.strip() else offered[number - 1]

    tokenizer = study.tokenizer(name)
    normalised, pieces = tokenizer.normalize(sentence), tokenizer.pieces([sentence])[0]
    chips = Chips.of(sentence, tokenizer, VocabularyStudy(study).frequencies(name))
    ids = chips.encoding.ids
    with lead:
        page.lead(explaining.pipeline(name, sentence, len(pieces), len(ids)))

    page.heading("1. Characters and bytes")
    page.html(diagrams.characters(sentence))
    page.note("Each character is a number, its code point. UTF-8 stores it in one to four bytes.")

    page.heading("2. Normalisation")
    if normalised == sentence:
        page.text("Nothing changes here. Try capitals with “Lower-case” on, under “More settings”.")
    else:
        page.html(diagrams.characters(normalised, sentence))
        page.note(
            "New characters stand out.",
            *[f"It changes {listed(tokenizer.changes)}."] * bool(tokenizer.changes),
        )

    page.heading("3. Pieces")
    page.html(diagrams.plain_chips(pieces, name))
    page.note(f"Fixed rules cut it into {counted(len(pieces), 'piece')}. No token can span two.")

    page.heading("4. Subwords and their ids")
    page.html(replace(chips, show_ids=True).row(label_of(name), name))
    page.note(
        f"Each piece is spelt from a vocabulary of {tokenizer.vocab_size:,} tokens. An id is a "
        "token's place in it."
    )

    page.heading("5. Special tokens, padding and the mask")
    needed = len(ids) + tokenizer.template.added(1)
    length = needed + page.slider(
        "Positions of padding; below 0, it is truncated", "padding", -8, 8, 3, 340
    )
    length = max(length, tokenizer.template.added(1) + 1)
    batch = build_batch(tokenizer, [(sentence,)], length, pad_left=False, width=length)
    cells = batch_cells(batch, tokenizer)
    page.html(diagrams.model_input(cells, name))
    page.note(
        "All sequences of a batch have one length. The mask is 0 where attention must not go."
    )
    page.table(cells, "model-input", ["position", "token", "id", "mask", "kind"], folded="Table")

    page.heading("6. Embedding rows")
    vectors, shown = VocabularyStudy(study).vectors(name), cells.head(ROWS_CHARTED)
    page.chart(embedding_rows, list(shown["token"]), list(shown["id"]), vectors[shown["id"]])
    page.note(
        f"Each id picks one row of a table of {len(vectors):,} × {vectors.shape[1]} numbers, so "
        "equal ids get equal rows.",
        "A model would learn them; these come from the tokens' company in the training text, and "
        "are 0 for one that is not there.",
    )

    page.heading("If the vocabulary came from this sentence alone")
    if name in study.settings.algorithms:
        from_one_sentence(
            page, name, sentence, next((each for each in offered if each != sentence), sentence)
        )
    else:
        page.note(
            f"{label_of(name)} comes with its vocabulary. Choose a tokenizer that is trained here."
        )

    page.self_check(
        {
            "Why is the vocabulary built from the whole corpus?": "An id must mean the same token "
            "in every sentence, because it picks a row of one table. A vocabulary from one "
            "sentence fits that sentence and no other.",
            "Does a higher id mean anything?": "No. It is a row number. What a token means to a "
            "model is in its row.",
            "What does the mask do that the [PAD] id does not?": "[PAD] has a row like any token, "
            "and would draw attention. The mask gives its position a weight of exactly 0.",
        }
    )


def from_one_sentence(page: Page, name: str, sentence: str, another: str) -> None:
    whole = page.study.only(name)
    studies = {
        "The whole corpus": whole,
        "This sentence": replace(whole, training=Corpus("", [sentence])),
    }
    scores = pd.concat(
        each.table(scorecard.exclude_documents_with, sentence) for each in studies.values()
    )
    scores = scores.assign(vocabulary_from=list(studies))
    page.text(explaining.one_sentence(scores))
    for title, text in (
        ("The sentence, by a vocabulary from:", sentence),
        ("Another sentence, by the same two:", another),
    ):
        rows = (
            chip_row(source, name, text, each.tokenizer(name)) for source, each in studies.items()
        )
        page.html(paragraph(title, "label") + "".join(rows))
    columns = ["vocabulary_from", "vocab_size", "fertility", "oov_rate", "chars_lost"]
    page.table(scores, "vocabulary-from-one-sentence", columns)


if __name__ == "__main__":
    serve("pipeline", draw)
