"""Uploads, column choices and typed text stay with their tab."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.driver import Visitor, serving, visiting
from tests.browser.test_sharing import TICKETS

TABLE = "title,text,team\nHi,one two three,x\nYo,four five,y\n"
PLAYGROUND_FIELD = "Type or paste text, and press Ctrl+Enter"


def type_in_playground(visitor, text):
    visitor.field(PLAYGROUND_FIELD).fill(text)
    visitor.field(PLAYGROUND_FIELD).press("Control+Enter")


def test_reload_and_back_keep_uploads_columns_and_typed_text(visitor, server):
    visitor.open(f"{server}/playground?corpus=by-hand&algorithms=char")
    type_in_playground(visitor, "z" * 600)
    visitor.sees("600 tokens")
    visitor.go_to("Corpus")
    visitor.upload({"a.csv": TABLE})
    visitor.sees("a.csv: 2 documents, 5 words")
    visitor.select("Text column", "title")
    visitor.sees("a.csv: 2 documents, 2 words")
    address = visitor.page.url
    assert parse_qs(urlsplit(address).query) == {"corpus": ["upload"], "algorithms": ["char"]}

    def leave_and_return():
        visitor.page.goto("about:blank")
        visitor.page.go_back()

    for navigate in (visitor.page.reload, visitor.page.reload, leave_and_return):
        navigate()
        visitor.sees("a.csv: 2 documents, 2 words")
        expect(visitor.error).to_have_count(0)
        assert visitor.page.url == address
    visitor.select("Text column", "text")
    visitor.sees("a.csv: 2 documents, 5 words")
    visitor.go_to("Playground")
    visitor.sees("600 tokens")

    other_tab = visitor.page.context.new_page()
    other_tab.goto(address)
    expect(other_tab.locator(".tp-error")).to_contain_text("did not come with it")


def test_back_out_of_the_app_and_forward_keeps_the_upload(visitor, server):
    visitor.open(f"{server}?corpus=by-hand&algorithms=char")
    visitor.upload({"a.csv": TABLE})
    visitor.sees("a.csv: 2 documents")
    for navigate in (visitor.page.go_back,) * 2 + (visitor.page.go_forward,):
        navigate()
    visitor.settle()
    visitor.select("Corpus", "Yours: a.csv")
    visitor.sees("a.csv: 2 documents")


def test_duplicated_tab_gets_its_own_copy(visitor, server):
    visitor.open(f"{server}/corpus?corpus=by-hand&algorithms=char")
    visitor.upload({"first.txt": "one two"})
    visitor.sees("first.txt: 1 document")
    with visitor.page.expect_popup() as opened:
        visitor.page.evaluate("window.open(location.href)")  # Copies sessionStorage.
    duplicate = Visitor(opened.value)
    duplicate.sees("first.txt: 1 document")
    duplicate.upload({"second.txt": "three"})
    duplicate.sees("second.txt: 1 document")
    for tab, name in ((visitor, "first.txt"), (duplicate, "second.txt")):
        tab.page.reload()
        tab.sees(f"{name}: 1 document")


def test_expired_upload_error_names_expiry_not_the_link(browser, tmp_path):
    with serving(tmp_path, TOKENPRISM_UPLOAD_MINUTES="0") as url, visiting(browser) as visitor:
        visitor.open(f"{url}?corpus=by-hand&algorithms=char")
        visitor.upload({"a.txt": "one two"})
        visitor.sees("a.txt: 1 document")
        visitor.page.reload()
        expect(visitor.error).to_contain_text("no longer on the server")
        expect(visitor.error).not_to_contain_text("link")


def test_changing_the_group_column_keeps_the_sample(visitor, server):
    visitor.open(f"{server}/cost?corpus=by-hand&algorithms=char")
    visitor.upload(TICKETS)
    visitor.sees("tickets.csv: 120 documents")
    visitor.sidebar.get_by_text("More settings").click()
    visitor.sidebar.get_by_role("slider", name="Sample of the text").press("ArrowLeft")
    visitor.sees("random sample of 99%")
    visitor.select("Group column", "id")
    visitor.sees("no held-out text")
    visitor.sees("random sample of 99%")


def test_paste_over_the_limit_is_rejected_with_a_message(visitor, server):
    for screen, label, length, key in [
        ("playground", PLAYGROUND_FIELD, 10_001, "Control+Enter"),
        ("pipeline", "Or type your own, and press Enter", 121, "Enter"),
    ]:
        visitor.open(f"{server}/{screen}?corpus=by-hand&algorithms=char")
        visitor.field(label).fill("z" * length)
        visitor.field(label).press(key)
        expect(visitor.error).to_contain_text(f"{length:,} characters")
        visitor.settle()
        expect(visitor.finding).to_have_count(0)
        assert visitor.field(label).input_value() == "z" * length
        visitor.field(label).fill("z" * 17)
        visitor.field(label).press(key)
        visitor.sees("17 tokens")
