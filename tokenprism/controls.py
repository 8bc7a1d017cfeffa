"""The names of the screens' controls, and what each value depends on.

Links and shares carry the controls of screens that have not been drawn, so these cannot be
collected at run time. A test compares them with what the screens draw.
"""

import fnmatch
import re
from collections.abc import Iterable, Mapping
from itertools import chain

_PATTERNS_BY_SCREEN = {
    "overview": "allow-loss sentence",
    "corpus": "",
    "oov": "oov-tokenizer second",
    "fertility": "fertility-tokenizer",
    "tax": "tax-tokenizer reference train charted also aligned",
    "digits": "digits-tokenizer sum",
    "playground": "example spacy ids text-* decoder decode",
    "pipeline": "pipeline-tokenizer held-out own padding",
    "training": "algorithm lesson lesson-text step-* round word-*",
    "vocabulary": "vocabulary-tokenizer search order unused",
    "vectors": "vectors-tokenizer find token window unit group document",
    "softmax": (
        "softmax-tokenizer sequences pad causal batch-size max-length draw sequence waste-size"
    ),
    "size": "size-tokenizer largest width layers words digit-measure language",
    "cost": "volume price context share-* reference translations",
    "remedies": "reference exponent charted also why-tokenizer why-language",
}


class NameSet:
    """The names that match any of some space-separated glob patterns."""

    def __init__(self, patterns: Iterable[str]) -> None:
        globs = chain.from_iterable(map(str.split, patterns))
        self._pattern = re.compile("|".join(["(?!)", *map(fnmatch.translate, globs)]))

    def __contains__(self, name: str) -> bool:
        return self._pattern.match(name) is not None


ALL_CONTROLS = NameSet(_PATTERNS_BY_SCREEN.values())
CONTROLS_BY_SCREEN = {screen: NameSet([names]) for screen, names in _PATTERNS_BY_SCREEN.items()}
TEXT_CONTROLS = NameSet(["sentence sum text-* decode own lesson-text word-* search find"])
CONTROLS_BY_SCOPE = {
    "corpus": NameSet(["share-* translations held-out step-corpus token group document sequence"]),
    "parallel": NameSet(["reference also aligned language why-language"]),
}
"""The controls whose values index into the corpus, or into the parallel text."""


def select_typed_text(values: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in values.items() if name in TEXT_CONTROLS}
