"""Training: how each vocabulary is learnt, a step at a time, and how it then cuts a word."""

from dataclasses import replace

import pandas as pd

from tokenizers_impl import ALGORITHMS
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenizers_impl.unigram import UnigramModel
from tokenizers_impl.wordpiece import WordPieceModel
from tokenprism.catalogue import label_of
from tokenprism.charts import comparison
from tokenprism.charts.curves import curves
from tokenprism.columns import COLUMNS
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.lessons import LESSONS
from tokenprism.findings import explaining
from tokenprism.metrics import derivation, history, scorecard
from tokenprism.page import Page, serve
from tokenprism.study import Study
from tokenprism.ui import diagrams
from tokenprism.ui.chips import chip_row, chip_rows, word_cards
from tokenprism.ui.markup import bullets, paragraph

STEPWISE = [name for name in ALGORITHMS if name not in ("word", "char")]
SCORES = {
    "by_count": ("bpe", "likelihood"),
    "by_likelihood": ("wordpiece", "likelihood"),
    "by_ratio": ("wordpiece", "ratio"),
}
MERGES_LISTED = 10
UNTIL_PAIRS_RUN_OUT = 5_000
MAX_TYPED = 2_000


def draw(page: Page) -> None:
    lead = page.slot()
    texts = (
        {"corpus": "The corpus"}
        | {key: each.label for key, each in LESSONS.items()}
        | {"typed": "Type your own"}
    )
    with page.row():
        name = page.choose(
            "Algorithm", "algorithm", {each: label_of(each) for each in STEPWISE}, width=220
        )
        source = page.choose("Train on", "lesson", texts, width=320)
    study = study_of(page, source)
    tokenizer = study.trained(name, record=True)
    if isinstance(tokenizer.model, UnigramModel):
        finding, step = pruning(page, tokenizer.model), 1
    else:
        finding, step = merging(page, study, name, tokenizer, source)
    with lead:
        page.finding(finding)
        page.note(
            *[page.view.summary()] * (source == "corpus"),
            f"{label_of(name)} reached {tokenizer.vocab_size:,} tokens.",
        )

    page.heading("How a word is cut")
    default = LESSONS[source].word if source in LESSONS else " unbelievably"
    word = page.typed(
        "Type one, with its space if it has one",
        f"word-{source}",
        default,
        derivation.MAX_WORD,
        width=340,
    )
    one_word(page, study, name, word)
    page.html(paragraph("Beside the chosen tokenizers", "label") + chip_rows(study, word))

    page.heading("Three ways to choose a pair")
    three_scores(page, study, step, source == "corpus")

    page.method("""
Every step here was noted down by the trainer as it ran, and every cut is the encoder's own.

- **BPE** merges the pair with the highest count. A tie goes to the pair whose tokens are older.
- **WordPiece** takes the highest gain in likelihood, count(ab) · log(N · count(ab) ÷ (count(a) ·
  count(b))), with N tokens in the corpus. The **textbook ratio** is count(ab) ÷ (count(a) ·
  count(b)). It encodes by longest match, which may differ from replaying its merges.
- **Unigram** starts from many substrings, estimates their probabilities, and drops the quarter
  whose loss costs the least likelihood, round after round.
- **SuperBPE** goes on across spaces after its transition. **BoundlessBPE** lets whole words merge
  all along; a merge's rivals are those of its own kind. **Parity-aware BPE** counts only in the
  language whose turn it is.
- The short texts are trained on whole, until the pairs run out.
""")
    page.self_check(
        {
            "Why can BPE spell a word that it never saw?": "Its vocabulary keeps the single "
            "letters and every step between them and whole words. From “low new newer” it has "
            "low and er, so it spells lower; a word-level vocabulary cannot.",
            "Why does the textbook ratio start with such odd pairs?": "Two tokens that occur once, "
            "side by side, score 1 ÷ (1 · 1), the highest there is. Merging them saves one token.",
            "Why does the corpus shrink more slowly with each merge?": "A merge saves one token "
            "for each place that its pair has, and the most frequent pairs go first.",
        }
    )


