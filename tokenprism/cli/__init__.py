"""The `tokenprism` command. Results go to stdout; progress and notes go to stderr."""

from pathlib import Path
from typing import Any

import click

from tokenizers_impl import ALGORITHMS, Recipe
from tokenprism import __version__
from tokenprism.cli import options
from tokenprism.cli.errors import CommandGroup
from tokenprism.cli.options import FILE
from tokenprism.screens import SCREENS


def _run(command: str, arguments: dict[str, Any]) -> None:
    from tokenprism.cli import commands  # Its libraries would slow --help down.

    getattr(commands, command)(commands.Request(arguments))


@click.group(cls=CommandGroup, context_settings={"show_default": True})
@click.version_option(__version__)
def main() -> None:
    """Train tokenizers on your own text and compare them."""


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("streamlit_options", metavar="[OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def app(streamlit_options: tuple[str, ...]) -> None:
    """Start the dashboard. OPTIONS are Streamlit's, such as --server.port 8600."""
    from tokenprism.cli.launch import launch  # No other command needs its imports.

    launch(streamlit_options)


@main.command()
@options.corpus
@click.option("--algorithm", type=click.Choice(ALGORITHMS), default=Recipe.algorithm)
@click.option("--output", type=FILE, default=Path("tokenizer.json"))
@options.vocab_size
@options.training
@options.reading
def train(**arguments: Any) -> None:
    """Train on all of FILE, and save a tokenizer.json."""
    _run("train", arguments)


@main.command()
@click.argument("text")
@options.pretrained(required=True)
@options.output_format
def encode(**arguments: Any) -> None:
    """Show the tokens of TEXT."""
    _run("encode", arguments)


@main.command()
@options.study
@options.vocab_size
@options.evaluated
@click.option("--group-column", help="Give a row for each value of this column.")
@options.output_format
def compare(**arguments: Any) -> None:
    """Train on four fifths of FILE, and measure the rest."""
    _run("compare", arguments)


@main.command()
@options.files
@options.tokenizers
@click.option("--reference", required=True, help="The language that the others are set against.")
@click.option("--train", type=FILE, multiple=True, help="Train on this, not on half of FILE.")
@click.option("--mix", is_flag=True, help="Train on --train and on half of FILE together.")
@options.parallel
@options.vocab_size
@options.training
@options.reading
@options.output_format
def tax(**arguments: Any) -> None:
    """Token tax on parallel text: a FILE for each language, one table, a TMX file, or --ntrex."""
    _run("tax", arguments)


@main.command()
@options.study
@click.option(
    "--vocab-size",
    "sizes",
    type=int,
    multiple=True,
    help="Repeatable.  [default: 12 from 500 to 32000]",
)
@options.evaluated
@options.output_format
def sweep(**arguments: Any) -> None:
    """Measure each algorithm at several vocabulary sizes."""
    _run("sweep", arguments)


@main.command()
@options.study
@options.vocab_size
@options.screens
@click.option(
    "--screen",
    "screens",
    type=click.Choice(SCREENS),
    multiple=True,
    help="Repeatable.  [default: all]",
)
@click.option("--output", type=FILE, default=Path("report.html"))
def report(**arguments: Any) -> None:
    """Write every screen into one HTML file, which opens with no network."""
    _run("report", arguments)


@main.command()
@click.argument("screen", type=click.Choice(SCREENS), metavar="SCREEN")
@options.study
@options.vocab_size
@options.screens
@click.option("--table", help="Which of the screen's tables.  [default: the first]")
@options.output_format
def screen(**arguments: Any) -> None:
    """Give the finding and a table of one of the app's screens, such as cost or digits."""
    _run("screen", arguments)
