"""What a screen is written on. The app makes widgets and charts of it, and the report HTML.

Text given to a page is shown as typed, except where it says Markdown.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple, ParamSpec

import pandas as pd

from tokenizers_impl import InputError
from tokenizers_impl.pipeline import TrainedTokenizer
from tokenprism import findings
from tokenprism.catalogue import label_of
from tokenprism.charts import comparison, tax
from tokenprism.charts.specs import Spec, spec_of
from tokenprism.charts.style import AnyChart
from tokenprism.choices import Choices, Control, written
from tokenprism.corpus.holdout import Method
from tokenprism.study import Study
from tokenprism.ui.markup import bullets, paragraph
from tokenprism.view import View

Arguments = ParamSpec("Arguments")
Area = AbstractContextManager[Any]
Width = int | Literal["stretch"]

LANGUAGES_CHARTED = 25


class TokenizerDownload(NamedTuple):
    label: str
    """In the project's own words: a button reads it as Markdown."""
    file_stem: str
    tokenizer: TrainedTokenizer


def list_downloads(study: Study) -> list[TokenizerDownload]:
    """Return a download for each algorithm that `study` trains."""
    algorithms = study.settings.algorithms
    return [TokenizerDownload(label_of(name), name, study.trained(name)) for name in algorithms]


