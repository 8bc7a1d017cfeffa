"""Read plain text, as lines, as paragraphs or whole."""

from itertools import groupby

from tokenprism.corpus.table import Table, is_blank


def plain_table(name: str, text: str, unit: str, encoding: str | None = None) -> Table:
    documents = [text] if unit == "file" else lines_of(text)
    if unit == "paragraph":
        documents = ["\n".join(run) for blank, run in groupby(documents, is_blank) if not blank]
    facts = filter(None, [encoding, "plain text", f"a document for each {unit}"])
    return Table(name, {"": documents}, ", ".join(facts), is_plain=True)


def lines_of(text: str) -> list[str]:
    """Only a line feed ends a line: `str.splitlines` would also cut at U+2028 and the like."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines
