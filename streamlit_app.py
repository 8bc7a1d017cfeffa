"""Overview: which tokenizer to take, every scorecard, and one sentence as each cuts it."""

from tokenprism import findings
from tokenprism.corpus.demos import DEMOS, EXAMPLE
from tokenprism.findings.recommendation import recommend
from tokenprism.page import Page, list_downloads, serve
from tokenprism.ui.chips import chip_rows

MAIN = [
    *("tokenizer", "vocab_size", "tokens", "fertility", "continued", "chars_per_token"),
    *("oov_rate", "chars_lost", "kept_whole", "lossy"),
]
BALANCE = ["tokenizer", "renyi", "vocabulary_use", "gini", "fertility_level"]


def draw(page: Page) -> None:
    study = page.study
    scores, lead = study.scorecard(), page.slot()
    allow_loss = page.toggle(
        "Also recommend tokenizers that can lose text",
        "allow-loss",
        "A model that only reads text may tolerate unknown characters or changed white space.",
    )
    advice = recommend(scores, study.tokenizers(), page.view.split.evidence_count, allow_loss)
    with lead:
        page.lead(advice.verdict, advice.reasons)
    page.bar_panels(scores, "fertility", "oov_rate", "kept_whole")
    page.table(scores, "scorecard", MAIN)
    page.note(
        "A line is a 95% interval.", *findings.unranked_note(scores), *findings.size_note(study)
    )

    page.heading("One sentence, under each tokenizer")
    demo = DEMOS.get(study.settings.corpus)
    example = demo.example if demo else EXAMPLE
    sentence = page.typed("Edit it, and press Enter", "sentence", example, 500)
    page.html(chip_rows(study, sentence))
    page.note(
        "␣ is a space, and ## continues a word. Struck-out text is unknown to the tokenizer.",
        "A character that takes several tokens stands over them.",
    )

    page.heading("How evenly each one works")
    page.table(scores, "balance", BALANCE)
    page.note(
        f"Gini is over the languages of {study.bench.parallel.name}, and is withheld if any of",
        "them loses over 10% of its characters.",
    )

    if study.settings.algorithms:
        page.downloads(list_downloads(study), "Download a tokenizer")

    page.method("""
The algorithms are trained here, on the same four fifths of the corpus. They and the production
tokenizers are measured on the rest. Special tokens are not counted.

- **Tokens per word** (fertility): all tokens ÷ all words. Words come from Unicode's word rules,
  so they are the same for every tokenizer.
- **OOV rate**: the share of words that touch an unknown token.
- **Numbers kept whole**: the share of runs of digits that are one known token.
- An unknown word costs only one token, which flatters the count. So a tokenizer that loses over
  10% of the characters is drawn faint and is not ranked.
- A **lossy** tokenizer does not decode to the text: it changes case or white space, for example.
- **Rényi efficiency** is 1 if all tokens are used equally often. **Gini** is 0 if all languages
  need the same number of tokens.
- The documents are drawn again 1,000 times, alike for every tokenizer. Two are **level** if 0
  lies in the middle 95% of the differences between their tokens per word.
- The **recommendation** is the fewest tokens among the tokenizers that are lossless on any text:
  not lossy, and with a token for every byte. If loss is allowed, it is among those that cover
  99.9% of the words, or as many as any does. A tie goes to the smaller loss, then the smaller
  vocabulary. With under 20 distinct held-out documents, token counts rank nothing.
""")


if __name__ == "__main__":
    serve("overview", draw)
