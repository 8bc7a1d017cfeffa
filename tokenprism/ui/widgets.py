"""Widgets that show a value of the visit, and hand any change back.

A widget gets its value once, when it is made: a value sent on every run would undo whatever the
visitor entered while that run was on its way. If the value changes elsewhere, a new widget takes
the old one's place.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from tokenprism.ui.session import get_references, visit

Widget = Callable[..., Any]


class Binding(NamedTuple):
    name: str
    value: Any
    store: Callable[[Any], None]
    uses_uploads: bool = False
    """Whether `store` references the visitor's files."""


def setting(name: str) -> Binding:
    """To one of the `Settings`."""
    return Binding(name, getattr(visit().settings, name), lambda new: visit().change(**{name: new}))


def entry(widget: Widget, label: str, binding: Binding, **looks: Any) -> None:
    """For a number, a text or a switch."""
    widget(label, value=binding.value, **_following(binding), **looks)


def one_of(
    widget: Widget, label: str, binding: Binding, options: Mapping[Any, str], **looks: Any
) -> None:
    """`options` gives each id's label. The widget holds the label, as the browser does."""
    value, store = binding.value, binding.store
    ids, shown = _ids_by_label(options), options[value]
    if widget == st.selectbox:
        looks["index"] = list(ids).index(shown)
    else:
        looks["value" if widget == st.select_slider else "default"] = shown
    by_label = binding._replace(value=shown, store=lambda text: store(ids.get(text, value)))
    widget(label, list(ids), **_following(by_label), **looks)


def many_of(
    widget: Widget, label: str, binding: Binding, options: Mapping[Any, str], **looks: Any
) -> None:
    """An entry that the visitor adds to the options is its own id."""
    values, store = binding.value, binding.store
    ids, shown = _ids_by_label(options), [options[value] for value in values]
    by_label = binding._replace(
        value=shown, store=lambda texts: store([ids.get(text, text) for text in texts])
    )
    widget(label, list(ids), default=shown, **_following(by_label), **looks)


def _ids_by_label(options: Mapping[Any, str]) -> dict[str, Any]:
    return {label: option for option, label in options.items()}


@dataclass
class _Drawn:
    """A widget as the browser has it."""

    key: str
    value: Any
    store: Callable[[Any], None] | None = None
    """None once it has left the screen."""
    run: int = 0
    """The last that drew it."""
    uses_uploads: bool = False

    def holds(self, value: Any) -> bool:
        if isinstance(value, list):  # It comes in the order of the clicks.
            return set(value) == set(self.value)
        return bool(value == self.value)

    def receive(self) -> None:
        # A widget that is on its way out goes on sending its old value.
        sent = st.session_state.get(self.key, self.value)
        if self.store and not self.holds(sent):
            self.value = sent
            self.store(sent)


@contextmanager
def drawing() -> Iterator[None]:
    """Around a run. Streamlit never lets go of a callback, and a store may hold a visitor's files.

    A run that is cut short leaves the earlier widgets on the screen, so they keep their stores.
    """
    run = st.session_state["run"] = st.session_state.get("run", 0) + 1
    yield
    for widget in list(get_references().widgets.values()):
        if widget.run < run:
            widget.store = None


def _following(binding: Binding) -> dict[str, Any]:
    name, value, store, uses_uploads = binding
    widgets: dict[str, _Drawn] = get_references().widgets
    if name in widgets and not widgets[name].holds(value):
        widgets.pop(name).store = None
    widget = widgets.setdefault(name, _Drawn(f"{name}-{uuid4().hex}", value))
    widget.store, widget.run, widget.uses_uploads = store, st.session_state["run"], uses_uploads
    return {"key": widget.key, "on_change": widget.receive}
