"""Hugging Face's tokenizer.json, in the form that `tokenizers` 0.23 and 1.x both read."""
