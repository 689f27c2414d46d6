"""Tab, and the bar's settings. The rules for grey text and keys have their own cases in test_grey_text.py."""

import pytest
from playwright.sync_api import expect

from foretext.profile.settings import Bar, read_settings
from foretext.serve.guard import Exposure
from tests.serve.app.writer import on_both_screens


def choose(writer, label, value):
    writer.go("Settings")
    control = writer.page.get_by_label(label)
    control.set_checked(value) if isinstance(value, bool) else control.select_option(value)
    writer.go("Write")


def test_tab_takes_the_grey_text_as_one_step_and_otherwise_leaves_the_box(writer):
    writer.type("my gar")
    writer.settle().press("Tab")
    assert writer.text == "my garden all day.|"
    writer.press("Control+z")
    assert writer.text == "my gar|"
    for leaving in (lambda: writer.press("Escape"), lambda: writer.type("den all day.")):
        writer.settle().box.focus()
        leaving()
        writer.settle().press("Tab")
        expect(writer.page.locator("#bar button").first).to_be_focused()
    assert writer.text == "my garden all day.|"


def test_grey_text_is_switched_off(writer):
    choose(writer, "first suggestion in grey", False)
    expect(writer.page.locator("#hint")).to_have_text("Pick with Alt+1 to Alt+8.")
    writer.type("my gar")
    writer.settle().press("Tab")
    assert writer.text == "my gar|"


def test_each_slot_has_a_single_key(writer):
    for keys, key, name in (("digits", "1", "1"), ("keypad", "Shift+Numpad1", "Keypad 1"), ("function", "F1", "F1")):
        choose(writer, "Keys for the slots", keys)
        expect(writer.page.locator("#hint")).to_contain_text(f"with {name} to")
        writer.start("my gar")
        writer.press(key)  # Playwright's keypad has Num Lock off, so it gives digits with Shift.
        assert writer.settle().text == "my garden all day.|"
    expect(writer.page.locator("#bar kbd").first).to_have_text("F1")


@on_both_screens
@pytest.mark.parametrize("owner", [True, False])
def test_the_slots_number_and_size_last_and_only_the_owners_reach_the_settings(visit, serve, owner):
    writer = visit(serve(exposure=None if owner else Exposure(allow_hosts=("example.org",))))
    slots, other = writer.page.locator("#bar button:visible"), visit(writer.url)
    normal = slots.first.bounding_box()["height"]
    choose(writer, "Size of slots", "huge")
    for count in (9, 3):
        choose(writer, "Number of slots", str(count))
        expect(slots).to_have_count(count)
        expect(writer.words).to_have_count(count)
    expect(other.page.locator("#bar button:visible")).to_have_count(3)
    writer.page.reload()
    expect(writer.words).to_have_count(3)
    assert slots.first.bounding_box()["height"] > 1.5 * normal
    assert read_settings().bar == (Bar(slots=3, size="huge") if owner else Bar())


def test_a_choice_that_cannot_be_stored_is_taken_back(writer):
    writer.page.route("**/local/**", lambda route: route.abort())
    choose(writer, "Size of slots", "huge")
    expect(writer.notice).to_contain_text("no connection")
    expect(writer.page.get_by_label("Size of slots")).to_have_value("normal")


def test_an_earlier_releases_choice_of_number_keys_is_kept_once(writer):
    writer.page.evaluate("localStorage['foretext.settings'] = JSON.stringify({ digits: true })")
    writer.page.reload()
    writer.until(lambda: read_settings().bar.keys == "digits")
    choose(writer, "Keys for the slots", "chord")
    writer.until(lambda: read_settings().bar.keys == "chord")
    assert "digits" not in writer.page.evaluate("localStorage['foretext.settings']")


def test_a_suggestion_is_heard_before_it_is_taken(visit):
    voices = """
      window.spoken = [];
      window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
      speechSynthesis.getVoices = () => [{ lang: "en-US", localService: true }];
      speechSynthesis.speak = ({ text }) => spoken.push(text);"""
    writer = visit(prepare=lambda page: page.add_init_script(voices))
    choose(writer, "Say suggestions aloud", True)
    writer.type("my gar")
    writer.until(lambda: "garden all day." in writer.page.evaluate("spoken"))
    assert writer.text == "my gar|"
