"""Nine tokenization algorithms behind one protocol. Start with `train`."""

from tokenizers_impl.documents import Documents
from tokenizers_impl.errors import InputError
from tokenizers_impl.model import SPECIAL_TOKENS
from tokenizers_impl.pretokenizers import DIGIT_RULES, PRETOKENIZERS
from tokenizers_impl.registry import ALGORITHMS, BASE_ALGORITHMS
from tokenizers_impl.tokenizer import EncodedBatch, Encoding, Tokenizer
from tokenizers_impl.tokenizer_json.reading import from_json
from tokenizers_impl.training import Recipe, train

__all__ = [
    "ALGORITHMS",
    "BASE_ALGORITHMS",
    "DIGIT_RULES",
    "PRETOKENIZERS",
    "SPECIAL_TOKENS",
    "Documents",
    "EncodedBatch",
    "Encoding",
    "InputError",
    "Recipe",
    "Tokenizer",
    "from_json",
    "train",
]
