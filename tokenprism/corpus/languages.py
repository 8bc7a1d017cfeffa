"""Languages by name, and the scripts that a text is written in."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import langcodes
from fontTools import unicodedata as unicode_scripts

NO_SCRIPT = "Common"

# Valid codes of small languages, which in a file nearly always mean source and target.
_ROLES = ("src", "tgt", "trg", "txt")
_NOTABLE_SHARE = 0.2
_LONGEST_CODE = 35


def language_name(typed: str) -> str:
    """'Hindi' for hi, hin_Deva or news.hin. Anything that is not a code stays as it is."""
    code = typed.rpartition(".")[2].strip().replace("_", "-")
    if len(code) > _LONGEST_CODE or code.lower() in _ROLES or not langcodes.tag_is_valid(code):
        return typed
    language = langcodes.get(code).prefer_macrolanguage()
    if language.language is None or language.private:
        return typed
    return language.language_name() + (f" ({language.territory_name()})" * bool(language.territory))


def name_and_code(typed: str) -> str:
    """For lists to choose from, in which no two entries may read alike."""
    return f"{language_name(typed)} [{typed}]" if is_language_code(typed) else typed


def is_language_code(typed: str) -> bool:
    return language_name(typed) != typed


@lru_cache(maxsize=1 << 16)
def script_of(character: str) -> str:
    code = unicode_scripts.script(character)
    is_shared = code in ("Zyyy", "Zinh", "Zzzz")
    return NO_SCRIPT if is_shared else str(unicode_scripts.script_name(code))


def main_scripts(texts: Iterable[str]) -> list[str]:
    """Those with a fifth or more of the letters, the most used first."""
    scripts: Counter[str] = Counter()
    for character, count in Counter("".join(texts)).items():
        scripts[script_of(character)] += count
    del scripts[NO_SCRIPT]
    return [name for name, n in scripts.most_common() if n >= _NOTABLE_SHARE * scripts.total()]
