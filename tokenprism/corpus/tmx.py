"""Read a translation memory as a long table: id, language and text."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from tokenizers_impl import InputError
from tokenprism.corpus.files import SourceFile
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.records import too_deep
from tokenprism.corpus.table import Table, match_name, name_key
from tokenprism.wording import counted

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the formatting codes of the translated file, which are not its text.
_CODES = ("bpt", "ept", "it", "ph", "ut")


def read_tmx(file: SourceFile, text: str, encoding: str, options: ReadOptions) -> Table:
    """A text column that names a language gives that language alone."""
    rows: list[tuple[str, str, str]] = []
    spellings: dict[str, str] = {}
    codes = 0
    file.reserve_allocation(cell_count=text.count("<"))
    try:
        ends = (element for _, element in iterparse(io.StringIO(text.lstrip())))
        for number, unit in enumerate((each for each in ends if _tag(each) == "tu"), 1):
            for variant in unit.iterfind("{*}tuv"):
                language = variant.get(_LANGUAGE) or variant.get("lang") or ""
                segment = "".join(part for seg in variant.iterfind("{*}seg") for part in _text(seg))
                rows.append(
                    (str(number), spellings.setdefault(name_key(language), language), segment)
                )
            codes += sum(_tag(each) in _CODES for each in unit.iter())
            unit.clear()
    except DefusedXmlException:
        raise InputError(f"{file.name} declares XML entities, which are not expanded.") from None
    except ParseError as error:
        raise InputError(f"{file.name} is not well-formed XML: {error}.") from None
    except RecursionError:
        raise too_deep(file) from None

    names = ["id", "language", "text"]
    if only := match_name(options.text_column or "", filter(None, spellings.values())):
        rows, names[2] = [row for row in rows if row[1] == only], only
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    left_out = f", {counted(codes, 'formatting code')} left out" * bool(codes)
    return Table(file.name, columns, f"{encoding}, TMX{left_out}")


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for inner in element:
        if _tag(inner) not in _CODES:
            yield from _text(inner)
        yield inner.tail or ""
