"""Vocabulary size: what each size gains on held-out text, what it costs, and which to take."""

from tokenprism import findings
from tokenprism.catalogue import label_of
from tokenprism.charts import parts
from tokenprism.charts.curves import curves, family
from tokenprism.columns import COLUMNS
from tokenprism.findings import deciding
from tokenprism.metrics import sizing
from tokenprism.metrics.intervals import MIN_DOCUMENTS_TO_RANK
from tokenprism.metrics.sizing import Transformer
from tokenprism.page import Page, serve
from tokenprism.size_study import FRACTIONS, LADDER, LARGEST, SizeStudy, sizes_up_to

SWEEP = [
    *("tokenizer", "size_asked", "vocab_size", "tokens", "fertility", "oov_rate", "chars_lost"),
    *("tokens_per_number", "kept_whole", "tax_mean", "gini"),
]
DIGIT_MEASURES = ("tokens_per_number", "kept_whole", "split_entropy", "thousands_cuts")
COSTS = ["vocab_size", "embedding_parameters", "sequence_tokens", *sizing.COMPUTE_PARTS, "compute"]


def draw(page: Page) -> None:
    study, lead = page.study, page.slot()
    with page.row():
        name = page.choose_tokenizer("size-tokenizer", among=study.settings.algorithms)
        largest = page.steps("Largest size", "largest", LADDER[4:], LARGEST)
    with page.row():
        model = Transformer(
            page.number("Model width", "width", 8, 65_536, Transformer.width, step=128),
            page.number("Layers", "layers", 1, 1_000, Transformer.layers),
            page.number("Words in a sequence", "words", 1, 10_000_000, Transformer.words, step=500),
        )
    sweep = SizeStudy(study, sizes_up_to(largest))
    scores = sizing.model_costs(sweep.scores(), model)
    own = scores[scores["tokenizer"] == name]
    is_trained = name in study.settings.algorithms
    document_count = page.view.split.evidence_count
    if is_trained and document_count < MIN_DOCUMENTS_TO_RANK:
        advice = None
        finding = f"No size is recommended. {findings.format_too_few_documents(document_count)}"
    else:
        advice = sizing.advise(own, sweep.gains(name)) if is_trained else None
        finding = deciding.size(name, advice, own)
    with lead:
        page.finding(finding)
        page.note(
            page.view.summary(),
            page.view.split.describe(),
            *findings.lossy_note({n: each.tokenizer for n, each in study.bench.pretrained.items()}),
        )
        page.warnings(deciding.size_warnings(advice, largest))
    size = advice and advice.size
    if size and size != study.settings.vocab_size:
        page.offer(f"Use {size:,} on every screen", vocab_size=size)

    against_size(page, sweep, size)

    page.heading("What a size costs the model")
    left, right = page.columns(1, 1)
    with left:
        page.chart(curves, scores, "embedding_parameters", "sequence_tokens", log="xy", dots=True)
    with right:
        points = own.drop_duplicates("vocab_size")
        labels = [f"{each:,}{' ★' * (each == size)}" for each in points["vocab_size"]]
        legend = {part: COLUMNS[part].label for part in sizing.COMPUTE_PARTS}
        page.chart(
            parts.stacked, points, labels, legend, "Billions of multiply-adds for a sequence"
        )
        page.note(
            f"For {label_of(name)}, by vocabulary size.",
            *["★ is the recommended one."] * bool(size),
        )
    page.table(scores, "model-costs", ["tokenizer", *COSTS], folded="Table")

    if is_trained:
        page.heading("Is the corpus large enough?")
        learning_curve(page, sweep, name)

    page.method("""
- Every point is the tokenizer that training to that size gives, measured on held-out text. A
  faint point loses over 10% of the characters. A production tokenizer is one point.
- With n tokens in the sequence, width d, L layers and V tokens in the vocabulary, the embedding
  table has V · d parameters. A forward pass takes 12 · L · d² · n multiply-adds in the layers,
  2 · L · d · n² in attention and V · d · n in the output layer.
- A size is **feasible** if its OOV rate is at most 1%, and the second half of the training text
  saved at most 1% of the held-out tokens, at that size and all smaller ones. A larger saving
  means that the vocabulary has not settled, and that more text would change it.
- **The rule**: the smallest feasible size whose compute is within 1% of the lowest feasible.
  It weighs compute only; it cannot tell how well a model would learn.
""")


def against_size(page: Page, sweep: SizeStudy, size: int | None) -> None:
    scores = sweep.scores()
    page.heading("Held-out text, against size")
    for area, column in zip(page.columns(1, 1), ("fertility", "oov_rate"), strict=True):
        with area:
            page.chart(
                curves,
                scores,
                "vocab_size",
                column,
                "xy" if column == "fertility" else "x",
                True,
                size,
            )
    left, right = page.columns(1, 1)
    with left:
        measure = page.choose(
            "Digits", "digit-measure", {each: COLUMNS[each].label for each in DIGIT_MEASURES}
        )
        page.chart(curves, scores, "vocab_size", measure, "x", True, size)
    with right:
        parallel, taxes = page.study.bench.parallel, sweep.taxes()
        reference = parallel.likely_reference()
        labels = {
            each: label
            for each, label in sorted(parallel.labels.items(), key=lambda item: item[1])
            if each != reference
        }
        language = page.choose("Token tax of", "language", labels, sweep.dearest_language())
        page.chart(
            curves, taxes[taxes["language"] == language], "vocab_size", "tax", "x", True, size
        )
        page.note(
            f"Against {parallel.labels[reference]}, on {parallel.name}. Withheld points are "
            "left out."
        )
    page.table(scores, "sweep", SWEEP)


def learning_curve(page: Page, sweep: SizeStudy, name: str) -> None:
    curve = sweep.learning_curve(name)
    shares = {fraction: f"{fraction:.1%} of the text".replace(".0%", "%") for fraction in FRACTIONS}
    named = curve.assign(trained_on=curve["fraction"].map(shares))
    left, right = page.columns(1, 1)
    with left:
        title = f"Tokens per word with {label_of(name)}"
        page.chart(
            family,
            named,
            "size_asked",
            "fertility",
            "trained_on",
            list(shares.values()),
            "x",
            title,
        )
    with right:
        gains = sweep.gains(name).reset_index(name="gain").assign(tokenizer=name)
        page.chart(curves, gains, "size_asked", "gain", "x", True)
    page.note(
        f"Where the second half saves over {sizing.MAX_GAIN_FROM_MORE_TEXT:.0%}, the corpus is "
        "too small for that size and all larger ones."
    )
    page.table(curve, "learning-curve", folded="Table")


if __name__ == "__main__":
    serve("size", draw)
