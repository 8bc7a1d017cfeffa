"""Fertility: how many tokens a word takes."""

from tokenprism import findings
from tokenprism.catalogue import label_of
from tokenprism.charts import comparison
from tokenprism.metrics import fertility
from tokenprism.page import Page, serve

MEASURES = ("fertility", "continued", "chars_per_token")
COLUMNS = [
    *("tokenizer", "tokens", "fertility", "fertility_low", "fertility_high", "fertility_level"),
    *("continued", "chars_per_token", "bytes_per_token", "chars_lost"),
]
WORDS_CHARTED = 15


def draw(page: Page) -> None:
    study = page.study
    scores = study.scores().merge(study.word_table(fertility.continued_words))
    page.lead(findings.fertility(scores, page.view.split.evidence_count))
    page.bar_panels(scores, *MEASURES)
    page.table(scores, "fertility", COLUMNS)
    page.note(*findings.unranked_note(scores))

    page.heading("Which words are split")
    left, right = page.columns(1, 1)
    with left:
        lengths = study.word_table(fertility.by_length)
        axis = f"Characters in the word ({fertility.LONGEST_SHOWN} is that or more)"
        page.chart(comparison.lines, lengths, "length", "tokens_per_word", axis)
        page.table(lengths, "fertility-by-length", folded="Table")
    with right:
        bands, order = study.by_word_frequency(), list(fertility.FREQUENCY_BANDS.values())
        axis = "Times the word is in the training text"
        page.chart(comparison.lines, bands, "frequency", "tokens_per_word", axis, order)
        page.table(bands, "fertility-by-frequency", folded="Table")

    page.heading("Sequence lengths, and training against held-out text")
    left, right = page.columns(1, 1)
    with left:
        ranges = study.table(fertility.sequence_lengths)
        page.chart(comparison.length_ranges, ranges)
        page.note("The box holds the middle half of the documents, and the line the middle 90%.")
        page.table(ranges, "sequence-lengths", folded="Table")
    with right:
        both = study.fertility_on(study.training, "fertility_training").assign(
            fertility=scores["fertility"]
        )
        cases = {"fertility_training": "Training text", "fertility": "Held-out text"}
        page.chart(comparison.paired_bars, both, cases, "Tokens per word")
        page.note("A wide gap means that the vocabulary has memorised its training text.")
        page.table(both, "training-and-held-out", folded="Table")

    page.heading("The worst-split words")
    name = page.choose_tokenizer("fertility-tokenizer")
    worst = study.worst_split(name)
    if worst.empty:
        page.note(f"{label_of(name)} splits no word here.")
    else:
        left, right = page.columns(2, 3)
        with left:
            page.chart(comparison.ranked_bars, worst.head(WORDS_CHARTED), "word", "tokens", name)
        with right:
            page.table(worst, "worst-split-words", ["word", "tokens", "count", "split"])

    page.method("""
- **Tokens per word** (fertility): the tokens of the whole text ÷ its words. Punctuation and
  spaces take tokens too, so it can be above 1 even where no word is split.
- **Continued words**: the share of running words that take two or more tokens when encoded
  alone, each with the space before it if the text has one there.
- The charts by length and frequency also encode each word alone, and weight it by its count.
- Word-level gives an unknown word one token, so read its figures beside the OOV rate.
- Words differ in size from language to language. To compare languages, use the token tax.
""")


if __name__ == "__main__":
    serve("fertility", draw)
