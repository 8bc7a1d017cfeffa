"""Token vectors: the company that a token keeps, and the tokens that set a text apart."""

import pandas as pd

from tokenprism.charts import comparison
from tokenprism.charts.style import colour_of
from tokenprism.charts.vectors import token_map
from tokenprism.findings import explaining
from tokenprism.metrics import vectors
from tokenprism.page import Page, serve
from tokenprism.vocabulary_study import VocabularyStudy
from tokenprism.wording import shortened

CHARTED = 15
TOKENS_OFFERED = 500
GROUPS_OFFERED = 100


def draw(page: Page) -> None:
    tokens, lead = VocabularyStudy(page.study), page.slot()
    with page.row():
        name = page.choose_tokenizer("vectors-tokenizer")
        text = page.typed("Find a token", "find", "", 100, width=200)
        offered, default = tokens.with_vectors(name, text, TOKENS_OFFERED)
        token = int(page.choose("Token", "token", offered, default)) if offered else None
    if token is None:
        with lead:
            page.lead("No token with that text stands beside another in the training text.")
    else:
        near = tokens.neighbours(name, token)
        with lead:
            page.lead(explaining.neighbours(near))
        company_and_neighbours(page, name, token, near)

    page.heading("What sets a text apart")
    distinctive(page, name)

    page.method("""
- **Times together**: how often two tokens of one document stand within the window of each other,
  on either side, in up to two million characters of the training text. **PMI** is the log of how
  much more often that is than chance would have it.
- The **vectors** are those of the masked softmax: the positive PMI at a window of 3, reduced to
  32 dimensions by an SVD. The map puts the token and its neighbours on their two main axes, so
  it loses some of their distances; the table has the true similarities.
- **TF-IDF** is (1 + ln count) · IDF, where IDF is ln((1 + N) ÷ (1 + df)) + 1, and df of the N
  training documents hold the token. For a group, each group's training text is one document.
  Tokens that all of them hold are listed last.
""")
    page.self_check(
        {
            "Why is the co-occurrence matrix symmetric?": "The window reaches both ways. If b is "
            "within three places of a, then a is within three places of b.",
            "Do neighbours have to occur together?": "No. They are alike because they keep the "
            "same company, as two words do that could stand in each other's place.",
            "What is the IDF of a token that is in every document?": "ln 1 + 1 = 1, the lowest "
            "there is. The added 1 keeps it from being 0, which would wipe the token out.",
        }
    )


def company_and_neighbours(page: Page, name: str, token: int, near: pd.DataFrame) -> None:
    left, right = page.columns(1, 1)
    with left:
        page.heading("Its company")
        window = page.slider("Window, in tokens on each side", "window", 1, 10, vectors.WINDOW)
        company = VocabularyStudy(page.study).company(name, token, window)
        page.chart(comparison.ranked_bars, company.head(CHARTED), "token", "together", name)
        page.table(company, "co-occurrence", folded="Table")
    with right:
        page.heading("Its neighbours")
        page.chart(token_map, near, colour_of(name))
        page.table(near, "neighbours", ["token", "id", "similarity"], folded="Table")


def distinctive(page: Page, name: str) -> None:
    tokens, corpus = VocabularyStudy(page.study), page.view.corpus
    groups = tokens.distinctive_of_groups(name, GROUPS_OFFERED) if corpus.groups else {}
    with page.row():
        units = {"group": "Group", "document": "Document"}
        if len(groups) > 1 and page.segments("Of a", "unit", units) == "group":
            labels = {str(number): group for number, group in enumerate(groups, 1)}
            top, quoted = groups[labels[page.choose("Group", "group", labels)]], []
        else:
            document = corpus.documents[page.number("Document", "document", 1, len(corpus), 1) - 1]
            top, quoted = tokens.distinctive_of_document(name, document), [shortened(document)]
    page.note(*quoted)
    left, right = page.columns(1, 1)
    with left:
        page.chart(comparison.ranked_bars, top.head(CHARTED), "token", "tf_idf", name)
    with right:
        page.table(top, "distinctive-tokens")


if __name__ == "__main__":
    serve("vectors", draw)
