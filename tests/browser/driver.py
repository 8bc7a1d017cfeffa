"""Start the app, and use it as a person would."""

import csv
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

PATIENCE = 180_000  # Milliseconds. A first run compiles the kernels.
APP = (sys.executable, "-m", "tokenprism", "app")

expect.set_options(timeout=PATIENCE)


@contextmanager
def serving(folder, command=APP, **environment):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [f"--server.port={port}", "--server.headless=true"]
    with subprocess.Popen(
        [*command, *options], cwd=folder, env=os.environ | environment
    ) as process:
        try:
            _wait_until_listening(process, port)
            yield f"http://localhost:{port}"
        finally:
            process.kill()


def _wait_until_listening(process, port):
    for _ in range(600):
        assert process.poll() is None, "The server stopped."
        with suppress(OSError), socket.create_connection(("localhost", port)):
            return
        time.sleep(0.1)
    raise TimeoutError("The server did not start.")


@contextmanager
def visiting(browser, width=1440, **options):
    with browser.new_context(viewport={"width": width, "height": 1100}, **options) as context:
        person = Visitor(context.new_page())
        yield person
        assert not person.page_errors


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


class Visitor:
    def __init__(self, page):
        self.page, self.page_errors, self.requests = page, [], []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.page_errors.append(error))
        page.on("request", lambda request: self.requests.append(request.url))
        self.sidebar = page.get_by_test_id("stSidebar")
        self.main = page.get_by_test_id("stMain")
        self.finding = page.locator(".tp-finding")
        self.error = page.locator(".tp-error")
        self.charts = page.get_by_test_id("stVegaLiteChart")

    def open(self, url):
        self.page.goto(url)
        self.settle()

    def go_to(self, title):
        self.sidebar.get_by_role("link", name=title, exact=True).click()
        expect(self.main.get_by_role("heading", level=1)).to_have_text(title)
        self.settle()

    def settle(self):
        """Until the script has ended and every chart is drawn."""
        self.page.locator(".tp-finding, .tp-error, [data-testid=stException]").first.wait_for()
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        assert not self.page.get_by_test_id("stException").count()
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
        expect(self.charts.filter(has_not=self.page.locator("svg.marks"))).to_have_count(0)

    def sees(self, text):
        expect(self.main).to_contain_text(text)
        self.settle()

    def upload(self, files, where=None):
        """`files` is a path, or a dictionary of names and texts."""
        if isinstance(files, dict):
            files = [
                {"name": name, "mimeType": "text/plain", "buffer": _bytes(text)}
                for name, text in files.items()
            ]
        (where or self.sidebar).locator("input[type=file]").first.set_input_files(files)

    def upload_tokenizer(self, stem, content):
        self.sidebar.get_by_role("button", name="Or upload a tokenizer.json").click()
        self.upload(
            {f"{stem}.json": content},
            self.page.get_by_test_id("stPopoverBody").filter(visible=True),
        )
        self.sees(f"{stem} (yours)")
        self.page.keyboard.press("Escape")

    def paste_corpus(self, text):
        self.sidebar.get_by_role("button", name="Or paste text").click()
        self.page.get_by_label("Text, a document on each line").fill(text)
        self.page.get_by_role("button", name="Use this text").click()

    def select(self, label, option):
        for _ in range(20):  # The list closes if the page scrolls or shifts under it.
            with suppress(PlaywrightTimeout):
                self.page.get_by_role("combobox", name=label).click(timeout=2_000)
                self.page.get_by_role("option", name=option, exact=True).click(timeout=1_000)
                return
        raise TimeoutError(f"{label} does not offer {option}.")

    def add(self, label, option):
        """To a list of several choices."""
        field = self.page.get_by_role("combobox", name=label)
        field.click()
        field.fill(option)
        self.page.get_by_role("option", name=option).last.click()
        self.page.keyboard.press("Escape")
        self.settle()

    def field(self, label):
        """A widget that has been replaced stays in the page, hidden, until the run ends."""
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def type(self, label, text, index=0):
        field = self.field(label).nth(index)
        field.fill(text)
        field.press("Enter")

    def save(self, button, index=0):
        with self.page.expect_download() as started:
            self.main.get_by_role("button", name=button).nth(index).click()
        return started.value.path()

    def download(self, index=0):
        with self.save("Download CSV", index).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def popover(self, label):
        if not (body := self.page.get_by_test_id("stPopoverBody").filter(visible=True)).count():
            self.main.get_by_role("button", name=label).click()
        return body

    def link(self, label="Copy link", index=0):
        text = self.popover(label).locator("code").nth(index).inner_text()
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_test_id("stPopoverBody").filter(visible=True)).to_have_count(0)
        return text

    def figures(self):
        """The screen's own text, what its charts' marks stand for, and its first table."""
        texts = self.main.locator(".tp-finding, .tp-text, .tp-lines, .tp-scroll").all_inner_texts()
        marks = self.charts.locator(".role-mark [aria-label]")
        labels = marks.evaluate_all("marks => marks.map(mark => mark.ariaLabel)")
        return texts, labels, self.download()

    def is_filled(self, screen):
        """A finding, charts with marks in them and a table; and no error."""
        expect(self.finding).not_to_be_empty()
        expect(self.main.get_by_test_id("stDataFrame").first).to_be_visible()
        marked = self.charts.filter(has=self.page.locator(".role-mark path"))
        assert not self.error.count(), self.error.all_inner_texts()
        # Such paint is lost as soon as the address changes.
        assert not self.charts.locator("[fill^='url(http']").count()
        assert marked.count() == self.charts.count() >= (screen not in ("corpus", "playground"))
