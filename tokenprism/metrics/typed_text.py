"""Tables about one typed text."""

from collections.abc import Callable, Mapping

import pandas as pd
import regex

from tokenizers_impl import Encoding, InputError, Tokenizer
from tokenizers_impl.arrays import Ints
from tokenprism.metrics.evaluation import ratio
from tokenprism.wording import shortened, visible

_ID = regex.compile(r"[0-9]{1,9}")
_BETWEEN_IDS = regex.compile(r"[\s,;\[\]()]+")


def summary(
    text: str, tokenizers: Mapping[str, Tokenizer], encodings: Mapping[str, Encoding]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "tokenizer": name,
            "tokens": len(each.ids),
            "unknown": sum(each.unknown),
            "chars_per_token": ratio(len(text), len(each.ids)),
            "decodes_exactly": tokenizers[name].decode(each.ids) == text,
        }
        for name, each in encodings.items()
    )


def tokens(
    tokenizers: Mapping[str, Tokenizer],
    encodings: Mapping[str, Encoding],
    frequencies: Callable[[str], Ints],
) -> pd.DataFrame:
    rows = [
        (
            name,
            position,
            visible(token),
            number,
            tokenizers[name].spelling(number).hex(" ").upper(),
            count,
        )
        for name, each in encodings.items()
        for position, (token, number, count) in enumerate(
            zip(each.tokens, each.ids, frequencies(name)[each.ids].tolist(), strict=True)
        )
    ]
    return pd.DataFrame(
        rows, columns=["tokenizer", "position", "token", "id", "bytes", "training_count"]
    )


def parse_ids(typed: str) -> list[int]:
    items = list(filter(None, _BETWEEN_IDS.split(typed)))
    for item in items:
        if not _ID.fullmatch(item):
            raise InputError(
                f"“{shortened(item, 30)}” is not an id. Type whole numbers, such as 5 17 42."
            )
    return list(map(int, items))
