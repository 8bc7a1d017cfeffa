"""Cost: a month of this text under each tokenizer, and how much fits in a context window."""

from collections import Counter

import pandas as pd

from tokenprism.charts import comparison
from tokenprism.charts.specs import digest_of
from tokenprism.findings import deciding
from tokenprism.metrics import cost
from tokenprism.page import Page, serve
from tokenprism.study import stacked
from tokenprism.tax_study import TaxStudy
from tokenprism.ui.markup import paragraph
from tokenprism.wording import listed, shortened

GROUPS_EDITED = 12
GROUPS_CHARTED = 25
TYPED_NUMBER = "%.12g"
"""Without a precision, a step up from 7.31 shows as 8.309999999999999."""


def draw(page: Page) -> None:
    lead = page.slot()
    with page.row():
        volume = page.number("Documents a month", "volume", 1, 10**12, 1_000_000, step=100_000)
        price = page.number(
            "Price of a million tokens",
            "price",
            0.0,
            1e9,
            1.0,
            step=0.1,
            format=TYPED_NUMBER,
            hint="In any currency. The 1 is only a placeholder: type what you pay.",
        )
        window = page.number("Context window, in tokens", "context", 1, 10**9, 512, step=512)
    if page.view.corpus.groups:
        groups, shares, notes = mix_of_groups(page, window)
    else:
        groups, shares, notes = mix_of_languages(page, window)
    is_translated = not page.view.corpus.groups
    mix = page.study.workspace.remember(
        ("mix", digest_of((groups, shares, is_translated))),
        lambda: cost.mixed(groups, shares, is_translated),
    )
    costs = cost.priced(mix, volume, price, window)
    totals = costs[costs["group"] == cost.TOTAL]
    with lead:
        page.lead(deciding.cost(totals, volume, price, page.view.split.evidence_count))
    page.warnings(deciding.format_rescaling_note(shares))
    page.note(*notes)

    page.bar_panels(totals, "cost", "overflow", "window_words")
    dash = (
        "A dash is withheld: the tokenizer loses over 10% of the characters in a group of the mix."
    )
    page.note(*[dash] * bool(totals["cost"].isna().any()))
    by_group = costs[costs["group"] != cost.TOTAL]
    is_mixed = len(by_group) > len(totals)
    page.table(costs if is_mixed else totals, "cost")

    if is_mixed:
        page.heading("By group")
        order = list(by_group.groupby("group")["share"].max().nlargest(GROUPS_CHARTED).index)
        charted = by_group[by_group["group"].isin(order)]
        for column in ("cost", "overflow", "window_words"):
            page.chart(
                comparison.grid,
                charted[["tokenizer", "group", column, "chars_lost"]],
                "group",
                order,
                column,
                missing="withheld",
            )

    page.method("""
- **Cost** is documents a month × a group's share × its mean tokens per held-out document × the
  price. The groups need not be translations of each other: a group with longer documents costs
  more. Special tokens, prompts and replies are not counted.
- The **mix** starts as the groups' shares of the corpus. Shares are scaled to add up to 100%.
- A document **overflows** if it has more tokens than the window. **Words that fit** are the
  window ÷ tokens per word.
- Without a group column, other languages are estimated as translations: each document's tokens
  times the token tax. Words that fit are then words of the original.
- Unknown text is cheap, so above 10% of characters lost the figures are withheld.
""")


def mix_of_groups(page: Page, window: int) -> tuple[pd.DataFrame, dict[str, float], list[str]]:
    corpus, groups = page.view.corpus, page.study.table(cost.by_group, window)
    counts = page.study.workspace.remember(
        ("groups", corpus.digest), lambda: Counter(sorted(corpus.groups or ()))
    )
    measured = set(groups["group"])
    shares = {
        group: 100 * count / len(corpus)
        for group, count in counts.most_common()
        if group in measured
    }
    # A link's `share-N` is the Nth largest group, whichever groups have held-out text.
    edited = {
        group: (str(rank), shares[group])
        for rank, (group, _) in enumerate(counts.most_common(GROUPS_EDITED), 1)
        if group in measured
    }
    shares |= ask_shares(page, edited)
    notes = [f"The other {len(shares) - len(edited):,} groups keep their shares."] * (
        len(shares) > len(edited)
    )
    if unmeasured := counts.keys() - measured:
        notes.append(f"Left out, having no held-out text: {listed(sorted(unmeasured))}.")
    return groups, shares, notes


def mix_of_languages(page: Page, window: int) -> tuple[pd.DataFrame, dict[str, float], list[str]]:
    study, parallel = page.study, page.study.bench.parallel
    with page.row():
        own = page.choose_reference("The corpus is in")
        others = {each: label for each, label in parallel.labels.items() if each != own}
        added = page.choose_many("It also comes in", "translations", others)
    if not added:
        return study.table(cost.by_group, window), {cost.EVERYTHING: 100.0}, []
    labels = parallel.labels
    shares = ask_shares(
        page, {labels[each]: (each, 100 / (len(added) + 1)) for each in (own, *added)}
    )
    taxes = TaxStudy.as_trained(study).table(own)
    taxes = taxes.assign(language=taxes["language"].map(labels))

    def translated(name: str) -> pd.DataFrame:
        return cost.by_translation(
            study.evaluation(name), taxes[taxes["tokenizer"] == name], window
        )

    groups = stacked({name: translated(name) for name in study.names})
    return groups, shares, [f"Other languages are estimated by their token tax on {parallel.name}."]


def ask_shares(page: Page, groups: dict[str, tuple[str, float]]) -> dict[str, float]:
    """`groups` gives each one's id for links, and its share in per cent."""
    shares = {}
    page.html(paragraph("The mix, in per cent of the documents", "label"))
    with page.row():
        for group, (key, share) in groups.items():
            shown = round(share, 2)
            typed = page.number(
                "Share",
                f"share-{key}",
                0.0,
                100.0,
                shown,
                format=TYPED_NUMBER,
                width=150,
                caption=shortened(group, 22),
            )
            shares[group] = share if typed == shown else typed
    return shares


if __name__ == "__main__":
    serve("cost", draw)
