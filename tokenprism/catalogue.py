"""The production tokenizers on offer, and what every tokenizer is called."""

from typing import NamedTuple

from tokenizers_impl import ALGORITHMS

UPLOADED = "upload:"
"""Begins the name of a tokenizer that a visitor uploaded. No Hugging Face name has a colon."""


class Entry(NamedTuple):
    label: str
    short_name: str


CATALOGUE = {
    "openai-community/gpt2": Entry("GPT-2", "gpt2"),
    "google-bert/bert-base-uncased": Entry("BERT", "bert"),
    "google-bert/bert-base-multilingual-cased": Entry("Multilingual BERT", "mbert"),
    "FacebookAI/xlm-roberta-base": Entry("XLM-R", "xlm-r"),
    "google-t5/t5-small": Entry("T5", "t5"),
    "HuggingFaceTB/SmolLM2-135M": Entry("SmolLM2", "smollm2"),
    "answerdotai/ModernBERT-base": Entry("ModernBERT", "modernbert"),
    "openai/gpt-oss-20b": Entry("gpt-oss", "gpt-oss"),
    "Qwen/Qwen3-0.6B": Entry("Qwen3", "qwen3"),
    "deepseek-ai/DeepSeek-V3": Entry("DeepSeek-V3", "deepseek-v3"),
}

DIGIT_RULE_LABELS = {
    "runs": "Whole runs",
    "single": "Single digits",
    "left3": "Threes from the left",
    "right3": "Threes from the right",
}

_OWN_LABELS = {name: each.label for name, each in (ALGORITHMS | CATALOGUE).items()}
_BY_SHORT_NAME = {entry.short_name: name for name, entry in CATALOGUE.items()}


def full_name(name: str) -> str:
    return _BY_SHORT_NAME.get(name.lower(), name)


def label_of(name: str) -> str:
    """It may be a user's text."""
    if name.startswith(UPLOADED):
        return f"{name.removeprefix(UPLOADED)} (yours)"
    return _OWN_LABELS.get(name, name)


def safe_label_of(name: str) -> str:
    """In the project's own words, for places that read Markdown."""
    return _OWN_LABELS.get(name, "your tokenizer")
