"""What links and shares carry, and what they must not."""

import json
import shlex
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Visitor, visiting
from tests.browser.test_reloading import type_in_playground
from tests.browser.test_sharing import SHARE, TICKETS
from tokenizers_impl import from_json, train
from tokenprism.corpus.demos import demo_corpus, demo_parallel
from tokenprism.corpus.holdout import hold_out

MIX = "share-1=50&share-2=30&share-3=20"


def parse_query(url):
    return {name: values[0] for name, values in parse_qs(urlsplit(url).query).items()}


def create_share(visitor):
    visitor.popover(SHARE).get_by_role("button", name="Store it").click()
    expect(visitor.popover(SHARE).locator("code")).to_have_count(2)
    visitor.settle()
    return visitor.link(SHARE)


def open_tickets_with_mix(visitor, server):
    visitor.open(f"{server}/cost?corpus=upload&algorithms=byte-bpe&price=2.5&{MIX}")
    visitor.upload(TICKETS)
    visitor.sees("tickets.csv: 120 documents")
    rows = visitor.download()
    assert [float(row["share"]) for row in rows] == [1, 0.5, 0.3, 0.2]
    return rows


def test_link_carries_a_share_only_while_the_view_uses_all_of_it(visitor, server):
    visitor.open(f"{server}?corpus=by-hand&algorithms=char")
    visitor.upload(TICKETS)
    visitor.sees("tickets.csv: 120 documents")
    visitor.upload_tokenizer("mine", train(["a"]).to_json())
    share_id = parse_query(create_share(visitor))["share"]

    visitor.select("Corpus", "Eight short sentences")
    visitor.sees("Eight short sentences: 12 documents")
    targets = visitor.sidebar.get_by_role("link").evaluate_all("all => all.map(a => a.href)")
    assert share_id not in " ".join([visitor.link(), visitor.page.url, *targets])

    visitor.select("Corpus", "Yours: tickets.csv")
    visitor.sees("tickets.csv: 120 documents")
    assert parse_query(visitor.link())["share"] == share_id
    visitor.page.reload()
    expect(visitor.popover(SHARE).get_by_role("button", name="Delete this share")).to_have_count(1)


def test_share_carries_every_input_and_link_omits_other_screens_text(browser, visitor, server):
    expected = open_tickets_with_mix(visitor, server)
    visitor.go_to("Playground")
    type_in_playground(visitor, "a private remark")
    visitor.page.wait_for_url("**private*")
    visitor.go_to("Overview")
    link = create_share(visitor)
    for url in (link, visitor.link(), visitor.page.url):
        assert "private" not in url
        assert parse_query(url)["price"] == "2.5"

    with visiting(browser) as recipient:
        recipient.open(link)
        assert "private" not in recipient.link() + recipient.page.url
        recipient.go_to("Cost")
        assert recipient.download() == expected
        recipient.go_to("Playground")
        expect(recipient.main.locator("textarea")).to_have_value("a private remark")


def test_mix_stays_with_its_corpus_and_group_column(visitor, server):
    expected = open_tickets_with_mix(visitor, server)
    visitor.select("Corpus", "Python source")
    visitor.sees("Python source: ")
    assert "share-1" not in visitor.page.url
    groups = demo_corpus("python").groups
    for row in visitor.download()[1:]:
        assert float(row["share"]) == pytest.approx(groups.count(row["group"]) / len(groups))
    visitor.select("Corpus", "Yours: tickets.csv")
    visitor.sees("tickets.csv: 120 documents")
    assert visitor.download() == expected
    visitor.select("Group column", "id")
    visitor.sees("no held-out text")
    assert "share-1" not in visitor.page.url


@pytest.mark.parametrize("source", ["shared", "pasted"])
def test_command_runs_with_the_file_beside_it(visitor, server, tmp_path, source):
    if source == "shared":
        open_tickets_with_mix(visitor, server)
        link = create_share(visitor)
        visitor = Visitor(visitor.page.context.new_page())
        visitor.open(link)
    else:
        visitor.open(f"{server}/cost?corpus=by-hand&algorithms=byte-bpe")
        visitor.paste_corpus("\n".join(demo_parallel().columns["hin_Deva"]))
        visitor.sees("Pasted text: 100 documents")
        visitor.page.keyboard.press("Escape")
        expect(visitor.page.get_by_test_id("stPopoverBody").filter(visible=True)).to_have_count(0)
    expected = [float(row["cost"]) for row in visitor.download()]
    with visitor.page.expect_download() as started:
        visitor.popover("Command").get_by_role("button", name="Download the corpus").click()
    started.value.save_as(tmp_path / started.value.suggested_filename)
    command = [sys.executable, "-m", *shlex.split(visitor.link("Command")), "--format=json"]
    rows = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert [row["cost"] for row in rows] == pytest.approx(expected)


def test_each_remedies_download_reproduces_its_row(visitor, server):
    visitor.open(f"{server}/remedies?vocab_size=2000&algorithms=parity-bpe")
    expect(visitor.main).to_contain_text("BoundlessBPE has no file")
    savings, prices = visitor.download(0), visitor.download(1)
    buttons = visitor.main.locator("[class*=st-key-tokenizer-]")
    labels = [text.splitlines()[-1] for text in buttons.all_inner_texts()]
    assert labels == ["Byte-level BPE", "SuperBPE", *(row["training"] for row in prices)]
    tokenizers = [from_json(visitor.save(label).read_bytes()) for label in labels]

    held_out = hold_out(demo_corpus("speeches")).held_out.documents
    counts = [tokenizer.count(held_out).sum() for tokenizer in tokenizers]
    assert counts[:2] == [int(row["tokens"]) for row in savings[:2]]
    columns = demo_parallel().halves()[1].columns
    for row, tokenizer, count in zip(prices, tokenizers[2:], counts[2:], strict=True):
        totals = {language: tokenizer.count(texts).sum() for language, texts in columns.items()}
        assert max(totals.values()) / totals["eng_Latn"] == pytest.approx(float(row["tax_max"]))
        assert count / int(savings[0]["words"]) == pytest.approx(float(row["corpus_fertility"]))

    visitor.go_to("Overview")
    expect(visitor.main.locator(".tp-warning")).to_contain_text("identical to Byte-level BPE")
