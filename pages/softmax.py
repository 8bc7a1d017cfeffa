"""Masked softmax: a padded batch, and the attention that leaks to its padding."""

from tokenprism import findings
from tokenprism.charts import comparison
from tokenprism.charts.attention import heatmap
from tokenprism.metrics.attention import Attention, leakiest
from tokenprism.metrics.batching import BatchOptions, batch_cells, draw_batch
from tokenprism.page import Page, serve
from tokenprism.ui.diagrams import matrix
from tokenprism.ui.markup import paragraph
from tokenprism.vocabulary_study import VocabularyStudy

WASTE = {"waste_shuffled": "Shuffled", "waste_by_length": "Batched by length"}


def draw(page: Page) -> None:
    study, lead = page.study, page.slot()
    with page.row():
        name = page.choose_tokenizer("softmax-tokenizer", preferred="wordpiece")
        unit = page.segments("Sequences", "sequences", {"single": "Sentences", "pairs": "Pairs"})
        side = page.segments("Pad on the", "pad", {"right": "Right", "left": "Left"})
        causal = page.toggle("Causal mask", "causal", "Hides later positions.")
    with page.row():
        size = page.slider("Batch size", "batch-size", 2, 16, BatchOptions.size)
        max_length = page.slider("Truncate at", "max-length", 8, 64, BatchOptions.max_length)
        number = page.number("Batch number", "draw", 1, 9_999, BatchOptions.draw, width=150)

    tokenizer = study.tokenizer(name)
    options = BatchOptions(size, max_length, unit == "pairs", side == "left", number)
    batch = study.only(name).together(
        options, lambda: draw_batch(tokenizer, study.sentences().documents, options)
    )
    attention = Attention.of(batch, VocabularyStudy(study).vectors(name), causal)
    leaks = attention.leaks()
    with lead:
        page.lead(findings.attention(leaks))

    labels = {str(number): f"{number}. {text}" for number, text in enumerate(leaks["text"], 1)}
    row = page.choose("Sequence shown", "sequence", labels, str(leakiest(leaks)), "stretch")
    weights = attention.cells(int(row) - 1, tokenizer.vocabulary)
    for area, column in zip(page.columns(1, 1), ("weight_unmasked", "weight_masked"), strict=True):
        with area:
            page.chart(heatmap, weights, column)
    page.note("Each row shares out one token's attention. A blank cell is exactly zero.")
    page.table(leaks, "padding-leak")
    page.table(weights, "attention-weights", folded="Table of scores and weights")

    page.heading("The batch")
    cells = batch_cells(batch, tokenizer)
    page.html(paragraph("Input ids", "label") + matrix(cells, "id", name))
    page.html(paragraph("Attention mask", "label") + matrix(cells, "mask", name))
    page.table(cells, "batch", folded="Table")

    page.heading("Padding waste")
    sizes = [2, 4, 8, 16, 32, 64, 128, 256]
    waste = study.padding_waste(
        page.steps("Sequences in a training batch", "waste-size", sizes, 32), options.pairs
    )
    page.chart(comparison.paired_bars, waste, WASTE, "Positions that are padding")
    page.table(waste, "padding-waste", folded="Table")

    page.method("""
- The batch is drawn from the held-out sentences, as `[CLS] a [SEP]` or `[CLS] a [SEP] b [SEP]`,
  and padded to its longest sequence. The last is the shortest of twenty draws, so that there
  is padding to see. Truncation shortens the longer part first. A production tokenizer brings its
  own special tokens; one with no padding token pads with its first special token.
- A **score** is q · k ÷ √32. The vectors are learnt from up to two million characters of the
  training text: counts of tokens within three places of each other, then PPMI, then an SVD to
  32 dimensions, each scaled to length 4. No trained model is involved.
- A token that is not in that text, such as `[PAD]`, has a vector and scores of 0. Softmax turns 0
  into e⁰ = 1, which is the **leak**. Its size depends on the scores; that it exists does not.
- **With the mask**, a hidden key gets exactly 0 and the rest sum to 1. A row with no visible
  key, as left padding has under a causal mask, is all 0. A causal mask applies to both heatmaps.
- **Waste** is over all held-out sequences, untruncated, each batch padded to its longest.
""")
    page.self_check(
        {
            "What weight does [PAD] get?": "With the mask, exactly 0: its score is set to −∞ "
            "before the softmax. Without the mask it gets some, even at a score of 0, "
            "since e⁰ = 1.",
            "Why not set the padding's weights to 0 after the softmax?": "The other weights would "
            "no longer sum to 1, and by how much would depend on the batch that a sentence is in.",
            "Why does a causal mask hide padding on the right, but not on the left?": "It hides "
            "later positions. Padding on the left comes before every real token.",
        }
    )


if __name__ == "__main__":
    serve("softmax", draw)
