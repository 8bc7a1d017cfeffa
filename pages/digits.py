"""Digits: how numbers are cut."""

from tokenizers_impl import DIGIT_RULES, InputError
from tokenprism import findings
from tokenprism.catalogue import DIGIT_RULE_LABELS, label_of
from tokenprism.charts import comparison
from tokenprism.charts.digits import number_map
from tokenprism.metrics import digits, place_value
from tokenprism.metrics.place_value import Term, align
from tokenprism.page import Page, serve
from tokenprism.ui.diagrams import sum_card
from tokenprism.ui.markup import cards

MEASURES = ("tokens_per_number", "kept_whole", "split_entropy", "thousands_cuts")
LONGEST_CHARTED = 20


def draw(page: Page) -> None:
    study = page.study
    measures = study.number_table(digits.overall)
    page.lead(findings.digits(measures))
    if measures["numbers"].any():
        page.bar_panels(measures, *MEASURES)
        page.table(measures, "digits")
        page.heading("By the number's length")
        by_length(page)

    page.heading("A number or a sum, by place value")
    line = page.typed(
        "Type one, and press Enter", "sum", "1234567 + 19850", place_value.MAX_LENGTH, width=420
    )
    try:
        terms = place_value.parse_sum(line)
    except InputError as error:
        terms = []
        page.error(str(error))
    else:
        tokenizers = study.tokenizers().items()
        page.html(cards(sum_card(label_of(n), n, terms, align(terms, t)) for n, t in tokenizers))
    page.note("A line starts each token. Where the lines do not meet, place values are mixed.")

    page.heading("How 0 to 9,999 split")
    name = page.choose_tokenizer("digits-tokenizer")
    numbers = study.only(name).number_map()
    page.chart(number_map, numbers)
    page.table(numbers, "number-map", folded="Table")

    if name in study.settings.algorithms:
        page.heading(f"{label_of(name)} under each digit rule")
        by_rule(page, name, terms)

    page.method("""
A number is a run of decimal digits in any script, taken in its context, so 1,250 is two numbers.

- **Tokens per number**: the tokens that touch its digits.
- **Kept whole**: the share that are one token. An unknown token does not count as whole.
- **Split entropy**: how much the split varies among numbers of the same length. At 0 bits they
  all split alike. The overall figure is the mean over lengths, weighted by their numbers.
- **Cuts at thousands**: the share of cuts with a multiple of three digits after them.
- The map encodes each number after a space. The digit rules each get a training of their own.
""")


def by_length(page: Page) -> None:
    lengths = page.study.number_table(digits.by_length)
    charted = lengths[lengths["length"] <= LONGEST_CHARTED]
    for area, column in zip(
        page.columns(1, 1), ("tokens_per_number", "split_entropy"), strict=True
    ):
        with area:
            page.chart(comparison.lines, charted, "length", column, "Digits in the number")
    if len(charted) < len(lengths):
        page.note(f"Numbers of over {LONGEST_CHARTED} digits are in the table only.")
    page.table(lengths, "digits-by-length", folded="Table")


def by_rule(page: Page, name: str, terms: list[Term]) -> None:
    rules = page.study.digit_rules(name).assign(digit_rule=list(DIGIT_RULE_LABELS.values()))
    if terms:
        trained = {
            DIGIT_RULE_LABELS[r]: page.study.only(name, digits=r).tokenizer(name)
            for r in DIGIT_RULES
        }
        page.html(
            cards(sum_card(rule, name, terms, align(terms, t)) for rule, t in trained.items())
        )
    if rules["numbers"].any():
        page.bar_panels(rules, *MEASURES[:2], rows="digit_rule")
        page.bar_panels(rules, *MEASURES[2:], rows="digit_rule")
    page.table(rules, "digit-rules")


if __name__ == "__main__":
    serve("digits", draw)
