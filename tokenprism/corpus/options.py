"""What a user may say about how files are read. Whatever is None is guessed."""

from dataclasses import dataclass

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
UNITS = ("line", "paragraph", "file")
PARALLEL_OPTIONS = ("languages", "id_column", "language_column")
COLUMN_OPTIONS = ("text_column", "group_column", "id_column", "language_column")


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    group_column: str | None = None
    """None for no groups."""
    header: bool | None = None
    """Whether a CSV, TSV or sheet has a header row."""
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    unit: str = UNITS[0]
    """What a document of plain text is."""
    languages: tuple[str, ...] = ()
    """Those of a table of parallel text to use."""
    id_column: str | None = None
    language_column: str | None = None
    """With `id_column`, of a long table of parallel text."""

    @property
    def column_names(self) -> list[str]:
        """Those that were asked for, which tell where the header is."""
        names = self.text_column, self.group_column, self.id_column, self.language_column
        return [name for name in names if name]
