"""A text's tokens as a row of chips. Every piece of text is escaped here."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

import regex

from tokenizers_impl import Encoding, Tokenizer
from tokenizers_impl.arrays import Ints
from tokenprism.catalogue import label_of
from tokenprism.metrics.agreement import Stretch, cluster_bounds
from tokenprism.study import Study
from tokenprism.ui.markup import heading, isolated, shade, tinted
from tokenprism.wording import counted, visible

MAX_CHIPS = 600

_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_BYTE = regex.compile(r"<0x([0-9A-F]{2})>")


@dataclass(frozen=True)
class Chips:
    text: str
    encoding: Encoding
    hints: Sequence[str] = ()
    """For each token, what hovering over it tells."""
    stretches: Sequence[Stretch] = ()
    """Chips in the disputed ones are marked."""
    show_ids: bool = False

    @classmethod
    def of(cls, text: str, tokenizer: Tokenizer, frequencies: Ints | None = None) -> "Chips":
        encoding, hints = tokenizer.encode(text), []
        for token in encoding.ids:
            spelling = tokenizer.spelling(token).hex(" ").upper()
            facts = [f"id {token}", f"bytes {spelling}" * bool(spelling)]
            if frequencies is not None:
                facts.append(f"{counted(frequencies[token], 'time')} in the corpus")
            hints.append(" · ".join(filter(None, facts)))
        return cls(text, encoding, hints)

    @classmethod
    def of_spans(cls, text: str, spans: list[tuple[int, int]]) -> "Chips":
        tokens = [text.encode()[start:end].decode() for start, end in spans]
        return cls(text, Encoding([], tokens, spans, [False] * len(spans)))

    def row(self, title: str, name: str, remark: str = "") -> str:
        """`name` gives the colour."""
        unknown = sum(self.encoding.unknown)
        facts = [counted(len(self.encoding.spans), "token"), f"{unknown:,} unknown" * bool(unknown)]
        detail = ", ".join(filter(None, [*facts, remark]))
        return f'<div class="tp-row" {tinted(name)}>{heading(title, detail)}{self.lines()}</div>'

    def lines(self) -> str:
        """Each line of the text runs in its own direction."""
        source, groups = self.text.encode(), list(self._whole_characters())
        lines: list[tuple[str, list[str]]] = []
        line_end = -1
        for number, group in enumerate(groups[:MAX_CHIPS]):
            start = min(self.encoding.spans[group[0]][0], len(source))
            if start > line_end:
                found = source.find(b"\n", start)
                line_end = found if found >= 0 else len(source)
                is_reversed = _RIGHT_TO_LEFT.match(source[start:line_end].decode(errors="ignore"))
                lines.append(("rtl" if is_reversed else "ltr", []))
            lines[-1][1].append(self._chip(source, group, number % 2 == 1))
        if len(groups) > MAX_CHIPS:
            more = len(self.encoding.spans) - groups[MAX_CHIPS].start
            lines[-1][1].append(f"<span>… {more:,} more</span>")
        body = "".join(
            f'<div class="tp-chips" dir="{way}">{"".join(chips)}</div>' for way, chips in lines
        )
        return f'<div class="tp-lines">{body}</div>'

    def _whole_characters(self) -> Iterator[range]:
        """The tokens in groups, each as short as it can be without cutting what reads as one."""
        spans, bounds, first = self.encoding.spans, set(cluster_bounds(self.text)), 0
        for index, (_, end) in enumerate(spans, 1):
            if index == len(spans) or (spans[index][0] >= end and end in bounds):
                yield range(first, index)
                first = index

    def _chip(self, source: bytes, group: range, odd: bool) -> str:
        """A token; or the text that several tokens or an unknown one stand for, over those."""
        tokens, spans = self.encoding.tokens, self.encoding.spans
        covered = source[spans[group[0]][0] : spans[group[-1]][1]]
        is_unknown = any(self.encoding.unknown[index] for index in group)
        if len(group) == 1 and not is_unknown:
            content = isolated(tokens[group[0]])
        else:
            parts = "".join(
                f"<span{self._hint([index])}>{isolated(_BYTE.sub(_spaced, tokens[index]))}</span>"
                for index in group
            )
            kind = " tp-bytes" * (is_unknown or any(_BYTE.search(tokens[index]) for index in group))
            whole = escape(visible(covered.decode(errors="ignore")))
            content = f'<bdi>{whole}</bdi><span class="tp-parts{kind}">{parts}</span>'
        if self.show_ids and self.encoding.ids:
            content += (
                f'<small dir="ltr">{" ".join(str(self.encoding.ids[n]) for n in group)}</small>'
            )
        first_letter = spans[group[-1]][1] - len(covered.lstrip())
        at = bisect_right(self.stretches, (first_letter, len(source) + 1)) - 1
        is_disputed = covered.strip() and at >= 0 and self.stretches[at].is_disputed
        classes = f"tp-chip{shade(odd, is_unknown)}{' tp-disputed' * bool(is_disputed)}"
        return f'<span class="{classes}"{self._hint(group)}>{content}</span>'

    def _hint(self, group: Sequence[int]) -> str:
        hint = "\n".join(self.hints[index] for index in group[:12]) if self.hints else ""
        return f' title="{escape(hint)}"' * bool(hint)


def chip_row(title: str, name: str, text: str, tokenizer: Tokenizer) -> str:
    return Chips.of(text, tokenizer).row(title, name, "lossy" * bool(tokenizer.changes))


def chip_rows(study: Study, text: str) -> str:
    """One for each of the study's tokenizers."""

    def rows() -> str:
        return "".join(
            chip_row(label_of(n), n, text, each) for n, each in study.tokenizers().items()
        )

    return study.together(("chips", text), rows)


def disputes_row(text: str, stretches: Sequence[Stretch]) -> str:
    """The text as it reads, with the stretches marked that tokenizers cut differently."""
    source, parts = text.encode(), []
    for start, end, is_disputed in stretches:
        stretch = source[start:end].decode()
        core = stretch.rstrip()
        marked = f'<span class="tp-disputed">{escape(core)}</span>' if is_disputed else escape(core)
        parts.append(marked + escape(stretch[len(core) :]))
    disputed = sum(each.is_disputed for each in stretches)
    title = heading("Disagreements", f"{disputed:,} of {len(stretches):,} stretches")
    return f'<div class="tp-row">{title}<div class="tp-lines tp-prose">{"".join(parts)}</div></div>'


def word_cards(
    words: Sequence[tuple[str, int]], name: str, tokenizer: Tokenizer, new_id: int
) -> str:
    """Each word's tokens and its count. Those with `new_id` stand out."""
    cards = []
    for (word, count), ids in zip(
        words, tokenizer.ids(word for word, _ in words).tolist(), strict=True
    ):
        chips = "".join(
            f'<span class="tp-chip{" tp-new" * (token == new_id)}">'
            f"{isolated(_BYTE.sub(_spaced, tokenizer.vocabulary[token]))}</span>"
            for token in ids[:40]
        )
        way = "rtl" if _RIGHT_TO_LEFT.match(word) else "ltr"
        cards.append(
            f'<div class="tp-chips tp-word" dir="{way}">{chips}<small dir="ltr">'
            f"×{count:,}</small></div>"
        )
    return f'<div class="tp-cards" {tinted(name)}>{"".join(cards)}</div>'


def _spaced(byte: "regex.Match[str]") -> str:
    return byte[1] + "·" * byte.string.startswith("<0x", byte.end())
