"""Shares, the report, the command, and a server with several visitors or little memory."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks import visitor as protocol
from tests.browser.driver import serving, visiting
from tests.browser.test_using import MARKUP
from tokenizers_impl import train
from tokenprism.paths import APP_ROOT
from tokenprism.screens import SCREENS

TICKETS = APP_ROOT / "docs" / "tickets.csv"
SHARE = "Share with my data"


def test_a_shared_upload_outlives_a_restart_until_its_maker_deletes_it(browser, visitor, tmp_path):
    folder = tmp_path / "shares"
    with serving(tmp_path, TOKENPRISM_SHARE_DIR=str(folder)) as first:
        visitor.open(f"{first}/cost?corpus=by-hand&algorithms=bpe&price=3.0")
        visitor.upload(TICKETS)
        visitor.sees("tickets.csv: 120 documents")
        visitor.upload_tokenizer("mine", train(["a"]).to_json())
        figures, unshared = visitor.figures(), visitor.link()
        assert not list(tmp_path.rglob("*"))

        expect(visitor.popover(SHARE)).to_contain_text("Anyone who has the link can read all of it")
        visitor.popover(SHARE).get_by_role("button", name="Store it").click()
        expect(visitor.popover(SHARE).locator("code")).to_have_count(2)
        link, private = visitor.link(SHARE), visitor.link(SHARE, 1)
        assert "share=" in visitor.page.url
        assert "delete_key" not in link + visitor.page.url

    with serving(tmp_path, TOKENPRISM_SHARE_DIR=str(folder)) as second:
        link, private, unshared = (url.replace(first, second) for url in (link, private, unshared))
        with visiting(browser) as stranger:
            stranger.open(unshared)
            expect(stranger.error).to_contain_text("made from an upload that did not come with it")
            expect(stranger.finding).to_have_count(0)
        with visiting(browser) as recipient:
            recipient.open(link)
            assert recipient.figures() == figures
            expect(recipient.popover(SHARE).locator("code")).to_have_count(1)
            expect(recipient.page.get_by_role("button", name="Delete this share")).to_have_count(0)
            recipient.page.keyboard.press("Escape")
            recipient.go_to("Vocabulary")
            recipient.open(recipient.page.url)
            recipient.sees("tickets.csv: 120 documents")
        with visiting(browser) as maker:
            maker.open(private)
            assert "delete_key" not in maker.page.url
            maker.popover(SHARE).get_by_role("button", name="Delete this share").click()
            expect(maker.popover(SHARE)).to_contain_text("Store it")
            assert not list(folder.iterdir())
            maker.open(link)
            expect(maker.error.first).to_contain_text("has expired or was deleted")
            expect(maker.finding).to_have_count(0)


def test_two_visitors_whose_large_uploads_differ_in_one_row(browser, server):
    rows = [f"row {number} has these same few words" for number in range(120_000)]
    with visiting(browser) as one, visiting(browser) as two:
        for person, middle in ((one, "alpha"), (two, "omega")):
            person.open(f"{server}/vocabulary?corpus=by-hand&algorithms=word&search=zz")
            rows[60_000] = f"{middle}zz and some more words to fill it"
            person.upload({"same.txt": "\n".join(rows)})
        for person in (one, two):
            person.sees("same.txt: 120,000 documents")
        assert [[row["token"] for row in each.download()] for each in (one, two)] == [
            ["alphazz"],
            ["omegazz"],
        ]


def test_the_buttons_copy_the_link_and_the_command(browser, server):
    with visiting(browser, permissions=["clipboard-read"]) as visitor:
        visitor.open(f"{server}/oov?corpus=by-hand&algorithms=word")
        for label in ("Copy link", "Command", "Copy link"):
            visitor.popover(label).get_by_role("button", name="Copy").click()
            assert visitor.page.evaluate("navigator.clipboard.readText()") == visitor.link(label)


def test_a_small_host_offers_a_sample_and_can_forbid_sharing(visitor, tmp_path, shared):
    with serving(tmp_path, TOKENPRISM_MEMORY_MB="700", TOKENPRISM_SHARING="off") as url:
        visitor.open(f"{url}?corpus=by-hand&algorithms=byte-bpe")
        visitor.upload(shared / "bench" / "chinese_japanese.txt.xz")
        visitor.sees("MB of memory, and the server has")
        visitor.main.get_by_role("button", name="Use a random sample").click()
        visitor.sees("That is a random sample of")
        visitor.is_filled("overview")
        assert "sample=" in visitor.page.url
        expect(visitor.main.get_by_role("button", name=SHARE)).to_have_count(0)


@pytest.mark.parametrize(
    "path", ["?vocab_size=400", "tax?train=mix&reference=deu_Latn", "cost?price=7.0&lowercase=true"]
)
def test_the_command_gives_the_screen_s_figures(visitor, server, path):
    visitor.open(f"{server}/{path}&corpus=by-hand&algorithms=byte-bpe,word")
    visitor.upload(TICKETS)
    visitor.sees("tickets.csv")
    command = [sys.executable, "-m", *shlex.split(visitor.link("Command")), "--format=json"]
    rows = json.loads(subprocess.check_output(command, cwd=TICKETS.parent))
    column = "monthly_tokens" if "cost" in path else "tokens"
    shown = [row[column] and pytest.approx(float(row[column])) for row in visitor.download()]
    assert [row[column] or "" for row in rows] == shown


def test_the_report_opens_with_no_network_and_keeps_text_as_text(
    browser, visitor, server, tmp_path
):
    hostile = f"</script><img src=x.png><!-- {MARKUP}"
    rows = "".join(f"{hostile} {number} words,{hostile}{number % 2}\n" for number in range(60))
    visitor.open(
        f"{server}?corpus=by-hand&pretokenizer=whitespace&algorithms=word,byte-bpe&sentence=typed+here"
    )
    visitor.upload({"<b>a.csv": f"text,language\n{rows}"})
    visitor.sees("<b>a.csv: 60 documents")
    finding = visitor.finding.inner_text()
    (path := tmp_path / "report.html").write_bytes(visitor.save("Report").read_bytes())

    with visiting(browser, offline=True) as reader:
        page, logged = reader.page, []
        page.on("console", lambda message: message.type == "error" and logged.append(message.text))
        page.goto(path.as_uri())
        expect(page.locator(".chart:not(:has(svg .role-mark))")).to_have_count(0)
        assert page.locator(".chart").count() > 40
        expect(page.locator("section > h2:first-child")).to_have_text(
            [*(each.title for each in SCREENS.values()), "Settings"]
        )
        for text in (finding, hostile, "typed here", "Corpus digest", "pretokenizer", "numpy"):
            expect(page.locator("body")).to_contain_text(text)
        expect(page.locator("img, h1 b, td b, .tp-error")).to_have_count(0)
        assert [urlsplit(url).scheme for url in reader.requests] == ["file"]
        assert not logged


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_an_upload_is_not_written_to_disk():
    def written(process):
        counters = Path(f"/proc/{process}/io").read_text().splitlines()
        return int(dict(line.split(": ") for line in counters)["wchar"])

    data = "".join(f"row {number % 50} has a few words\n" for number in range(200_000)).encode()
    with protocol.serving() as running:
        person = protocol.Visitor(running)
        person.open("corpus", "corpus=by-hand&algorithms=char")
        before = written(running.process)
        person.upload("large.txt", data)
        assert written(running.process) - before < len(data) / 2
        assert not person.errors
