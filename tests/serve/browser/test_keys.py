"""The grey text and Tab, single keys, the slots' number and size, and speech."""

import pytest

from foretext.profile.entries import Entry
from foretext.profile.settings import change_settings
from tests.serve.browser.driving import in_extension, settles, until

FORM = '<textarea id="field" style="width: 600px; height: 150px; font: 20px serif"></textarea><button>Send</button>'
# Headless Chromium has no voice.
VOICE = """{
  self.spoken = [];
  self.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
  speechSynthesis.speak = ({ text }) => spoken.push(text);
}"""


@pytest.fixture
def start(visit, profile):
    """start(**bar) gives a writer who has typed the start of their own entry, with those settings."""
    profile.add([Entry("Zanzibarville", None)])

    def start(**bar):
        change_settings(bar=bar)
        writer = visit(FORM)
        writer.text = lambda: writer.page.input_value("#field")
        writer.focus = lambda: writer.page.evaluate("document.activeElement.localName")
        writer.page.click("#field")
        writer.type("Zanzibarv")
        settles(lambda: writer.offered()[:1], ["Zanzibarville"])
        return writer

    return start


def test_tab_takes_the_grey_text_and_then_reaches_send(start):
    writer = start()
    settles(writer.grey, "Zanzibarville")
    writer.press("Tab")
    writer.type(".")
    until(writer.offered)
    writer.press("Tab")
    assert (writer.text(), writer.focus()) == ("Zanzibarville.", "button")


def test_the_grey_text_can_be_switched_off(start):
    writer = start(ghost=False)
    assert writer.grey() is None
    writer.press("Tab")
    assert (writer.text(), writer.focus()) == ("Zanzibarv", "button")


def test_tab_is_the_pages_while_its_own_list_has_a_choice(start):
    writer = start()
    until(writer.grey)
    writer.page.evaluate("field.setAttribute('aria-activedescendant', 'ada')")
    writer.press("Tab")
    assert (writer.text(), writer.focus()) == ("Zanzibarv", "button")


@pytest.mark.parametrize(("keys", "key"), [("digits", "1"), ("function", "F1")])
def test_a_single_key_picks(start, keys, key):
    writer = start(keys=keys)
    assert writer.slot(0)["aria-keyshortcuts"] == key
    writer.press(key)
    settles(writer.text, "Zanzibarville")
    until(writer.offered)
    writer.press("Escape")
    writer.press("7")
    settles(writer.text, "Zanzibarville 7")


def test_slots_that_do_not_fit_in_a_row_take_more_rows(start):
    writer = start(slots=8, size="huge")
    writer.type("ille and ")
    settles(lambda: len(writer.offered()), 8)
    bar, last = writer.bar_box(), writer.offered()[-1]
    assert bar["right"] <= 800 and bar["bottom"] - bar["top"] == 4 * 72 + 2  # The last row is for mending.
    writer.click(last)
    settles(writer.text, f"Zanzibarville and {last}")


def test_the_first_suggestion_is_read_aloud(start):
    writer = start(speak=True)
    evaluate = in_extension(writer.page)
    evaluate(VOICE)
    writer.type("i")
    settles(lambda: evaluate("spoken.at(-1)"), "Zanzibarville")
