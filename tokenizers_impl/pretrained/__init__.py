"""Other people's tokenizers, run by Hugging Face's library behind this package's protocol."""

from tokenizers_impl.pretrained.tokenizer import PretrainedTokenizer

__all__ = ["PretrainedTokenizer"]
