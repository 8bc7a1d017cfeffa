"""The controls keep what is entered, also when it comes faster than the server answers."""

import pytest
from playwright.sync_api import expect


class Line:
    """The page's connection. Once it is held, each message waits to be passed to the server."""

    def __init__(self, page):
        self._page, self._waiting, self._is_held = page, [], False
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, socket):
        self._server = socket.connect_to_server()
        socket.on_message(
            lambda message: (self._waiting.append if self._is_held else self._server.send)(message)
        )

    def hold(self):
        self._is_held = True

    def wait_for(self, messages):
        for _ in range(3_000):
            if len(self._waiting) >= messages:
                return
            self._page.wait_for_timeout(10)
        raise TimeoutError("The page sent nothing.")

    def pass_one(self):
        self.wait_for(1)
        self._server.send(self._waiting.pop(0))

    def release(self):
        while self._waiting:
            self.pass_one()
        self._is_held = False


@pytest.fixture
def line(visitor):
    return Line(visitor.page)


def test_a_late_answer_undoes_nothing_that_was_entered_since(visitor, server, line):
    visitor.open(f"{server}/cost?corpus=by-hand&algorithms=bpe,char")
    window = visitor.field("Context window, in tokens")
    line.hold()
    visitor.type("Documents a month", "7")
    line.wait_for(1)
    visitor.type("Price of a million tokens", "2.5")
    visitor.sidebar.get_by_role("button", name="Unigram", exact=True).click()
    window.fill("12")
    line.pass_one()
    visitor.sees("At a price of 1 per million tokens, 7 documents")

    assert window.input_value() == "12"
    window.press("Enter")
    line.release()
    visitor.page.wait_for_url("**context=12")
    assert visitor.page.url.endswith(
        "algorithms=char%2Cbpe%2Cunigram&volume=7&price=2.5&context=12"
    )


def test_a_slider_does_not_pull_back_the_number_beside_it(visitor, server, line):
    visitor.open(f"{server}/training?corpus=by-hand&algorithm=bpe")
    number, slider = visitor.main.get_by_role("spinbutton"), visitor.main.get_by_role("slider")
    line.hold()
    for step in (2, 3, 4):
        number.fill(str(step))
        number.press("Enter")
        line.wait_for(step - 1)
    for step in (2, 3, 4):
        line.pass_one()
        visitor.page.wait_for_url(f"**step-corpus={step}")
        visitor.settle()
        assert number.input_value() == "4"
    expect(slider).to_have_value("4")


def test_a_list_shows_the_new_name_of_its_choice(visitor, server):
    visitor.open(f"{server}?corpus=by-hand")
    for name in ("first.txt", "second.txt"):
        visitor.upload({name: "one two\nthree four\n"})
        visitor.sees(f"{name}: 2 documents")
        expect(visitor.sidebar.get_by_role("combobox", name="Corpus")).to_have_value(
            f"Yours: {name}"
        )
