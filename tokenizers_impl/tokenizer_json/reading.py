"""From a tokenizer.json to a tokenizer.

A file that this package wrote becomes the trained tokenizer again, with its exact spans, and so
gives the same figures. Any other is run by Hugging Face's library.
"""

import json
from contextlib import suppress

import numpy as np

from tokenizers_impl.alphabet import Alphabet
from tokenizers_impl.bpe import BpeModel
from tokenizers_impl.byte_bpe import BYTES, ByteBpeModel
from tokenizers_impl.errors import InputError, InvalidJsonError
from tokenizers_impl.model import FIRST_ID, SPECIAL_TOKENS, Model
from tokenizers_impl.normalizer import Normalizer
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenizers_impl.pretokenizers import Splitter, all_patterns, phrase_pattern, word_pattern
from tokenizers_impl.super_bpe import SuperBpeModel
from tokenizers_impl.tokenizer import Tokenizer
from tokenizers_impl.tokenizer_json.writing import Json, document_of
from tokenizers_impl.unigram import UnigramModel
from tokenizers_impl.unigram.seeds import LONGEST_TOKEN
from tokenizers_impl.word import WordModel
from tokenizers_impl.wordpiece import WordPieceModel

MAX_ID = 5_000_000


def from_json(data: bytes, name: str = "The file") -> Tokenizer:
    """`name` is for messages."""
    try:
        text = data.decode("utf-8-sig")
        document = json.loads(text)
        highest = _highest_id(document)
    except (ValueError, RecursionError):
        raise InvalidJsonError(f"{name} is not a tokenizer.json: it is not valid JSON.") from None
    except (LookupError, TypeError, OverflowError):
        raise InputError(f"{name} is not a tokenizer.json: it has no model with tokens.") from None
    if highest > MAX_ID:
        raise InputError(f"{name} has the token id {highest:,}. The limit is {MAX_ID:,}.")
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        (splitter, joins_words), model = _splitter(document), _model(document["model"])
        if joins_words and isinstance(model, ByteBpeModel):
            model = SuperBpeModel(model.merges)
        if document_of(splitter, model) == document:
            return TrainedTokenizer(splitter, model)
    from tokenizers_impl.pretrained import PretrainedTokenizer  # Only now is the library needed.

    return PretrainedTokenizer(text, document, name)


def _highest_id(document: Json) -> int:
    vocabulary = document["model"]["vocab"]
    if not vocabulary or not isinstance(vocabulary, dict | list):
        raise TypeError
    ids = vocabulary.values() if isinstance(vocabulary, dict) else [len(vocabulary)]
    return int(max(*ids, 0, *(token["id"] for token in document.get("added_tokens") or ())))


def _splitter(document: Json) -> tuple[Splitter, bool]:
    """And whether it is SuperBPE's."""
    written = document["pre_tokenizer"]["pretokenizers"][0]["pattern"]["Regex"]
    by_phrases = {phrase_pattern(words): words for words in map(word_pattern, all_patterns())}
    _require(written in {*all_patterns(), *by_phrases})
    steps = document["normalizer"]["normalizers"] if document["normalizer"] else []
    normalizer = Normalizer({"type": "NFC"} in steps, {"type": "Lowercase"} in steps)
    return Splitter(by_phrases.get(written, written), normalizer), written in by_phrases


def _model(model: Json) -> Model:
    if model["type"] == "Unigram":
        tokens, scores = zip(*model["vocab"], strict=True)
        _require(all(0 < len(token) <= LONGEST_TOKEN for token in tokens))
        _require(len(set(tokens)) == len(tokens) and all(-1e6 < score <= 0 for score in scores))
        return UnigramModel(tokens[FIRST_ID:], np.array(scores[FIRST_ID:], float), 0)

    tokens = tuple(sorted(model["vocab"], key=model["vocab"].get))
    _require(tokens[:FIRST_ID] == SPECIAL_TOKENS and all(tokens))
    if model["type"] == "WordLevel":
        return WordModel(tokens[FIRST_ID:])
    if model["type"] == "WordPiece":
        return WordPieceModel(tokens[FIRST_ID:])

    first_merged = len(tokens) - len(model["merges"])
    _require(list(map("".join, model["merges"])) == list(tokens[first_merged:]))
    ids = {token: number for number, token in enumerate(tokens)}
    merges = np.array([(ids[a], ids[b]) for a, b in model["merges"]], np.int32).reshape(-1, 2)
    _require(bool((merges >= FIRST_ID).all()))
    if model["unk_token"] is None:
        _require(first_merged == BYTES.next_id)
        return ByteBpeModel(merges)
    letters = sorted(map(ord, tokens[FIRST_ID:first_merged]))
    return BpeModel(Alphabet(np.array(letters, np.int64)), merges)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("This package did not write the file.")
