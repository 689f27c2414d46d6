"""The message being answered: what is read, when, and what never is."""

from playwright.sync_api import expect

from foretext.profile.entries import Entry
from foretext.profile.settings import change_settings, read_settings
from tests.serve.browser.driving import Writer, settles, until

AREA = '<textarea id="field" style="width: 500px; height: 60px"></textarea>'
CHAT = f"""<div id="log"><p>Is Zorvikk coming?</p></div>{AREA}<script>
  field.onkeydown = (event) => event.key !== "Enter" || (field.value = "", false);
</script>"""
UNREAD = [
    "<p hidden>x</p>",
    '<p style="visibility: hidden">x</p>',
    '<div style="opacity: 0"><p>x</p></div>',
    '<p style="font-size: 1px">x</p>',
    '<p style="color: transparent">x</p>',
    '<p style="color: white">x</p>',
    '<div style="background: navy"><p style="color: navy">x</p></div>',
    '<p style="filter: blur(9px)">x</p>',
    '<p style="-webkit-text-security: disc">x</p>',
    '<p style="max-height: 0; overflow: hidden">x</p>',
    '<p style="position: absolute; clip-path: inset(50%)">x</p>',
    '<p style="position: absolute; left: -999px">x</p>',
    '<p style="position: relative">x<i style="position: absolute; inset: 0; background: grey"></i></p>',
    "<details><summary></summary>x</details>",
    '<input value="x"><input type="password" name="subject" value="x"><input hidden name="subject" value="x">',
    "<textarea>x</textarea><select><option>x</select><button>x</button><label>x</label>",
    "<div contenteditable>x</div><nav>x</nav>",
    '<iframe srcdoc="x" height="40"></iframe>',
]


def contexts(requests):
    return [each["context"] for each in requests() if each["type"] == "edits"]


def context_at_a_click(writer, requests):
    writer.page.click("#field")
    return until(lambda: contexts(requests))[-1]


def test_the_subject_and_the_messages_are_read_before_the_first_key(visit, requests):
    writer = visit(f"""<div style="display: flex">
      <div style="width: 150px">Other conversations</div>
      <div>
        <label>Subject <input value="The lease"></label>
        <div style="display: flex; flex-direction: column-reverse">
          <p>Please ask <b>Dr</b> <a href="#">Zorv</a>ikk.<br>Thanks</p>
          <div><template shadowrootmode="closed"><p>Who <slot></slot>?</p></template>signs</div>
        </div>
        {AREA}<p>An older
          message</p>
      </div>
    </div>""")
    expected = "The lease\nAn older message\nWho signs?\nPlease ask Dr Zorvikk.\nThanks"
    assert context_at_a_click(writer, requests) == expected
    writer.type("Dr Zorv")
    writer.slot_of("Zorvikk")


def test_hidden_text_other_fields_and_frames_are_not_read(visit, requests):
    writer = visit(f"<style>p {{ margin: 0 }}</style><p>Seen</p>{''.join(UNREAD)}{AREA}")
    assert writer.page.evaluate("document.body.scrollHeight < innerHeight")
    assert context_at_a_click(writer, requests) == "Seen"


def test_a_long_thread_gives_its_nearest_messages_and_a_dialog_only_its_own(visit, requests):
    writer = visit("".join(f"<p>Message {number}</p>" for number in range(2000)) + AREA)
    context = context_at_a_click(writer, requests)
    assert context.endswith("Message 1998\nMessage 1999") and "Message 1900" not in context
    writer = visit(f"<p>Inbox</p><div role=dialog><p>Own</p>{AREA}</div>")
    writer.page.click("#field")
    settles(lambda: contexts(requests)[-1], "Own")


def test_a_frame_gets_nothing_of_the_page_around_it(visit, site, requests):
    writer = visit(f'{CHAT}<iframe src="{site.add(AREA, "localhost")}" width="700" height="300"></iframe>')
    page = writer.page
    page.click("#field")
    writer.type("Zorv")
    writer.slot_of("Zorvikk")
    page.frames[1].click("#field")
    writer.type("Zorv")
    framed = Writer(page, page.frames[1])
    until(
        lambda: (requests()[-1]["frame"], requests()[-1].get("before")) == ("localhost", "Zorv") and framed.answered()
    )
    assert contexts(requests)[-1] == "" and "Zorvikk" not in framed.offered()


def test_it_holds_for_a_reply_and_is_read_again_for_the_next(visit, requests):
    writer = visit(CHAT)
    writer.page.click("#field")
    writer.type("Zor")
    writer.slot_of("Zorvikk")
    writer.page.evaluate("log.append('And Quilby?')")
    writer.type("vi")
    until(lambda: requests()[-1]["before"] == "Zorvi")
    assert set(contexts(requests)) == {"Is Zorvikk coming?"}
    writer.press("Enter")
    until(lambda: requests()[-1].get("before") == "")
    writer.type("Quil")
    writer.slot_of("Quilby")


def test_a_page_that_changes_its_messages_causes_no_query(visit, profile, requests):
    profile.add([Entry("Zanzibarville", None)])
    writer = visit(CHAT)
    context_at_a_click(writer, requests)
    writer.page.evaluate("new Promise((done) => setTimeout(done, 600))")  # runs after the click's own timer
    asked = requests()
    writer.page.evaluate("log.append('Zanzib'); field.click(); new Promise((done) => setTimeout(done, 600))")
    assert requests() == asked


def test_the_popup_switches_it_off(visit, popup, requests):
    writer = visit(CHAT)
    switch = popup(writer).get_by_label("Read the message that I am answering")
    expect(switch).to_be_checked()
    switch.click()
    settles(lambda: read_settings().context, False)
    assert context_at_a_click(writer, requests) == ""


def test_neither_a_message_nor_the_password_that_it_asks_for_is_learned(visit, profile, requests):
    change_settings(sites_learning=["127.0.0.1"])
    writer = visit(CHAT)
    writer.page.evaluate("log.append('What is the password?')")
    writer.page.click("#field")
    writer.type("Purple monkey ")
    until(writer.offered)
    writer.page.evaluate("log.lastChild.remove()")
    writer.page.click("#field")
    writer.type("d")
    until(lambda: "password" not in contexts(requests)[-1])
    writer.press("Enter")
    until(lambda: requests()[-1].get("before") == "")
    writer.type("Geese honk")
    until(writer.offered)
    writer.press("Enter")
    settles(lambda: {word.lower() for word, _ in profile.words()}, {"geese", "honk"})


def test_a_quoted_mail_in_a_rich_editor_is_read(visit):
    quoted = "<p>We met last week.</p>" * 30 + "<p>Ask Dr Zorvikk.</p>"
    writer = visit(f'<div contenteditable><p id="reply"><br></p><blockquote>{quoted}</blockquote></div>')
    writer.page.click("#reply")
    writer.type("Dr Zorv")
    writer.pick("Zorvikk")
    expect(writer.page.locator("#reply")).to_have_text("Dr Zorvikk")
