"""The front door: from texts and options to a trained tokenizer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tokenizers_impl.documents import Documents
from tokenizers_impl.errors import InputError, check_choice
from tokenizers_impl.model import TrainerOptions
from tokenizers_impl.normalizer import Normalizer
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenizers_impl.pretokenizers import Splitter, split_pattern
from tokenizers_impl.progress import Progress, silent, stage
from tokenizers_impl.registry import ALGORITHMS
from tokenizers_impl.training_text import Parallel, Part, TrainingText
from tokenizers_impl.validation import validate_parallel
from tokenizers_impl.whitespace import visible_bytes
from tokenizers_impl.wordpiece import WORDPIECE_SCORES


@dataclass(frozen=True)
class Recipe:
    """All that decides a tokenizer, apart from the text. `train` explains the fields."""

    algorithm: str = "byte-bpe"
    vocab_size: int = 8_000
    pretokenizer: str = "unicode"
    digits: str | None = None
    nfc: bool = True
    lowercase: bool = False
    min_count: int = 1
    wordpiece_score: str = "likelihood"
    transition: float = 0.9
    language_exponent: float = 1.0

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("WordPiece score", self.wordpiece_score, WORDPIECE_SCORES)
        split_pattern(self.pretokenizer, self.digits)
        algorithm = ALGORITHMS[self.algorithm]
        if self.vocab_size < algorithm.min_vocab_size:
            raise InputError(
                f"{algorithm.label} needs a vocabulary size of at least "
                f"{algorithm.min_vocab_size}, special tokens included, not {self.vocab_size}."
            )
        if self.min_count < 1:
            raise InputError(f"The minimum count must be at least 1, not {self.min_count}.")
        if not 0 <= self.transition <= 1 or not 0 <= self.language_exponent <= 1:
            raise InputError("The transition and the language exponent must be from 0 to 1.")

    @property
    def needs_parallel(self) -> bool:
        return ALGORITHMS[self.algorithm].needs_parallel or self.language_exponent < 1

    @property
    def splitter(self) -> Splitter:
        pattern = split_pattern(self.pretokenizer, self.digits)
        return Splitter(pattern, Normalizer(self.nfc, self.lowercase))

    def train(
        self,
        parts: Sequence[Part],
        parallel: Parallel | None = None,
        progress: Progress = silent,
        record: bool = False,
    ) -> TrainedTokenizer:
        """With `record`, the model keeps the history of its training."""
        return self.sweep([self.vocab_size], parts, parallel, progress, record)[self.vocab_size]

    def sweep(
        self,
        sizes: Iterable[int],
        parts: Sequence[Part],
        parallel: Parallel | None = None,
        progress: Progress = silent,
        record: bool = False,
    ) -> dict[int, TrainedTokenizer]:
        """By size, the tokenizer that training to it gives, for little more than one training."""
        descending = sorted({replace(self, vocab_size=n).vocab_size for n in sizes}, reverse=True)
        for part in parts:
            part.documents.split(self.splitter, stage(progress, 0, 0.3))
        text = TrainingText(parts, self.splitter, parallel or {}).reweighted(self.language_exponent)
        if not any(visible_bytes(each).any() for each in text.counts.pieces.batches(10_000)):
            raise InputError("There is no text to train on.")
        options = TrainerOptions(
            descending[0], self.min_count, self.wordpiece_score, self.transition, record
        )
        algorithm = ALGORITHMS[self.algorithm]
        models = list(algorithm.sweeper(text, options, descending, stage(progress, 0.3, 1)))
        progress(1.0)
        splitter = algorithm.encoding_splitter(self.splitter)
        return {
            size: TrainedTokenizer(splitter, model)
            for size, model in zip(descending[::-1], models[::-1], strict=True)
        }


def train(
    texts: Iterable[str],
    algorithm: str = Recipe.algorithm,
    vocab_size: int = Recipe.vocab_size,
    pretokenizer: str = Recipe.pretokenizer,
    *,
    digits: str | None = Recipe.digits,
    nfc: bool = Recipe.nfc,
    lowercase: bool = Recipe.lowercase,
    min_count: int = Recipe.min_count,
    wordpiece_score: str = Recipe.wordpiece_score,
    transition: float = Recipe.transition,
    language_exponent: float = Recipe.language_exponent,
    parallel: Parallel | None = None,
    progress: Progress = silent,
) -> TrainedTokenizer:
    """Train a tokenizer. The result does not depend on the order of the texts.

    Args:
        texts: The documents to learn from.
        algorithm: A key of `ALGORITHMS`.
        vocab_size: The most tokens to keep, the five special tokens included.
        pretokenizer: A key of `PRETOKENIZERS`.
        digits: A key of `DIGIT_RULES`, in place of the pre-tokenizer's own rule.
        nfc: Compose characters (Unicode NFC) first.
        lowercase: Lower-case the text first.
        min_count: For `word`, leave out words that occur fewer times than this.
        wordpiece_score: For `wordpiece`, "likelihood" or the textbook "ratio".
        transition: For `superbpe`, the share of the size from which merges cross spaces.
        language_exponent: Below 1, repeats the smaller languages; at 0, all weigh alike.
        parallel: The same sentences by language, for `parity-bpe` and `language_exponent`.
        progress: Called with the share done. It may raise to stop the training.

    Raises:
        InputError: An option is invalid, or `texts` is empty or not an iterable of strings.
    """
    recipe = Recipe(
        *(algorithm, vocab_size, pretokenizer, digits, nfc, lowercase),
        *(min_count, wordpiece_score, transition, language_exponent),
    )
    if parallel is not None:
        parallel = validate_parallel(parallel)
    if not isinstance(texts, Documents):
        texts = Documents(texts, stage(progress, 0, 0.25), in_order=False)
    return recipe.train([Part(texts)], parallel, stage(progress, 0.25, 1))
