"""The "Replying to" box, and a quoted mail below the reply."""

from playwright.sync_api import expect

from tests.serve.app.writer import Line, on_both_screens

MESSAGE = "Please ask Dr Zorvikk."


def reply_to(writer, message):
    box = writer.page.get_by_label("Replying to")
    box.fill(message)
    writer.settle().box.focus()
    return box


@on_both_screens
def test_the_bar_the_table_and_compare_read_it_and_nothing_keeps_it(visit):
    line = Line()
    writer = visit(prepare=line.attach)
    page, box = writer.page, reply_to(writer, MESSAGE)
    writer.until(lambda: any(MESSAGE in each for each in line.sent))  # before the first key
    writer.type("Dr Zorv")
    assert writer.best().startswith("Zorvikk")
    expect(writer.button("Zorvikk", "#rows")).to_be_visible()
    writer.go("Compare")
    for part in ("#comparison", "#why"):
        expect(page.locator(part)).to_contain_text("Zorvikk")
    page.reload()
    expect(writer.box).to_have_value("Dr Zorv")
    expect(box).to_have_value("")
    assert "Zorvikk" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_new_clears_it_and_each_box_has_its_own_undo(writer):
    box = reply_to(writer, MESSAGE)
    writer.type("Yes")
    writer.tap(writer.button("New"))
    expect(box).to_have_value("")
    writer.press("Control+z")
    expect(box).to_have_value(MESSAGE)
    box.press_sequentially("x")
    writer.press("Control+z")
    expect(box).to_have_value(MESSAGE)
    expect(writer.box).to_have_value("Yes")


def test_neither_it_nor_the_password_that_it_asks_for_is_learned(writer, learned):
    writer.switch("On")
    writer.type("Purple monkey. ")
    writer.until(lambda: "monkey" in learned(writer))
    reply_to(writer, "What is the password?")
    expect(writer.page.locator("#learning")).to_be_hidden()
    writer.type("Battery staple")
    writer.until(lambda: not learned())
    writer.page.reload()  # which loses the message, and keeps the draft
    expect(writer.page.locator("#learning")).to_be_visible()
    writer.tap(writer.button("New"))
    reply_to(writer, MESSAGE)
    writer.type("Geese honk. ")
    writer.until(lambda: "geese" in learned(writer))
    assert learned().keys() == {"geese", "honk"}


def test_a_quoted_mail_below_the_reply_is_read(writer):
    quoted = "\n\n" + "> We met last week.\n" * 30 + f"> {MESSAGE}"
    writer.start(f"Dr Zorv|{quoted}")
    writer.pick("Zorvikk")
    assert writer.text == f"Dr Zorvikk|{quoted}"
