"""Which fields get the bar, what it keeps clear of, and its colours."""

import pytest

from foretext.profile.settings import change_settings
from foretext.serve.client import client_script, source
from tests.serve.browser.driving import settles, until

AREA = '<textarea id="field" style="width: 600px; height: 150px"></textarea>'
CHAT = """<body style="margin: 0; height: 100vh; display: flex; flex-direction: column; justify-content: end">
  <div id="log"><p>Hello!</p><p id="newest">Are you coming tonight?</p></div>
  <input id="field" style="height: 36px">
  <script>
    sent = [];
    field.onkeydown = ({ key }) => { if (key === "Enter") { sent.push(field.value); field.value = ""; } };
  </script>"""
MAIL = """<p style="height: 90px"></p>
  <textarea id="field" style="display: block; width: 700px; height: 72px; font: 16px/24px serif">Hi,\n\n</textarea>"""
NOT_OURS = [
    '<input name="to">',
    '<input id="composeCcField">',
    '<textarea aria-label="To recipients" rows="1"></textarea>',
    "<label>An: <input></label>",
    '<span>À</span> <input name="x1">',
    '<span contenteditable aria-label="Bcc" style="display: inline-block; width: 99px"></span>',
    '<input role="combobox" aria-autocomplete="list">',
    '<input placeholder="E-mail address">',
    "<textarea data-foretext-bar></textarea>",
]
OURS = [
    '<input id="field" placeholder="Reply to Ada">',
    '<input id="field" name="email_subject">',
    '<input id="field" type="search" role="combobox">',
    '<textarea id="field" name="email" placeholder="Compose an email"></textarea>',
    '<div id="field" contenteditable role="textbox" aria-autocomplete="list" aria-label="Message to Ada"></div>',
]


def overlaps(bar, box):
    across = bar["left"] < box["x"] + box["width"] and box["x"] < bar["right"]
    return across and bar["top"] < box["y"] + box["height"] and box["y"] < bar["bottom"]


def test_the_newest_message_shows_until_the_writer_types(visit):
    writer = visit(CHAT)
    writer.page.click("#field")
    until(writer.answered)
    assert writer.bar_box() is None
    writer.press("Alt+1")  # Nothing unseen may be picked.
    writer.type("Thank you very mu")
    writer.pick("much")
    until(writer.offered)
    writer.press("Enter")
    settles(writer.bar_box, None)
    assert writer.page.evaluate("sent") == ["Thank you very much"]  # without the pick's space


@pytest.mark.parametrize(
    "send",
    [
        '<button id="send" style="margin-left: 200px" onclick="sent = true">Send</button>',
        '<div id="send" style="width: 30px; margin-left: 200px; cursor: pointer" onclick="sent = true">➤</div>',
    ],
)
def test_the_bar_keeps_clear_of_send(visit, send):
    writer = visit(MAIL + send)
    writer.page.click("#field", position={"x": 300, "y": 65})
    writer.type("Thank you very mu")
    writer.slot_of("much")
    box = writer.page.locator("#send").bounding_box()
    assert not overlaps(writer.bar_box(), box)
    writer.page.mouse.click(box["x"] + 10, box["y"] + box["height"] / 2)
    assert writer.page.evaluate("window.sent")


def test_with_no_room_above_the_bar_goes_past_a_row_of_buttons(visit):
    writer = visit('<input id="field" size="60"><button id="send" style="display: block; width: 100%">Send</button>')
    writer.page.click("#field")
    writer.type("Thank you very mu")
    writer.slot_of("much")
    assert not overlaps(writer.bar_box(), writer.page.locator("#send").bounding_box())


def test_it_keeps_out_of_recipients_and_of_fields_that_have_a_bar(visit, requests):
    writer = visit("".join(f"<p style='margin: 0'>{each}</p>" for each in NOT_OURS) + AREA)
    for place, field in enumerate(writer.page.locator("p :read-write").all()):
        field.click()
        writer.type("x")
        assert requests() == [], NOT_OURS[place]
    writer.page.click("#field")
    until(writer.offered)
    assert [each["type"] for each in requests()] == ["state", "edits"]


def test_it_keeps_out_of_a_field_while_the_textarea_script_is_attached(visit, site, requests):
    script = site.add(client_script() + source("textarea.js"), prefix="")
    writer = visit(f'{AREA}<script src="{script}"></script><script>detach = foretext.attach(field)</script>')
    writer.page.click("#field")
    writer.type("Thank you very m")
    assert requests() == []
    writer.page.evaluate("detach()")
    writer.type("u")
    writer.slot_of("much")


@pytest.mark.parametrize("field", OURS)
def test_it_works_in_a_field_that_only_resembles_those(visit, field):
    writer = visit(field)
    writer.page.click("#field")
    writer.type("Thank you very mu")
    writer.slot_of("much")


@pytest.mark.parametrize(("system", "ink", "dark"), [("light", "oklch(0.9 0.02 250)", True), ("dark", "#222", False)])
def test_the_bar_is_as_dark_as_the_page_whatever_the_system_is(visit, system, ink, dark):
    writer = visit(f"<style>* {{ color: {ink}; background: {'#111' if dark else '#fff'} }}</style>{AREA}")
    writer.page.emulate_media(color_scheme=system)
    writer.page.click("#field")
    until(writer.offered)
    bar = writer.bar_box()
    (shade,) = writer.shades({"x": bar["right"] - 10, "y": bar["top"] + 4, "width": 1, "height": 1})
    writer.page.emulate_media(color_scheme="light")
    assert (shade < 128) == dark


def test_each_slot_names_its_language(visit):
    change_settings(languages=["en", "de"])
    writer = visit(AREA)
    writer.page.click("#field")
    writer.type("Ich wünsche dir einen guten Mor")
    assert writer.slot(writer.slot_of("Morgen"))["lang"] == "de"
