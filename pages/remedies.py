"""Remedies: fewer tokens for everyone, and a fairer share for expensive languages."""

import pandas as pd

from tokenprism import findings
from tokenprism.catalogue import label_of
from tokenprism.charts import parts
from tokenprism.findings import deciding
from tokenprism.metrics import causes
from tokenprism.page import LANGUAGES_CHARTED, Page, TokenizerDownload, list_downloads, serve
from tokenprism.remedy_study import BASELINE, TRAININGS, RemedyStudy
from tokenprism.settings import EXPONENTS
from tokenprism.tax_study import TaxStudy
from tokenprism.ui.chips import chip_rows

SAVINGS = ["tokenizer", "vocab_size", "tokens", "saving", "fertility", "chars_per_token", "renyi"]
PRICES = ["training", "gini", "tax_max", "sentence_tokens", "corpus_fertility"]
CAUSES = ["language_name", "script", "tax", *causes.CAUSES, "bytes_per_character", "script_tokens"]
FILE_STEMS = {
    "alone": "byte-bpe-corpus-alone",
    "added": "byte-bpe-parallel-added",
    "reweighted": "byte-bpe-parallel-reweighted",
    "parity": "parity-bpe-parallel-added",
}


def draw(page: Page) -> None:
    remedies, lead = RemedyStudy(page.study), page.slot()
    savings = remedies.savings()
    page.heading("Let tokens span words")
    page.bar_panels(savings, "fertility", "saving")
    sentence = page.study.short_sentences(120, 60)[0]
    page.html(chip_rows(remedies.superwords, sentence))
    page.table(savings, "superwords", SAVINGS)
    page.downloads(list_downloads(remedies.superwords))

    page.heading("Share the vocabulary among languages")
    with page.row():
        reference = page.choose_reference()
        exponent = page.steps("Exponent for re-weighting", "exponent", EXPONENTS[:-1], 0.3)
    page.inputs("parallel")
    prices = remedies.prices(exponent, reference)
    studies = {key: training.study for key, training in remedies.trainings(exponent).items()}
    with lead:
        page.finding(deciding.remedies(savings, prices, page.view.split.evidence_count))
        page.note(
            page.view.summary(),
            page.view.split.describe(),
            f"Each is {label_of(BASELINE)} at {page.study.settings.vocab_size:,} tokens, before "
            "and after.",
        )
        page.warnings(findings.format_parity_note(studies["parity"]))
    among_languages(page, remedies.taxes(exponent, reference), reference)
    page.bar_panels(prices, "gini", "corpus_fertility", rows="training")
    page.table(prices, "remedies", PRICES)
    page.downloads(
        [
            TokenizerDownload(TRAININGS[key], FILE_STEMS[key], study.trained(study.names[0]))
            for key, study in studies.items()
        ]
    )

    page.heading("Why a language is expensive")
    why(page, reference)

    page.method("""
- **SuperBPE** is byte-level BPE up to a transition, and then merges across spaces, up to four
  words a token. **BoundlessBPE** merges whole neighbouring words in the same pass as bytes.
- **Added**: one half of the parallel text joins the training text, once. The tax is measured on
  the other half, and tokens per word on the corpus's held-out text.
- **Re-weighted**: each language's share of the training text becomes its size to the exponent.
- **Parity-aware**: each merge is the best pair of the language that now needs the most tokens on
  the training half. For both, a document belongs to the language that it is most like.
- **Gini** is 0 if all languages need the same number of tokens. A tax also falls when the
  reference gets dearer, so read it beside the tokens per sentence.
- **Why**: a token begins where the pre-tokenizer cut, or inside a character, or else between two
  characters that the vocabulary could not join. The three add up to the tax, on up to 500
  sentences.
""")


def among_languages(page: Page, taxes: pd.DataFrame, reference: str) -> None:
    parallel = page.study.bench.parallel
    order = page.choose_languages(taxes[taxes["training"] == taxes["training"].iloc[0]], reference)
    charted = taxes[taxes["language"].isin(order)]
    charted = charted.assign(language_name=charted["language"].map(parallel.labels))
    rows = [parallel.labels[each] for each in order]
    page.chart(
        parts.dots, charted, "language_name", rows, "tax", "training", "Token tax, on a log scale"
    )
    page.note(f"Parallel text: {parallel.name}.", *parallel.notes)
    page.table(
        taxes,
        "tax-before-and-after",
        ["training", "language_name", "tax", "tax_low", "tax_high", "tokens"],
        folded="Table",
    )


def why(page: Page, reference: str) -> None:
    labels = page.study.bench.parallel.labels
    with page.row():
        name = page.choose_tokenizer("why-tokenizer")
        table = TaxStudy.both_trainings(page.study.only(name), mixed=False)[0].causes(
            name, reference
        )
        ranked = {each: labels[each] for each in table["language"] if each != reference}
        language = page.choose("Language", "why-language", ranked)
    page.text(deciding.cause(name, table.set_index("language"), language, reference))
    measured = table.dropna(subset="tax")
    charted = measured[
        measured["language"].isin([*measured["language"][:LANGUAGES_CHARTED], language, reference])
    ]
    rows = [labels[each] for each in charted["language"]]
    page.chart(parts.stacked, charted, rows, causes.CAUSES, "Token tax, by where the tokens begin")
    page.table(table, "causes", CAUSES, folded="Table")


if __name__ == "__main__":
    serve("remedies", draw)