def study_of(page: Page, source: str) -> Study:
    if source == "corpus":
        return page.study
    if source in LESSONS:
        text = LESSONS[source].text
    else:
        text = page.typed(
            "Text to train on", "lesson-text", "hug hugs pug pun bun hug", MAX_TYPED, lines=True
        )
    corpus = Corpus("", text.split("\n"))
    return replace(page.study, training=corpus, evaluated=corpus).changed(
        vocab_size=UNTIL_PAIRS_RUN_OUT
    )


def merging(
    page: Page, study: Study, name: str, tokenizer: TrainedTokenizer, source: str
) -> tuple[str, int]:
    """Returns the finding and the step."""
    model = history.merged_model(tokenizer)
    if len(model.merges) == 0:
        return (
            "There is nothing to merge: the vocabulary is full, or no two letters are neighbours.",
            1,
        )
    step = page.stepper("Merge", f"step-{source}", 1, len(model.merges))
    contest, state = history.contest(tokenizer, step), history.after(tokenizer, step)
    left, right = page.columns(1, 1)
    with left:
        page.chart(
            comparison.ranked_bars,
            contest,
            "pair",
            "pair_score",
            name,
            "The winner and its rivals, by score",
        )
    with right:
        curve = study.measure(
            name, "lengths", lambda: history.length_curve(tokenizer).assign(tokenizer=name)
        )
        page.chart(curves, curve, "step", "corpus_length", mark=step)

    words = study.commonest_words()
    cards = word_cards(words, name, state, model.first_merged + step - 1)
    page.html(paragraph(f"The most frequent words after merge {step:,}", "label") + cards)
    if model.joins_pieces:
        sentence = study.short_sentences(120, 60)[0]
        page.html(chip_row("A sentence", name, sentence, state))
    page.table(contest, "rivals")
    return explaining.merge(tokenizer, step, contest), step


def pruning(page: Page, model: UnigramModel) -> str:
    rounds = history.rounds(model).assign(tokenizer="unigram")
    if rounds.empty:
        return "There is nothing to prune: the single characters fill the vocabulary."
    number = page.stepper("Round", "round", min(1, len(rounds) - 1), len(rounds) - 1)
    for area, column in zip(page.columns(1, 1), ("vocab_size", "log_likelihood"), strict=True):
        with area:
            page.chart(curves, rounds, "round", column, dots=True, mark=number)
    page.table(
        rounds, "rounds", ["round", "vocab_size", "pruned", "log_likelihood"], folded="Table"
    )
    if number:
        page.html(
            paragraph(f"Pruned in round {number}: the tokens that were missed the most", "label")
        )
        page.table(history.pruned(model, number), "pruned")
    return explaining.pruning(rounds, number)


def one_word(page: Page, study: Study, name: str, word: str) -> None:
    tokenizer = study.trained(name, record=True)
    if isinstance(tokenizer.model, UnigramModel):
        page.html(diagrams.boxes(derivation.lattice(tokenizer, word), name))
        page.note(
            "Every token that fits, with its log probability.",
            "The top row is the Viterbi path: of all ways across, it has the highest sum.",
        )
    elif isinstance(tokenizer.model, WordPieceModel):
        page.html(
            bullets(explaining.matches(tokenizer, derivation.longest_matches(tokenizer, word)))
        )
    else:
        page.html(diagrams.boxes(derivation.merge_tree(tokenizer, word), name))
        page.note(
            "The letters are on top. Merges apply in the order in which they were learnt, until "
            "none fits."
        )
        steps = study.only(name).together(
            ("steps", word),
            lambda: derivation.steps_table(tokenizer, derivation.merge_steps(tokenizer, word)),
        )
        page.table(steps, "word-merges", folded="The word after each merge")


def three_scores(page: Page, study: Study, step: int, is_held_out: bool) -> None:
    studies = {
        column: (name, study.only(name, wordpiece_score=score))
        for column, (name, score) in SCORES.items()
    }
    merges = pd.DataFrame(
        {
            column: history.merges(each.trained(name, record=True), step, MERGES_LISTED)
            for column, (name, each) in studies.items()
        }
    )
    page.table(merges.reset_index(names="step").fillna(""), "three-scores")
    page.note("Each merge from the chosen one on, with its count, on the same text.")
    if is_held_out:
        scores = pd.concat(each.table(scorecard.overall) for _, each in studies.values())
        page.bar_panels(
            scores.assign(rule=[COLUMNS[each].label for each in SCORES]), "fertility", rows="rule"
        )


if __name__ == "__main__":
    serve("training", draw)
