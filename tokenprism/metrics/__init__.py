"""Pure functions from a tokenizer and a text to long-form tables."""