class Page(ABC):
    def __init__(self, view: View, choices: Choices) -> None:
        self.view, self.study, self._choices = view, view.study, choices
        self.shown: dict[str, str] = {}
        """The value of each control so far, as a link has it."""
        self.changed: dict[str, str] = {}
        """Those of them that are not the default."""

    def select_screen(self, screen: str) -> None:
        """Switch to the view that `screen` needs. Call it before drawing."""
        self.view = self.view.adapt_to_screen(screen)
        self.study = self.view.study

    @abstractmethod
    def html(self, markup: str) -> None: ...

    @abstractmethod
    def heading(self, text: str) -> None:
        """Markdown."""

    @abstractmethod
    def folded(self, label: str, markdown: str, icon: str | None = None) -> None: ...

    @abstractmethod
    def table(
        self,
        figures: pd.DataFrame,
        name: str,
        columns: Sequence[str] | None = None,
        folded: str | None = None,
    ) -> None:
        """With a download as `name`.csv, and under the label `folded` if there is one."""

    @abstractmethod
    def slot(self) -> Area:
        """A place to fill later."""

    @abstractmethod
    def row(self) -> Area:
        """For controls, side by side."""

    @abstractmethod
    def columns(self, *widths: int) -> Sequence[Area]: ...

    @abstractmethod
    def refuse(self, name: str, reason: str) -> None:
        """The value that a link or a command gave for this control cannot be used."""

    @abstractmethod
    def _chart(self, spec: Spec) -> None: ...

    @abstractmethod
    def _control(self, control: Control, value: Any) -> None: ...

    def inputs(self, place: str) -> None:  # noqa: B027
        """In the app, the controls for the files that go to this place."""

    def offer(self, label: str, **settings: Any) -> None:  # noqa: B027
        """In the app, a button that changes the settings."""

    def downloads(self, files: Sequence[TokenizerDownload], heading: str = "") -> None:  # noqa: B027
        """In the app, a button for each."""

    def finding(self, text: str) -> None:
        self.html(paragraph(text, "finding"))

    def text(self, text: str) -> None:
        self.html(paragraph(text, "text"))

    def note(self, *sentences: str) -> None:
        if sentences:
            self.html(paragraph(" ".join(sentences), "note"))

    def warnings(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.html(paragraph(text, "warning"))

    def error(self, text: str) -> None:
        self.html(paragraph(text, "error"))

    def lead(self, finding: str, reasons: Sequence[str] = ()) -> None:
        """The finding, the reasons for it, and what it was measured on."""
        split = self.view.split
        is_flattering = split.method is Method.ITSELF
        self.finding(finding)
        if reasons:
            self.html(bullets(reasons))
        self.note(
            self.view.summary(),
            *[split.describe()] * (not is_flattering),
            *findings.lossy_note(self.study.tokenizers()),
        )
        self.warnings([split.describe()] * is_flattering + findings.alphabet_note(self.study))
        self.warnings(findings.format_parity_note(self.study))

    def method(self, markdown: str) -> None:
        self.folded("How this is measured", markdown, "straighten")

    def self_check(self, answers: Mapping[str, str]) -> None:
        self.heading("Check yourself")
        for question, answer in answers.items():
            self.folded(question, answer, "help")

    def chart(
        self, draw: Callable[Arguments, AnyChart], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> None:
        """Takes the function, so that a chart that was drawn before is not built again."""
        self._chart(spec_of(self.study.workspace, draw, args, kwargs))

    def bar_panels(self, figures: pd.DataFrame, *columns: str, rows: str = "tokenizer") -> None:
        for area, column in zip(self.columns(*[1] * len(columns)), columns, strict=True):
            with area:
                # Only what it shows, so that a change in another column does not redraw it.
                wanted = "tokenizer", rows, column, f"{column}_low", f"{column}_high", "chars_lost"
                self.chart(
                    comparison.bars,
                    figures[[each for each in figures if each in wanted]],
                    column,
                    rows,
                )

    def choose(
        self,
        label: str,
        name: str,
        options: Mapping[str, str],
        default: str | None = None,
        width: Width = 280,
    ) -> str:
        """A select box, which shows users' text as typed. The default's default is the first."""
        first = default if default in options else next(iter(options))
        return str(self._ask(Control("one", label, name, first, options, width=width)))

    def choose_tokenizer(
        self, name: str, preferred: str = "byte-bpe", among: Sequence[str] | None = None
    ) -> str:
        names = among or self.study.names
        return self.choose("Tokenizer", name, {each: label_of(each) for each in names}, preferred)

    def choose_reference(self, label: str = "Reference language") -> str:
        parallel = self.study.bench.parallel
        by_label = dict(sorted(parallel.labels.items(), key=lambda item: item[1]))
        return self.choose(label, "reference", by_label, parallel.likely_reference())

    def choose_languages(self, taxes: pd.DataFrame, reference: str) -> list[str]:
        """Those of one tokenizer's taxes to chart, dearest first. It asks only if they are many."""
        if len(taxes) <= LANGUAGES_CHARTED + 5:
            return tax.ranking(taxes)
        ends = {end: f"{end.title()} {LANGUAGES_CHARTED}" for end in ("dearest", "cheapest")}
        with self.row():
            end = self.segments("Charted", "charted", ends | {"all": f"All {len(taxes)}"})
            picked = self.choose_many("And these", "also", self.study.bench.parallel.labels)
        return tax.shortlist(taxes, end, LANGUAGES_CHARTED, [reference, *picked])

    def choose_many(
        self, label: str, name: str, options: Mapping[str, str], default: Sequence[str] = ()
    ) -> list[str]:
        return list(self._ask(Control("many", label, name, list(default), options)))

    def segments(self, label: str, name: str, options: Mapping[str, str]) -> str:
        """Buttons, whose labels are Markdown. The first is the default."""
        return str(self._ask(Control("segments", label, name, next(iter(options)), options)))

    def toggle(self, label: str, name: str, hint: str | None = None) -> bool:
        return bool(self._ask(Control("toggle", label, name, False, _YES_OR_NO, hint=hint)))

    def slider(
        self, label: str, name: str, low: int, high: int, default: int, width: Width = "stretch"
    ) -> int:
        if low >= high:
            return low
        return int(
            self._ask(Control("slider", label, name, default, None, (low, high), None, width))
        )

    def stepper(self, label: str, name: str, low: int, high: int) -> int:
        """A slider, and beside it a number that moves one step at a time."""
        if low >= high:
            return low
        return int(self._ask(Control("stepper", label, name, low, None, (low, high))))

    def steps(self, label: str, name: str, options: Sequence[float], default: float) -> Any:
        labels = {option: f"{option:,}" for option in options}
        return self._ask(Control("steps", label, name, default, labels, width=340))

    def number(
        self, label: str, name: str, low: float, high: float, default: float, **looks: Any
    ) -> Any:
        """A whole number if the default is one."""
        looks.setdefault("width", 190)
        return self._ask(Control("number", label, name, default, None, (low, high), **looks))

    def typed(
        self, label: str, name: str, default: str, limit: int, lines: bool = False, **looks: Any
    ) -> str:
        control = Control(
            "lines" if lines else "text", label, name, default, None, (0, limit), **looks
        )
        text = str(self._ask(control))
        if len(text) > limit:
            raise InputError(
                f"The text has {len(text):,} characters, and this field takes {limit:,}. Shorten "
                "it, or use “Or paste text” in the sidebar to measure it as a corpus."
            )
        return text

    def _ask(self, control: Control) -> Any:
        value, problem = self._choices.value(control)
        self.shown[control.name] = written(value)
        if value != control.default:
            self.changed[control.name] = written(value)
        self._control(control, value)
        if problem:
            self.refuse(control.name, problem)
        return value


def serve(screen: str, draw: Callable[[Page], None]) -> None:
    """Run a screen in the app. The report and the command line do without Streamlit."""
    from tokenprism.ui import frame

    frame.serve(screen, draw)


_YES_OR_NO = {False: "no", True: "yes"}
