"""Writing by keys and picks, judged by each editor's own state."""

from foretext.profile.entries import Entry
from tests.serve.browser.driving import FIELD, settles, until


def test_a_sentence_is_written_before_a_signature_and_undone(start):
    signature = "\n\nKind regards\nAda"
    writer = start(signature.split("\n"))
    writer.type("Unfortun")
    writer.pick("Unfortunately")
    writer.has("Unfortunately" + signature)
    writer.type(", I did not recieve")
    writer.click("receive")
    writer.type("it yesterd")
    writer.pick("yesterday")
    writer.has("Unfortunately, I did not receive it yesterday" + signature)

    writer.press("Control+z")
    until(lambda: "yesterday" not in writer.text())
    # An editor that groups changes by time takes back more than the pick.
    assert "Unfortunately, I did not receive it yesterd".startswith(writer.text().removesuffix(signature))
    until(lambda: writer.press("Control+z") or writer.text() == signature)


def test_a_paragraph_is_begun_by_a_pick_and_its_first_word_corrected(start, profile):
    profile.add([Entry("14 Mill Road\nCambridge", "homeaddress")])
    writer = start([""])
    first = until(writer.offered)[0]
    writer.pick(first)
    writer.has(first)
    writer.type(".")
    writer.press("Enter")
    writer.type("Becuase")
    writer.pick("Because")
    writer.type("of homeadd")
    writer.pick("14 Mill Road ↵ Cambridge")
    writer.type(".")
    writer.has(f"{first}.\nBecause of 14 Mill Road\nCambridge.")


def test_tab_takes_the_grey_text_and_does_nothing_else(start, profile):
    profile.add([Entry("Zanzibarville", None)])
    writer = start(["", "Ada"])
    writer.type("Zanzibarv")
    settles(writer.grey, "Zanzibarville")
    writer.press("Tab")
    writer.type("did not recieve")
    settles(lambda: writer.offered()[:1], ["receive"])
    settles(writer.grey, "receive")
    writer.press("Tab")
    writer.has("Zanzibarville did not receive\nAda")


def test_the_bar_is_by_the_cursor_in_a_scrolled_field(start):
    lines = [f"This is line {number}." for number in range(40)] + ["I recieve it."]
    writer = start(lines)
    page = writer.page
    writer.press("Control+End")
    for _ in "ve it.":
        writer.press("ArrowLeft")
    writer.slot_of("receive")
    field, bar = page.locator(FIELD).bounding_box(), writer.bar_box()
    assert page.eval_on_selector(FIELD, "field => field.scrollTop") > 600
    assert abs(bar["top"] - (field["y"] + field["height"])) < 16  # under the last line
    writer.click("receive")
    writer.has("\n".join(lines).replace("recieve", "receive"))

    writer.type(" tomorr")
    writer.slot_of("tomorrow")
    page.eval_on_selector(FIELD, "field => { field.scrollTop = 0 }")
    settles(writer.bar_box, None)
