"""Vocabulary: what each tokenizer has learnt, and how much of it earns its place."""

from tokenprism.catalogue import label_of
from tokenprism.charts import comparison
from tokenprism.charts.curves import curves
from tokenprism.findings import explaining
from tokenprism.metrics.vocabulary import ORDERS
from tokenprism.page import Page, serve
from tokenprism.vocabulary_study import VocabularyStudy
from tokenprism.wording import counted

ROWS_SHOWN = 300
SCRIPTS_CHARTED = 12
COLUMNS = ["token", "training_count", "held_out_count", "example", "id", "script", "length"]


def draw(page: Page) -> None:
    vocabularies, lead = VocabularyStudy(page.study), page.slot()
    with page.row():
        name = page.choose_tokenizer("vocabulary-tokenizer")
        text = page.typed("Search", "search", "", 100, width=200)
        order = page.choose(
            "Order", "order", {key: each[0] for key, each in ORDERS.items()}, width=180
        )
        unused_only = page.toggle("Unused on held-out text", "unused")
    with lead:
        page.lead(explaining.vocabulary(name, vocabularies.tokens(name)))
    rows, matches = vocabularies.found(name, text, order, unused_only, ROWS_SHOWN)
    page.table(rows, "tokens", COLUMNS)
    page.note(
        f"{counted(matches, 'token')} found.",
        *[f"These are the first {ROWS_SHOWN}."] * (matches > ROWS_SHOWN),
    )

    page.heading("A few tokens do most of the work")
    left, right = page.columns(1, 1)
    with left:
        ranks = vocabularies.rank_frequency()
        page.chart(
            curves, ranks, "rank", "count", log="xy", title="Occurrences in the training text"
        )
        page.table(ranks, "rank-frequency", folded="Table")
    with right:
        coverage = vocabularies.coverage()
        page.chart(curves, coverage, "kept", "coverage", log="x")
        page.table(coverage, "coverage", folded="Table")

    page.heading("Scripts, and tokens that go unused")
    left, right = page.columns(3, 2)
    with left:
        scripts = vocabularies.scripts()
        order_of_scripts = list(
            scripts.groupby("script")["vocabulary_share"].sum().nlargest(SCRIPTS_CHARTED).index
        )
        charted = scripts[scripts["script"].isin(order_of_scripts)]
        page.chart(comparison.grid, charted, "script", order_of_scripts, "vocabulary_share")
        page.table(scripts, "scripts", folded="Table")
    with right:
        unused = vocabularies.unused()
        page.chart(comparison.bars, unused, "unused_share")
        page.table(unused, "unused-tokens", folded="Table")

    page.heading("Overlap")
    overlap = vocabularies.overlap()
    labels = list(map(label_of, page.study.names))
    overlap = overlap.assign(tokens_of=overlap["tokens_of"].map(label_of))
    page.chart(comparison.grid, overlap, "tokens_of", labels, "shared_share")
    page.table(overlap, "overlap", folded="Table")

    page.method("""
- An **example** is the token's first place in the training text, between ⟦ and ⟧.
- **Coverage**: the share of held-out running words, each encoded alone, whose tokens are all known
  and among the most frequent so many. The words are not cut again with fewer tokens; for that,
  see Vocabulary size.
- A token's **script** is that of its first letter. With no letter, it is under Symbols, or under
  Bytes if it holds only a part of a character.
- **Overlap** compares the tokens' text, without spaces, ## and special tokens.
""")
    page.self_check(
        {
            "What does coverage measure?": "The share of running words in unseen text that the "
            "vocabulary can spell: 1 − the OOV rate. It does not say in how many tokens. A "
            "vocabulary of single letters has full coverage and very long sequences.",
            "Why does BPE keep tokens that its own training text never uses?": "They were steps "
            "towards longer tokens. Encoding passes through them, and new words may end there.",
            "Why is an unused token a cost?": "It takes a row of the embedding table, and a model "
            "that hardly sees it cannot learn that row.",
        }
    )


if __name__ == "__main__":
    serve("vocabulary", draw)
