"""Tracks which reading options took effect, so that none is ignored silently."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tokenizers_impl import InputError
from tokenprism.wording import listed

_OPTION_SCOPES = {
    "text_column": ("--text-column", "tables with one text column"),
    "group_column": ("--group-column", "tables"),
    "header": ("--header/--no-header", "CSV, TSV, JSON and workbooks"),
    "encoding": ("--encoding", "text formats"),
    "delimiter": ("--delimiter", ".csv and .tsv files"),
    "sheet": ("--sheet", "workbooks"),
    "unit": ("--unit", "a plain-text corpus"),
    "languages": ("--language", "files of parallel text"),
    "id_column": ("--id-column", "a long table of parallel text"),
    "language_column": ("--language-column", "a long table of parallel text"),
}


@dataclass
class OptionUsage:
    applied_options: set[str] = field(default_factory=set)
    file_names: list[str] = field(default_factory=list)

    def reject_unused_options(self, arguments: Mapping[str, Any]) -> None:
        """Raise `InputError` for a reading option in `arguments` that applied to no file."""
        for name, (flag, scope) in _OPTION_SCOPES.items():
            if arguments.get(name) not in (None, ()) and name not in self.applied_options:
                inputs = listed(dict.fromkeys(self.file_names)) or "a demo or NTREX-128"
                raise InputError(f"{flag} applies only to {scope}, and has no effect on {inputs}.")
