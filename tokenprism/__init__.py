"""Token Prism: train tokenizers on a corpus and compare them."""

__version__ = "0.1.0"
