"""Tokens of bytes as text: for people to read, and as tokenizer.json writes them."""

# Python's "surrogateescape" turns a stray byte b into the code point 0xDC00 + b.
_STRAY_BYTES = {0xDC00 + byte: f"<0x{byte:02X}>" for byte in range(0x80, 0x100)}

# GPT-2's alphabet: a byte that prints stands for itself, and the others count up from U+0100.
_UNPRINTABLE = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_STAND_INS = {byte: 0x100 + rank for rank, byte in enumerate(_UNPRINTABLE)}
_STOOD_FOR = {stand_in: byte for byte, stand_in in _STAND_INS.items()}


def readable(token: bytes) -> str:
    """With each byte that is only part of a character written like `<0xF0>`."""
    text = token.decode("utf-8", "surrogateescape")
    return text if text.isascii() else text.translate(_STRAY_BYTES)


def to_stand_ins(token: bytes) -> str:
    return token.decode("latin-1").translate(_STAND_INS)


def from_stand_ins(token: str) -> bytes:
    """A token with characters from outside the alphabet is plain text."""
    try:
        return token.translate(_STOOD_FOR).encode("latin-1")
    except UnicodeEncodeError:
        return token.encode()
