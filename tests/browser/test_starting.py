import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.browser.driver import serving, visiting
from tokenprism.paths import APP_ROOT
from tokenprism.screens import SCREENS

CHOICES = {
    "overview": "sentence=a+zebra",
    "corpus": "",
    "oov": "oov-tokenizer=byte-bpe&second=parallel",
    "fertility": "fertility-tokenizer=bpe",
    "tax": "reference=deu_Latn&train=mix",
    "digits": "sum=12%2B30",
    "playground": "example=hindi&ids=true",
    "pipeline": "held-out=3&padding=-2",
    "training": "algorithm=wordpiece&step-corpus=7",
    "vocabulary": "search=re&order=long",
    "vectors": "find=self&window=5",
    "softmax": "pad=left&causal=true&draw=4",
    "size": "width=64&largest=2000",
    "cost": "price=2.5&share-1=80.0",
    "remedies": "exponent=0.5&why-language=tha_Thai",
}
FROM_A_CLONE = [sys.executable, "-m", "streamlit", "run", "streamlit_app.py"]


def test_a_link_to_each_screen_shows_the_same_figures_after_a_restart(browser, visitor):
    seen = {}
    with serving(APP_ROOT, FROM_A_CLONE) as first:
        for screen, choices in CHOICES.items():
            path = screen.replace("overview", "")
            visitor.open(
                f"{first}/{path}?corpus=python&algorithms=bpe,byte-bpe&vocab_size=900&{choices}"
            )
            visitor.is_filled(screen)
            assert set(parse_qsl(choices)) <= set(parse_qsl(urlsplit(visitor.page.url).query))
            seen[screen] = visitor.figures(), visitor.page.url, visitor.link()
        assert all(request.startswith((first, "data:", "blob:")) for request in visitor.requests)
    assert list(seen) == list(SCREENS)

    # From the last, so that a deep link is the first thing that the server is asked for.
    with serving(APP_ROOT, FROM_A_CLONE) as second:
        for screen, (figures, address, link) in reversed(seen.items()):
            assert "pretokenizer=unicode" in link
            for url in (address, link):
                with visiting(browser) as other:
                    other.open(url.replace(first, second))
                    expect(other.main.get_by_role("heading", level=1)).to_have_text(
                        SCREENS[screen].title
                    )
                    expect(other.sidebar.get_by_role("link")).to_have_count(len(SCREENS))
                    assert other.figures() == figures, url


def test_the_installed_wheel_runs_from_any_folder(visitor, tmp_path):
    site = tmp_path / "site"
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, APP_ROOT]
    subprocess.run(build, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, wheel], check=True)
    top_level = {path.name for path in site.iterdir() if path.suffix != ".dist-info"}
    assert top_level == {"bin", "tokenizers_impl", "tokenprism"}

    # Only the installed copy can show this.
    (site / "tokenprism/app/data/by_hand/held_out.txt").write_text("the installed copy")
    with serving(tmp_path, [site / "bin" / "tokenprism", "app"], PYTHONPATH=str(site)) as url:
        visitor.open(f"{url}/oov?corpus=by-hand&algorithms=word")
        visitor.sees("measured on 1 held-out document")
        expect(visitor.sidebar.get_by_role("link")).to_have_count(len(SCREENS))
        visitor.go_to("Token tax")
        visitor.sees("model-translated")
