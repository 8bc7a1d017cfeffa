"""A trained tokenizer as a tokenizer.json document that gives the same ids."""

from typing import Any

from tokenizers_impl.bpe import BpeModel
from tokenizers_impl.byte_bpe import ByteBpeModel
from tokenizers_impl.byte_text import to_stand_ins
from tokenizers_impl.char import CharModel
from tokenizers_impl.errors import InputError
from tokenizers_impl.merging import NO_MERGES, Merges
from tokenizers_impl.model import FIRST_ID, SPECIAL_TOKENS, UNK, Model
from tokenizers_impl.pretokenizers import Splitter, phrase_pattern
from tokenizers_impl.super_bpe import SuperBpeModel
from tokenizers_impl.unigram import UnigramModel
from tokenizers_impl.wordpiece import CONTINUATION, LEADING_HASH, LONGEST_PIECE, WordPieceModel

Json = dict[str, Any]

_BYTE_LEVEL = {
    "type": "ByteLevel",
    "add_prefix_space": False,
    "trim_offsets": False,
    "use_regex": False,
}
_MATCHING = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False}


def can_be_written(model: Model) -> bool:
    return isinstance(model, SuperBpeModel) or not model.joins_pieces


def document_of(splitter: Splitter, model: Model) -> Json:
    """It has no post-processor, so the library adds no special tokens, as `encode` adds none."""
    if not can_be_written(model):
        raise InputError(
            "BoundlessBPE cannot be saved: it merges only pieces that are whole tokens, and "
            "tokenizer.json has no way to say so. SuperBPE can be."
        )
    pattern = phrase_pattern(splitter.pattern) if model.joins_pieces else splitter.pattern
    steps = {"NFC": splitter.normalizer.nfc, "Lowercase": splitter.normalizer.lowercase}
    normalizers = [{"type": name} for name, is_used in steps.items() if is_used]
    written, further_cuts, decoder = _model_stages(model)
    cuts = [_isolating(pattern), *[{"type": "WhitespaceSplit"}] * model.drops_whitespace]
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [
            {"id": number, "content": token, **_MATCHING, "special": True}
            for number, token in enumerate(SPECIAL_TOKENS)
        ],
        "normalizer": {"type": "Sequence", "normalizers": normalizers} if normalizers else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": cuts + further_cuts},
        "post_processor": None,
        "decoder": decoder,
        "model": written,
    }


def _model_stages(model: Model) -> tuple[Json, list[Json], Json | None]:
    """The model, the pre-tokenizers that it needs last, and its decoder."""
    tokens, unknown = model.vocabulary, SPECIAL_TOKENS[UNK]
    match model:
        case ByteBpeModel():
            stand_ins = [to_stand_ins(model.spelling(token)) for token in range(len(tokens))]
            return _bpe(stand_ins, model.merges, None), [_BYTE_LEVEL], _BYTE_LEVEL
        case BpeModel():
            return _bpe(tokens, model.merges, unknown), [], {"type": "Fuse"}
        case CharModel():
            return _bpe(tokens, NO_MERGES, unknown), [], {"type": "Fuse"}
        case UnigramModel():
            # The library scores an unknown character from the lowest score, so none may be lower.
            scores = [float(model.scores.min())] * FIRST_ID + model.scores.tolist()
            scored = [[token, score] for token, score in zip(tokens, scores, strict=True)]
            written = {"type": "Unigram", "unk_id": UNK, "vocab": scored, "byte_fallback": False}
            return written, [], {"type": "Fuse"}
        case WordPieceModel():
            written = {
                "type": "WordPiece",
                "unk_token": unknown,
                "continuing_subword_prefix": CONTINUATION,
                "max_input_chars_per_word": LONGEST_PIECE,
                "vocab": _numbered(tokens),
            }
            decoder = {"type": "WordPiece", "prefix": CONTINUATION, "cleanup": False}
            return written, [_isolating(LEADING_HASH)], decoder
        case _:
            return {"type": "WordLevel", "vocab": _numbered(tokens), "unk_token": unknown}, [], None


def _bpe(tokens: list[str], merges: Merges, unknown: str | None) -> Json:
    return {
        "type": "BPE",
        "dropout": None,
        "unk_token": unknown,
        "continuing_subword_prefix": None,
        "end_of_word_suffix": None,
        "fuse_unk": False,
        "byte_fallback": False,
        "ignore_merges": False,
        "vocab": _numbered(tokens),
        "merges": [[tokens[left], tokens[right]] for left, right in merges.tolist()],
    }


def _numbered(tokens: list[str]) -> dict[str, int]:
    return {token: number for number, token in enumerate(tokens)}


def _isolating(pattern: str) -> Json:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
