"""Fields wherever a page puts them, and the keys that stay the page's."""

import re

import pytest

from tests.serve.browser.driving import Writer, settles, until

BOX = 'style="width: 600px; height: 150px"'
SHADOW = """<div id="host"></div><script>
  const root = host.attachShadow({ mode: "closed" });
  root.innerHTML = `%s`;
  window.field = root.firstChild;
</script>"""
WRITTEN = """<iframe width="700" height="300"></iframe><script>
  onload = () => {
    frames[0].document.write(`<body contenteditable id="field" style="height: 200px">`);
    frames[0].document.close();
    window.field = frames[0].document.body;
  };
</script>"""
PLACES = {
    "input": '<input id="field" style="width: 600px; height: 60px">',
    "shadow textarea": SHADOW % f"<textarea {BOX}></textarea>",
    "shadow editor": SHADOW % f"<div contenteditable {BOX}></div>",
    "written frame": WRITTEN,
    "modal dialog": f"""<dialog id="d" style="margin: 0; padding: 0; overflow: hidden; transform: scale(1)">
        <textarea id="field" {BOX}></textarea></dialog><script>d.showModal()</script>""",
}


def text_of(frame):
    return frame.evaluate("field.value ?? field.textContent").replace("\xa0", " ")


def write(writer, frame):
    frame.evaluate_handle("field").click()
    writer.type("Thank you very mu")
    writer.click("much")
    writer.type("!")
    settles(lambda: text_of(frame), "Thank you very much!")


@pytest.mark.parametrize("place", PLACES)
def test_it_works_in(place, visit):
    writer = visit(PLACES[place])
    write(writer, writer.page)


def test_it_works_in_a_frame_of_another_site_that_allows_no_styles(visit, site):
    policy = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
    inner = site.add('<textarea id="field" rows="9" cols="70"></textarea>', "localhost", policy)
    page = visit(f'<body style="margin: 0"><iframe src="{inner}" width="700" height="300" frameborder="0">').page
    writer = Writer(page, page.frames[1])
    write(writer, page.frames[1])
    writer.type(" Thank you very mu")
    writer.slot_of("much")
    assert writer.bar_box()["right"] - writer.bar_box()["left"] == 5 * 112 + 44 + 2  # 4 slots, an offer, Keep


def test_undo_takes_back_one_pick_and_leaves_formatting_alone(visit):
    writer = visit(f'<div id="field" contenteditable {BOX}>It is <b>unfortun</b></div>')
    writer.page.click("#field")
    writer.type("a")
    writer.pick("unfortunate")
    assert writer.page.inner_html("#field") == "It is <b>unfortunate</b>"
    writer.press("Control+z")
    writer.type("t")
    assert writer.page.inner_html("#field") == "It is <b>unfortunat</b>"


def test_a_space_typed_from_habit_parts_two_picks(visit):
    writer = visit(f'<textarea id="field" {BOX}>Thank you very mu</textarea>')
    writer.page.click("#field")
    slot = writer.slot_of("much")
    for key in (f"Alt+{slot + 1}", " ", f"Alt+{slot + 1}"):
        writer.press(key)
    until(lambda: re.match(r"Thank you very much \S", text_of(writer.page)))


def test_a_word_that_is_being_composed_is_completed(visit):
    writer = visit(f'<div id="field" contenteditable {BOX}></div>')
    writer.page.click("#field")
    writer.type("Thank you very ")
    composing = {"text": "mu", "selectionStart": 2, "selectionEnd": 2}
    writer.page.context.new_cdp_session(writer.page).send("Input.imeSetComposition", composing)
    writer.click("much")
    writer.type("!")
    assert text_of(writer.page) == "Thank you very much!"


def test_an_editor_is_read_as_the_writer_sees_it(visit, requests):
    writer = visit(f"""<div id="field" contenteditable {BOX}>
      <p>Dear&nbsp;<span contenteditable="false">@ada</span>,</p> <div><br></div>
      <ul><li>one<br>t\u200bwo<span hidden>unseen</span></li></ul>
      <p id="here">😀 <i>th</i>ree</p> <p><br></p> <p>four<br></p> <p>five</p>
    </div>""")
    writer.page.click("#here", position={"x": 300, "y": 5})
    asked = lambda: [(each["before"], each["after"]) for each in requests() if each["type"] == "edits"]  # noqa: E731
    settles(asked, [("Dear \ufffc,\n\none\ntwo\n😀 three", "\n\nfour\nfive")])


def test_the_page_keeps_its_keys_and_escape_hides_the_bar(visit):
    writer = visit(f"""<textarea id="field" {BOX}></textarea><button id="next">Send</button><script>
      heard = [];
      addEventListener("keydown", (event) => event.defaultPrevented || heard.push(event.key));
    </script>""")
    page = writer.page
    page.click("#field")
    writer.type("Thank you very mu")
    writer.slot_of("much")
    page.evaluate("heard = []")
    keys = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Enter", "Backspace"]
    for key in keys:
        writer.press(key)
    writer.slot_of("much")
    writer.press("Escape")
    assert writer.bar_box() is None
    writer.press("Alt+1")
    writer.press("Escape")
    assert text_of(page) == "Thank you very mu"
    writer.type("c")
    writer.slot_of("much")
    writer.press("Escape")
    writer.press("Tab")
    assert page.evaluate("heard") == [*keys, "Alt", "1", "Escape", "c", "Tab"]
    assert page.evaluate("document.activeElement.id") == "next"
    settles(writer.bar_box, None)
