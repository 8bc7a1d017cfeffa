"""A typed number or sum, written in columns, with the token that each character falls in."""

from bisect import bisect_right
from decimal import Context, Decimal
from typing import NamedTuple

import regex

from tokenizers_impl import InputError, Tokenizer

MAX_LENGTH = 80

_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"
_SUM = regex.compile(
    rf"\s*(?P<sign>[-−]?)\s*(?P<term>{_NUMBER})(?:\s*(?P<sign>[-−+])\s*(?P<term>{_NUMBER}))*\s*=?\s*"
)
_EXACT = Context(prec=2 * MAX_LENGTH)


class Term(NamedTuple):
    sign: str
    digits: str


class Cell(NamedTuple):
    character: str
    place: int
    """Columns right of the decimal point: the units are at -1, and the point itself at 0."""
    token: int
    """Counts the tokens of the whole sum, so neighbours in one token have the same number."""
    unknown: bool


def parse_sum(text: str) -> list[Term]:
    """The terms, and after more than one, their total."""
    match = _SUM.fullmatch(text) if len(text) <= MAX_LENGTH else None
    if match is None:
        raise InputError(
            f"Type a number or a sum of up to {MAX_LENGTH} characters, such as 1234567, "
            "1,250.75 or 9876 + 54321. Commas may only separate thousands."
        )
    signs = [sign.replace("−", "-") for sign in match.captures("sign")]
    terms = [Term(*term) for term in zip(signs, match.captures("term"), strict=True)]
    if len(terms) == 1:
        return terms
    total = Decimal(0)
    for sign, digits in terms:
        total = _EXACT.add(total, Decimal(sign + digits.replace(",", "")))
    written = format(total.copy_abs(), ",f" if "," in text else "f")
    return [*terms, Term("= -" if total < 0 else "=", written)]


def align(terms: list[Term], tokenizer: Tokenizer) -> list[list[Cell]]:
    """Each term's characters. The sum is encoded as one line, as a model would read it."""
    line, starts = "", []
    for sign, digits in terms:
        line += f" {sign} " if sign else " "
        starts.append(len(line))
        line += digits
    encoding = tokenizer.encode(line)
    ends = [end for _, end in encoding.spans]

    def cell(position: int, place: int) -> Cell:
        token = bisect_right(ends, position)
        is_dropped = token == len(ends) or encoding.spans[token][0] > position
        return Cell(line[position], place, token, is_dropped or encoding.unknown[token])

    return [
        [cell(start + at, at - len(digits.partition(".")[0])) for at in range(len(digits))]
        for start, (_, digits) in zip(starts, terms, strict=True)
    ]
