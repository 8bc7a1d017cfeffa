"""The values of the screens' own controls, kept as the text that a link carries."""

import math
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import quote, unquote

from tokenprism.controls import CONTROLS_BY_SCOPE, TEXT_CONTROLS
from tokenprism.wording import listed, shortened

Kind = Literal[
    "one", "many", "segments", "toggle", "slider", "stepper", "steps", "number", "text", "lines"
]

LINKED_CHARACTERS = 500
"""Longer typed text stays out of links."""


class Control(NamedTuple):
    kind: Kind
    label: str
    """In the project's own words: a widget reads it as Markdown."""
    name: str
    default: Any
    options: Mapping[Any, str] | None = None
    """Each id's label. No two may read alike."""
    limits: tuple[float, float] = (0, 0)
    """Of a number, or of a text's length."""
    hint: str | None = None
    width: int | Literal["stretch"] = "stretch"
    step: float = 1
    format: str | None = None
    caption: str | None = None
    """Stands in for the label, and may be a user's text."""

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "lines")

    def parse(self, text: str) -> Any:
        """Raises `ValueError`, with what is allowed, for a value that the widget would not take."""
        if self.options is not None:
            by_text = {written(option): option for option in self.options}
            items = map(unquote, filter(None, text.split(","))) if self.kind == "many" else [text]
            try:
                values = [by_text[item] for item in dict.fromkeys(items)]
            except KeyError:
                raise ValueError(f"one of {listed(by_text)}") from None
            return values if self.kind == "many" else values[0]
        low, high = self.limits
        if isinstance(self.default, str):
            if len(text) > high:
                raise ValueError(f"text of up to {high:,} characters")
            return text
        number = _attempt(type(self.default), text)
        if not low <= number <= high:
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            raise ValueError(f"{kind} from {low:,} to {high:,}")
        return number


def _attempt(convert: Callable[[str], float], text: str) -> float:
    try:
        return convert(text)
    except ValueError:
        return math.nan


def written(value: object) -> str:
    if isinstance(value, list):
        return ",".join(quote(item, safe="/ ") for item in value)
    return str(value).lower() if isinstance(value, bool) else str(value)


class ScopeKey(NamedTuple):
    source: str
    digest: str | None
    """Of an upload; None for a demo, and for an upload that is absent."""


@dataclass
class Choices:
    texts: dict[str, str] = field(default_factory=dict)
    unchecked: set[str] = field(default_factory=set)
    """Those from a link that no control has taken yet."""
    scope_keys: dict[str, ScopeKey] = field(default_factory=dict)
    """For each scope, the text to which its controls' values belong."""
    inactive: dict[tuple[str, ScopeKey], dict[str, str]] = field(default_factory=dict)
    """The values that belong to texts that are not in use."""

    @classmethod
    def from_link(cls, query: Mapping[str, str]) -> "Choices":
        return cls(dict(query), set(query))

    def store(self, name: str, value: object) -> None:
        self.texts[name] = written(value)
        self.unchecked.discard(name)

    def switch_scope(self, scope: str, key: ScopeKey) -> None:
        """Replace the values in `scope` with those that were entered for the text `key`."""
        previous = self.scope_keys.get(scope, key)
        self.scope_keys[scope] = key
        # A link's values for an absent upload belong to the upload that replaces it.
        if previous not in (key, ScopeKey(key.source, None)):
            names = [name for name in self.texts if name in CONTROLS_BY_SCOPE[scope]]
            self.inactive[scope, previous] = {name: self.texts.pop(name) for name in names}
        self.texts = self.inactive.pop((scope, key), {}) | self.texts

    def restore_values(self, previous: "Choices", linked_names: Container[str]) -> None:
        """Take over what an address does not carry: typed text and inactive values."""
        for name in {*self.texts, *previous.texts}:
            if name in TEXT_CONTROLS and name not in linked_names:
                self.texts.pop(name, None)
                if name in previous.texts:
                    self.store(name, previous.texts[name])
        self.inactive = previous.inactive | self.inactive

    def value(self, control: Control) -> tuple[Any, str | None]:
        """And a message, if a link's value is refused. One that went stale just gives way."""
        name, is_linked = control.name, control.name in self.unchecked
        self.unchecked.discard(name)
        if self.texts.get(name) == written(control.default):
            del self.texts[name]
        if control.is_text and not is_linked:  # It stays in its field, to be shortened.
            return self.texts.get(name, control.default), None
        try:
            return control.parse(self.texts[name]) if name in self.texts else control.default, None
        except ValueError as allowed:
            if not is_linked:
                return control.default, None
            refused = shortened(self.texts.pop(name), 60)
            return control.default, f"“{refused}” is not {allowed}."
