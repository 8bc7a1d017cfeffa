"""The report's file: findings, settings, every screen, and the script that draws the charts."""

import base64
import hashlib
import platform
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from html import escape
from importlib.metadata import version
from importlib.resources import files

import altair as alt

from tokenizers_impl import InputError
from tokenizers_impl.storage import write_private_file
from tokenprism import __version__, host
from tokenprism.choices import Choices
from tokenprism.report.paper_page import PaperPage, RefusedChoiceError
from tokenprism.screens import SCREENS
from tokenprism.view import View
from tokenprism.wording import printable

_PACKAGES = ("altair", "icu4py", "numba", "numpy", "pandas", "regex", "tokenizers")
_BUNDLE = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); import sys, vl_convert as v; "
    "sys.stdout.buffer.write(v.javascript_bundle(vl_version=sys.argv[1]).encode())"
)


def report_of(view: View, choices: Choices, screens: Iterable[str] = SCREENS) -> str:
    """A screen that cannot be drawn says why, and the others still are."""
    pages = {}
    for screen in screens:
        pages[screen] = page = PaperPage(view, choices)
        try:
            page.draw(screen)
        except RefusedChoiceError:
            raise
        except InputError as error:
            page.opening = page.opening or str(error)
            page.error(str(error))

    findings = "".join(
        f'<dt><a href="#{screen}">{SCREENS[screen].title}</a></dt><dd>{_text(page.opening)}</dd>'
        for screen, page in pages.items()
    )
    sections = "".join(
        f'<section id="{screen}"><h2>{SCREENS[screen].title}</h2>{page}</section>'
        for screen, page in pages.items()
    )
    script = f"{_vega()}\n{_resource('report', 'charts.js')}"
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    title = f"Token Prism: {_text(view.corpus.name)}"
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" content="'
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'\">"
        f"<title>{title}</title><style>"
        f"{_resource('ui', 'tokens.css')}{_resource('report', 'style.css')}</style></head>"
        f"<body><h1>{title}</h1><h2>Findings</h2><dl>{findings}</dl>{sections}"
        f"<section><h2>Settings</h2>{_facts(view.study.settings.to_query(whole=True))}"
        f"<h2>Sources</h2>{_facts(_sources(view))}<h2>Versions</h2>{_facts(_versions())}</section>"
        f"<script>{script}</script></body></html>"
    )


def _sources(view: View) -> dict[str, str]:
    bench = view.study.bench
    return {
        "Corpus": " ".join([view.summary(), *view.corpus.notes]),
        "Corpus digest (SHA-256)": view.corpus.digest,
        "Parallel text": " ".join([f"{bench.parallel.name}.", *bench.parallel.notes]),
        "Parallel text digest": bench.parallel.corpus.digest,
        **{f"{name} (SHA-256)": each.digest for name, each in bench.pretrained.items()},
    }


def _versions() -> dict[str, str]:
    own = {"tokenprism": __version__, "Python": platform.python_version()}
    return own | {package: version(package) for package in _PACKAGES}


def _facts(facts: Mapping[str, str]) -> str:
    rows = (f"<dt>{_text(name)}</dt><dd>{_text(fact)}</dd>" for name, fact in facts.items())
    return f"<dl>{''.join(rows)}</dl>"


def _text(text: str) -> str:
    return escape(printable(text))


def _resource(package: str, name: str) -> str:
    return files(f"tokenprism.{package}").joinpath(name).read_text(encoding="utf-8")


@cache
def _vega() -> str:
    """Vega, Vega-Lite and Vega-Embed as one script. Making it takes seconds, so it is kept."""
    release = "_".join(alt.SCHEMA_VERSION.split(".")[:2])
    path = host.cache_folder() / f"vega-{release}-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_text(encoding="utf-8")
    # In a process of its own, which gives the JavaScript engine's memory back.
    script = subprocess.check_output([sys.executable, "-c", _BUNDLE, release]).replace(b"\r", b"")
    with suppress(OSError):
        write_private_file(path, script)
    return script.decode()
