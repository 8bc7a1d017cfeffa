"""Token tax: what the same sentences cost in each language."""

import pandas as pd

from tokenprism import findings
from tokenprism.catalogue import label_of
from tokenprism.charts import comparison, tax
from tokenprism.page import Page, TokenizerDownload, serve
from tokenprism.settings import BUNDLED
from tokenprism.tax_study import TaxStudy
from tokenprism.ui.chips import chip_row
from tokenprism.wording import shortened

TRAININGS = {"alone": "The corpus alone", "mix": "A mix with parallel text"}
SENTENCES_OFFERED = 200
TOKENIZERS_BESIDE = 7
COLUMNS = [
    *("tokenizer", "language_name", "script", "language", "pairs", "tokens", "reference_tokens"),
    *("tax", "tax_low", "tax_high", "chars_lost", "lossy"),
]


def draw(page: Page) -> None:
    study, parallel = page.study, page.study.bench.parallel
    trains = study.settings.algorithms
    lead = page.slot()
    with page.row():
        name = page.choose_tokenizer("tax-tokenizer")
        reference = page.choose_reference()
        mixed = bool(trains) and page.segments("Train on", "train", TRAININGS) == "mix"
    page.inputs("parallel")

    shown, other = TaxStudy.both_trainings(study, mixed)
    taxes = shown.table(reference)
    chosen = taxes[taxes["tokenizer"] == name]
    contrast = other.only(name).table(reference) if other and name in trains else None
    with lead:
        page.finding(findings.tax(chosen, reference, contrast, mixed))
        page.note(
            *[f"Corpus: {page.view.corpus.name}."] * bool(trains),
            f"Parallel text: {parallel.name}.",
            shown.describe(),
            *findings.lossy_note(shown.study.tokenizers()),
        )
        page.warnings(findings.alphabet_note(shown.study))
        page.warnings(findings.format_parity_note(shown.study))

    order = page.choose_languages(chosen, reference)
    charts(page, taxes[taxes["language"].isin(order)], name, order, contrast, mixed)
    chosen_first = taxes.sort_values("tokenizer", key=lambda names: names != name, kind="stable")
    is_bundled = study.settings.parallel == BUNDLED
    page.table(chosen_first, "token-tax" + "-model-translated" * is_bundled, COLUMNS)
    if name in trains:
        file_stem = f"{name}-{'parallel-mix' if mixed else 'corpus-alone'}"
        page.downloads([TokenizerDownload(label_of(name), file_stem, shown.study.trained(name))])

    page.heading("One sentence in each language")
    one_sentence(page, shown, name, list(dict.fromkeys([reference, *order])))
    page.note(*parallel.notes)

    page.method("""
- **Token tax**: the tokens of a language ÷ the tokens of the reference language, summed over the
  same sentences. It is not a ratio of fertilities, because words differ in size.
- The parallel text is cut in two. The tax is measured on one half. **The mix** adds the other
  half to the training text, repeated if need be until it is about a quarter of the characters.
  With production tokenizers alone, all of it is measured.
- No measured sentence is trained on here, in any language. What a production tokenizer was
  trained on is not known.
- The interval holds the middle 95% of 1,000 seeded resamples of the sentence pairs.
- Unknown text is cheap, so above 10% of characters lost the tax is withheld.
""")


def charts(
    page: Page,
    taxes: pd.DataFrame,
    name: str,
    order: list[str],
    contrast: pd.DataFrame | None,
    mixed: bool,
) -> None:
    labels = page.study.bench.parallel.labels
    is_narrow = len(page.study.names) <= TOKENIZERS_BESIDE
    left, right = page.columns(1, 1) if is_narrow else (page.slot(), page.slot())
    with left:
        page.chart(tax.ranked_bars, taxes[taxes["tokenizer"] == name], contrast, labels)
        otherwise = TRAININGS["alone" if mixed else "mix"].lower()
        diamond = f"A diamond is the tax when trained on {otherwise}."
        page.note("A line is a 95% interval.", *[diamond] * (contrast is not None))
    with right:
        named = taxes.assign(language_name=taxes["language"].map(labels))
        rows = [labels[language] for language in order]
        page.chart(comparison.grid, named, "language_name", rows, "tax", missing="withheld")
        page.note(
            "A grey cell is withheld: the language or the reference loses over 10% of its "
            "characters."
        )


def one_sentence(page: Page, study: TaxStudy, name: str, languages: list[str]) -> None:
    """The first language is the reference."""
    text, tokenizer = study.evaluated, study.study.tokenizer(name)
    base = text.languages.index(languages[0])
    rows = sorted(text.rows[:SENTENCES_OFFERED], key=lambda row: (not row[base], len(row[base])))
    labels = {str(n): f"{n}. {shortened(row[base] or max(row))}" for n, row in enumerate(rows, 1)}
    row = rows[int(page.choose("Sentence", "aligned", labels, width="stretch")) - 1]
    texts, labels = dict(zip(text.languages, row, strict=True)), page.study.bench.parallel.labels

    def chips() -> str:
        shown = (each for each in languages if texts[each])
        return "".join(chip_row(labels[each], name, texts[each], tokenizer) for each in shown)

    page.html(study.study.only(name).together(("sentence", row, *languages), chips))


if __name__ == "__main__":
    serve("tax", draw)
