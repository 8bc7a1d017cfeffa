"""Corpus: what was read, and how."""

from tokenprism.corpus.preview import preview
from tokenprism.page import Page, serve
from tokenprism.ui.markup import paragraph


def draw(page: Page) -> None:
    corpus, split = page.view.corpus, page.view.split
    page.finding(page.view.summary())
    page.note(split.describe())
    notes = "".join(paragraph(note, "note") for note in corpus.notes)
    page.html(f'<div class="tp-notes">{notes}</div>')
    page.inputs("corpus")

    page.heading("Preview")
    key = "preview", corpus.digest, split.held_out.digest
    page.table(page.study.workspace.remember(key, lambda: preview(corpus, split)), "preview")

    page.method("""
- A **document** is a row of a table, or a line, paragraph or file of plain text. Blank ones are
  left out and counted.
- A **word** is a segment by Unicode's word rules (ICU) that holds a letter or a digit. That also
  finds words in Chinese, Japanese and Thai, which put no spaces between them.
- A document is **held out** if a seeded hash of its letters and digits falls in one fifth of the
  range. Case, white space, punctuation and a short prefix such as “Re:” are ignored, so copies stay
  together. Under 20 different documents, sentences are held out in the same way.
""")


if __name__ == "__main__":
    serve("corpus", draw)
