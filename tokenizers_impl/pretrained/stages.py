"""A pretrained tokenizer's first stages on their own, which the library cannot run alone."""

from collections.abc import Sequence

import tokenizers

from tokenizers_impl.pretrained.spelling import Notation

_BOUNDARY = "\ud800"  # No text holds half a character.


class Stages:
    def __init__(self, tokenizer: tokenizers.Tokenizer, notation: Notation) -> None:
        self._stages = tokenizer.normalizer, tokenizer.piece_normalizer, tokenizer.pre_tokenizer
        self._mark = notation.space_mark or " "
        # Before a model whose ids are the bytes, the normaliser shows its output.
        byte_tokens = {f"<0x{byte:02X}>": byte for byte in range(256)}
        spy = tokenizers.Tokenizer(tokenizers.models.BPE(byte_tokens, [], byte_fallback=True))
        spy.normalizer = tokenizer.normalizer
        self._bytes = spy.compile()

    def normalize(self, text: str) -> str:
        return bytes(self._bytes.encode(text).ids).decode().replace(self._mark, " ")

    def pieces(self, texts: Sequence[str]) -> list[list[str]]:
        """WordPiece over single characters shows where pieces begin: there, it puts no prefix."""
        characters = sorted({" ", self._mark, *"".join(map(self.normalize, texts))})
        tokens = [*characters, *(f"##{each}" for each in characters), "[UNK]"]
        vocabulary = {token: number for number, token in enumerate(tokens)}
        spy = tokenizers.Tokenizer(
            tokenizers.models.WordPiece(vocabulary, max_input_chars_per_word=1 << 30)
        )
        spy.normalizer, spy.piece_normalizer, spy.pre_tokenizer = self._stages
        shown = [each.replace(self._mark, " ") for each in characters]
        parted = [_BOUNDARY + each for each in shown] + shown + [_BOUNDARY + "\ufffd"]
        return [
            "".join(parted[token] for token in encoding.ids).split(_BOUNDARY)[1:]
            for encoding in spy.compile().encode_batch(texts)
        ]
