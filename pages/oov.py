"""OOV rate: the words that each tokenizer cannot spell."""

from dataclasses import replace

from tokenprism import findings
from tokenprism.catalogue import label_of
from tokenprism.charts import comparison
from tokenprism.corpus.demos import DEMOS, demo_corpus
from tokenprism.metrics import oov, scorecard
from tokenprism.metrics.profile import WORDLIKE
from tokenprism.page import Page, serve
from tokenprism.settings import UPLOAD

MEASURES = ("oov_rate", "oov_rate_distinct", "chars_lost")
INTERVAL = ("oov_rate_low", "oov_rate_high", "oov_rate_level")
WORDS_CHARTED = 15
GROUPS_CHARTED = 25


def draw(page: Page) -> None:
    study = page.study
    scores = study.scores()
    page.lead(findings.oov(scores))
    page.bar_panels(scores, *MEASURES)
    page.table(scores, "oov", ["tokenizer", "words", *MEASURES[1:], "oov_rate", *INTERVAL])

    page.heading("The most frequent unknown words")
    name = page.choose_tokenizer("oov-tokenizer", preferred="word")
    unknown = study.only(name).table(oov.unknown_words)
    if unknown.empty:
        page.note(f"{label_of(name)} has no unknown words here.")
    else:
        left, right = page.columns(1, 1)
        with left:
            page.chart(comparison.ranked_bars, unknown.head(WORDS_CHARTED), "word", "count", name)
        with right:
            page.table(unknown, "unknown-words", ["word", "count"])

    page.heading("By group")
    by_group(page)
    page.heading("On a second corpus")
    on_second_corpus(page)

    page.method("""
- **OOV rate** (out of vocabulary): the share of running words that touch an unknown token, in
  context. Coverage is one minus this.
- **By distinct word**: each different word counts once, and is unknown if any occurrence is.
  Most different words are rare, so this figure is higher.
- **Characters lost**: the share of characters, white space aside, that unknown tokens swallow.
- A production tokenizer tells no positions, so each word is encoded alone. It is unknown if it
  gets an unknown token or comes back shorter, as Hindi does without its vowel signs.
- A word is a segment by Unicode's word rules that holds a letter or a digit.
- The second corpus is measured with the same tokenizers. Documents that they were trained on,
  and near-duplicates of those, are left out and counted.
""")


def by_group(page: Page) -> None:
    if page.view.corpus.groups is None:
        page.note(
            "This corpus has no groups. Upload a table with a group column, or several files."
        )
        return
    groups = page.study.table(scorecard.by_group)
    order = list(groups.groupby("group")["oov_rate"].max().nlargest(GROUPS_CHARTED).index)
    page.chart(comparison.grid, groups[groups["group"].isin(order)], "group", order, "oov_rate")
    if (total := groups["group"].nunique()) > len(order):
        page.note(f"The {len(order)} highest of {total:,} groups. The table has them all.")
    columns = ["tokenizer", "group", "documents", "words", "oov_rate", "chars_lost", "fertility"]
    page.table(groups, "oov-by-group", columns, folded="Table")


def on_second_corpus(page: Page) -> None:
    own = page.view.second
    labels = {key: demo.label for key, demo in DEMOS.items() if key != page.study.settings.corpus}
    if own:
        labels[UPLOAD] = f"Yours: {own.name}"
    left, right = page.columns(1, 1)
    with left:
        chosen = page.choose("Measure on", "second", labels, "python", "stretch")
    with right:
        page.inputs("second")
    second = own if own and chosen == UPLOAD else demo_corpus(chosen)
    split = page.view.split_second_corpus(second)
    if not any(map(WORDLIKE.search, split.held_out.documents)):
        page.warnings(
            [f"All the text of {second.name} was trained on, so none is left to measure."]
        )
        return
    if split.overlap_count:
        page.warnings([split.describe_overlap()])
    scores = replace(page.study, evaluated=split.held_out).table(scorecard.overall)
    page.text(findings.oov(scores))
    page.note(*second.notes)
    page.bar_panels(scores, *MEASURES)
    columns = ["tokenizer", "words", *MEASURES, "fertility"]
    page.table(scores, "oov-second-corpus", columns, folded="Table")


if __name__ == "__main__":
    serve("oov", draw)
