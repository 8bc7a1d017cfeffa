"""Follow docs/guide.md, and find what it quotes on the screens."""

import pytest
import regex
from playwright.sync_api import expect

from tokenizers_impl import from_json
from tokenprism.paths import APP_ROOT

DOCS = APP_ROOT / "docs"
OTHERS = ("Word-level", "Character-level", "BPE", "WordPiece", "Unigram")
TYPED = {"Documents a month": "2000000", "Price of a million tokens": "2.5"}


def test_from_a_table_of_tickets_to_a_monthly_cost(visitor, server):
    quotes = regex.findall(r"(?m)(?:^> .*\n)+", (DOCS / "guide.md").read_text(encoding="utf-8"))
    verdict, size, warning, cost = (" ".join(q.replace(">", "").split()) for q in quotes)

    visitor.open(f"{server}?corpus=by-hand")
    visitor.upload(DOCS / "tickets.csv")
    visitor.sees(verdict)
    for label in OTHERS:
        visitor.sidebar.get_by_role("button", name=label, exact=True).click()
    expect(visitor.main.locator("[class*=st-key-tokenizer-]")).to_have_count(1)

    visitor.go_to("Vocabulary size")
    visitor.sees(size)
    visitor.sees(warning)
    visitor.main.get_by_role("button", name="Use 500 on every screen").click()
    expect(visitor.field("Vocabulary size")).to_have_value("500")

    visitor.go_to("Cost")
    for label, text in TYPED.items():
        visitor.type(label, text)
    for number, share in enumerate(("50", "30", "20")):
        visitor.type("Share", share, number)
    visitor.sees(cost)
    total, *languages = visitor.download()
    shares = {row["group"]: float(row["share"]) for row in languages}
    assert shares == {"English": 0.5, "Hindi": 0.3, "Swahili": 0.2}
    tokens = sum(float(row["share"]) * float(row["document_tokens"]) for row in languages)
    assert float(total["cost"]) == pytest.approx(2 * 2.5 * tokens)

    visitor.go_to("Overview")
    assert from_json(visitor.save("Byte-level BPE").read_bytes()).vocab_size == 500
