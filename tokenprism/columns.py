"""What each table column is called for people, and how its figures are written."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from tokenprism.catalogue import label_of

COUNT, DECIMAL, SHARE, WEIGHT = ",d", ".2f", ".1%", ".4f"


class Column(NamedTuple):
    label: str
    format: str | None = None
    """A specification that Python and d3 read alike; None for text."""

    @property
    def is_share(self) -> bool:
        return "%" in (self.format or "")


COLUMNS = {
    "tokenizer": Column("Tokenizer"),
    "vocab_size": Column("Vocabulary", COUNT),
    "group": Column("Group"),
    "text": Column("Text"),
    "part": Column("Used for"),
    "documents": Column("Documents", COUNT),
    "words": Column("Words", COUNT),
    "tokens": Column("Tokens", COUNT),
    "fertility": Column("Tokens per word", ".3f"),
    "fertility_training": Column("On training text", ".3f"),
    "oov_rate": Column("OOV rate", ".2%"),
    "oov_rate_distinct": Column("OOV, distinct words", ".2%"),
    "chars_lost": Column("Characters lost", ".2%"),
    "chars_per_token": Column("Characters per token", DECIMAL),
    "bytes_per_token": Column("Bytes per token", DECIMAL),
    "continued": Column("Continued words", SHARE),
    "word": Column("Word"),
    "split": Column("Split"),
    "count": Column("Occurrences", COUNT),
    "length": Column("Length", COUNT),
    "frequency": Column("Times in the training text"),
    "tokens_per_word": Column("Tokens per word, alone", DECIMAL),
    "p5": Column("5%", COUNT),
    "p25": Column("25%", COUNT),
    "median": Column("Median", COUNT),
    "p75": Column("75%", COUNT),
    "p95": Column("95%", COUNT),
    "longest": Column("Longest", COUNT),
    "mean": Column("Mean", DECIMAL),
    "lossy": Column("Lossy"),
    "language": Column("Code"),
    "language_name": Column("Language"),
    "script": Column("Script"),
    "pairs": Column("Sentence pairs", COUNT),
    "reference_tokens": Column("Reference tokens", COUNT),
    "tax": Column("Token tax", DECIMAL),
    "tax_low": Column("95% from", DECIMAL),
    "tax_high": Column("95% to", DECIMAL),
    "numbers": Column("Numbers", COUNT),
    "number": Column("Number", "d"),
    "pattern": Column("Digits per token"),
    "digit_rule": Column("Digit rule"),
    "tokens_per_number": Column("Tokens per number", DECIMAL),
    "kept_whole": Column("Numbers kept whole", SHARE),
    "split_entropy": Column("Split entropy (bits)", DECIMAL),
    "thousands_cuts": Column("Cuts at thousands", SHARE),
    "unknown_numbers": Column("Unknown numbers", SHARE),
    "sequence": Column("Sequence", COUNT),
    "position": Column("Position", COUNT),
    "token": Column("Token"),
    "id": Column("Id", "d"),
    "mask": Column("Mask", "d"),
    "kind": Column("Kind"),
    "padding": Column("Padding", COUNT),
    "truncated": Column("Truncated", COUNT),
    "leak_unmasked": Column("To padding, no mask", SHARE),
    "leak_masked": Column("To padding, masked", SHARE),
    "query": Column("Query position", COUNT),
    "query_token": Column("Query"),
    "key": Column("Key position", COUNT),
    "key_token": Column("Key"),
    "key_is_padding": Column("Key is padding"),
    "score": Column("Score", DECIMAL),
    "weight_unmasked": Column("Without the mask", WEIGHT),
    "weight_masked": Column("With the mask", WEIGHT),
    "sequences": Column("Sequences", COUNT),
    "waste_shuffled": Column("Padding in shuffled batches", SHARE),
    "waste_by_length": Column("Padding when batched by length", SHARE),
    "fertility_low": Column("95% from", ".3f"),
    "fertility_high": Column("95% to", ".3f"),
    "fertility_level": Column("Level with"),
    "oov_rate_low": Column("95% from", ".2%"),
    "oov_rate_high": Column("95% to", ".2%"),
    "oov_rate_level": Column("Level with"),
    "renyi": Column("Rényi efficiency", ".3f"),
    "gini": Column("Gini across languages", ".3f"),
    "vocabulary_use": Column("Vocabulary used", SHARE),
    # Explaining
    "bytes": Column("Bytes"),
    "unknown": Column("Unknown", COUNT),
    "decodes_exactly": Column("Decodes to the text"),
    "vocabulary_from": Column("Vocabulary from"),
    "step": Column("Merge", COUNT),
    "pair": Column("Pair"),
    "left_count": Column("Left alone", COUNT),
    "right_count": Column("Right alone", COUNT),
    "pair_score": Column("Score", ".6g"),
    "outcome": Column("Outcome"),
    "corpus_length": Column("Length of the corpus in tokens", COUNT),
    "by_count": Column("BPE: frequency"),
    "by_likelihood": Column("WordPiece: likelihood gain"),
    "by_ratio": Column("WordPiece: textbook ratio"),
    "rule": Column("Score"),
    "round": Column("Round", "d"),
    "pruned": Column("Pruned", COUNT),
    "log_likelihood": Column("Log likelihood of the corpus", ",.1f"),
    "expected_count": Column("Expected count", DECIMAL),
    "loss": Column("Likelihood lost", DECIMAL),
    "training_count": Column("In training text", COUNT),
    "held_out_count": Column("In held-out text", COUNT),
    "example": Column("Example"),
    "rank": Column("Rank", COUNT),
    "kept": Column("Most frequent tokens kept", COUNT),
    "coverage": Column("Coverage of held-out words", SHARE),
    "vocabulary_share": Column("Share of the vocabulary", SHARE),
    "unused": Column("Unused tokens", COUNT),
    "unused_share": Column("Unused on held-out text", SHARE),
    "tokens_of": Column("Tokens of"),
    "shared": Column("Shared tokens", COUNT),
    "shared_share": Column("Share of the row's tokens that the column has", ".0%"),
    "together": Column("Times together", COUNT),
    "pmi": Column("PMI", DECIMAL),
    "similarity": Column("Cosine similarity", DECIMAL),
    "idf": Column("IDF", DECIMAL),
    "tf_idf": Column("TF-IDF", DECIMAL),
    # Deciding
    "size_asked": Column("Size asked for", COUNT),
    "tax_mean": Column("Mean token tax", DECIMAL),
    "embedding_parameters": Column("Embedding parameters (millions)", DECIMAL),
    "sequence_tokens": Column("Tokens in a sequence", ",.0f"),
    "compute_layers": Column("Layers", ".1f"),
    "compute_attention": Column("Attention", ".1f"),
    "compute_output": Column("Output layer", ".1f"),
    "compute": Column("Compute", ".1f"),
    "fraction": Column("Share of the training text", SHARE),
    "trained_on": Column("Trained on"),
    "gain": Column("Saved by the second half of the text", SHARE),
    "share": Column("Share", SHARE),
    "document_tokens": Column("Tokens per document", ".1f"),
    "monthly_documents": Column("Documents a month", ",.0f"),
    "monthly_tokens": Column("Tokens a month", ",.0f"),
    "cost": Column("Cost a month", ",.2f"),
    "overflow": Column("Documents that overflow", SHARE),
    "window_words": Column("Words that fit", ",.0f"),
    "window_characters": Column("Characters that fit", ",.0f"),
    "window_documents": Column("Documents that fit", ",.1f"),
    "saving": Column("Tokens saved", SHARE),
    "training": Column("Training"),
    "tax_max": Column("Highest tax", DECIMAL),
    "sentence_tokens": Column("Tokens per sentence, all languages", ".1f"),
    "corpus_fertility": Column("Tokens per word on the corpus", ".3f"),
    "cuts_forced": Column("Forced cuts", DECIMAL),
    "cuts_in_pieces": Column("Cuts inside a piece", DECIMAL),
    "cuts_in_characters": Column("Cuts inside a character", DECIMAL),
    "bytes_per_character": Column("Bytes per character", DECIMAL),
    "script_tokens": Column("Tokens in its script", COUNT),
}


def for_people(figures: pd.DataFrame, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """These columns, with labels in place of tokenizers' names."""
    shown = figures if columns is None else figures[list(columns)]
    labels = {
        column: [
            "too few documents" if names is None else ", ".join(map(label_of, names)) or "none"
            for names in shown[column]
        ]
        for column in shown.columns
        if column.endswith("_level")
    }
    if "tokenizer" in shown:
        labels["tokenizer"] = list(map(label_of, shown["tokenizer"]))
    return shown.assign(**labels)
