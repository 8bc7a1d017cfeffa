"""Groups of options that commands share. Their names are those of the fields that they fill."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tokenizers_impl import ALGORITHMS, DIGIT_RULES, PRETOKENIZERS, Recipe
from tokenizers_impl.wordpiece import WORDPIECE_SCORES
from tokenprism.catalogue import CATALOGUE
from tokenprism.corpus.options import DELIMITERS, UNITS

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

FILE = click.Path(path_type=Path)


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _delimiter(context: click.Context, parameter: click.Parameter, name: str | None) -> Any:
    return next((sign for sign, each in DELIMITERS.items() if each == name), None)


def pretrained(required: bool = False) -> Decorator:
    short_names = ", ".join(entry.short_name for entry in CATALOGUE.values())
    return click.option(
        "--pretrained",
        metavar="NAME_OR_FILE",
        multiple=True,
        required=required,
        help=f"A tokenizer.json, a Hugging Face name, or one of {short_names}. Repeatable.",
    )


files = click.argument("files", metavar="FILE...", nargs=-1, type=FILE)

output_format = click.option(
    "--format", type=click.Choice(["table", "csv", "json"]), default="table"
)

tokenizers = _together(
    click.option(
        "--algorithm",
        "algorithms",
        type=click.Choice(ALGORITHMS),
        multiple=True,
        help="Repeatable.  [default: the base six, or none with --pretrained]",
    ),
    pretrained(),
)

training = _together(
    click.option("--pretokenizer", type=click.Choice(PRETOKENIZERS), default=Recipe.pretokenizer),
    click.option("--digits", type=click.Choice(DIGIT_RULES), help="[default: the pre-tokenizer's]"),
    click.option("--nfc/--no-nfc", default=Recipe.nfc, help="Compose characters first."),
    click.option("--lowercase", is_flag=True, help="Lower-case the text first."),
    click.option("--min-count", default=Recipe.min_count, help="For word: drop rarer words."),
    click.option(
        "--wordpiece-score", type=click.Choice(WORDPIECE_SCORES), default=Recipe.wordpiece_score
    ),
    click.option("--transition", default=Recipe.transition, help="For superbpe: from 0 to 1."),
    click.option(
        "--language-exponent",
        default=Recipe.language_exponent,
        help="Below 1, repeat smaller languages.",
    ),
    click.option(
        "--dev",
        type=FILE,
        multiple=True,
        help="Parallel text that guides parity-bpe and the exponent.",
    ),
)

reading = _together(
    click.option("--text-column", help="In tables.  [default: guessed]"),
    click.option("--header/--no-header", default=None, help="In tables.  [default: guessed]"),
    click.option(
        "--delimiter",
        type=click.Choice(DELIMITERS.values()),
        callback=_delimiter,
        help="In CSV and TSV.  [default: guessed]",
    ),
    click.option("--encoding", help="Such as utf-8 or cp1252.  [default: guessed]"),
    click.option("--sheet", help="In workbooks.  [default: the one with the most text]"),
    click.option(
        "--unit", type=click.Choice(UNITS), help="A document of plain text.  [default: line]"
    ),
)

parallel = _together(
    click.option(
        "--ntrex",
        metavar="LANGUAGES",
        multiple=True,
        help="Download these languages of NTREX-128, such as hin,swa, or all.",
    ),
    click.option("--language", "languages", multiple=True, help="Use only these. Repeatable."),
    click.option("--id-column", help="In a long table.  [default: guessed]"),
    click.option("--language-column", help="In a long table.  [default: guessed]"),
)

vocab_size = click.option(
    "--vocab-size", default=Recipe.vocab_size, help="Special tokens included."
)

evaluated = click.option(
    "--eval", "evaluated", type=FILE, help="Train on all of FILE, and measure the rest of this."
)

corpus = _together(
    files,
    click.option(
        "--demo", "corpus", metavar="ID", help="A demo, such as speeches, in place of FILE."
    ),
)

study = _together(
    corpus,
    tokenizers,
    click.option(
        "--sample", type=click.IntRange(1, 100), default=100, help="Per cent of FILE to use."
    ),
    click.option(
        "--parallel",
        "parallel_files",
        type=FILE,
        multiple=True,
        help="For figures across languages.  [default: the bundled text]",
    ),
    parallel,
    training,
    reading,
)

screens = _together(
    click.option("--group-column", help="In tables."),
    click.option("--second", type=FILE, multiple=True, help="A second corpus, for the OOV screen."),
    click.option(
        "--choose", metavar="NAME=VALUE", multiple=True, help="A control's value, as in a link."
    ),
)
