"""The grey text, the slots' keys and speech, in a bare page with a stand-in for the server."""

import pytest

from foretext.serve.client import client_script

PAGE = """([words, style]) => {
  window.client?.close();
  document.body.innerHTML = `<input><textarea style="${style}"></textarea><button>Send</button>`;
  const area = document.querySelector("textarea");
  const buttons = [0, 1, 2].map(() => document.body.appendChild(document.createElement("button")));
  Object.assign(window, { area, buttons, gate: null, asked: [] });
  async function ask(before, after, refine) {
    asked.push(before);
    window.refine = refine;
    await gate;
    const typed = /\\p{L}*$/u.exec(before)[0];
    const [start, end] = [before.length - typed.length, before.length];
    const fitting = words.filter((word) => word.toLowerCase().startsWith(typed.slice(0, 3).toLowerCase()));
    const edit = (label) => ({ start, end, label, text: label + (after[0] === " " ? "" : " "), language: "de" });
    return { edits: fitting.map(edit) };
  }
  const show = () => buttons.forEach((button) => (button.textContent = button.value));
  window.client = new foretextClient.Client(foretextClient.textField(area), { ask, buttons, show });
  area.focus();
}"""
WORDS = ["tonight", "receive", "London", "always", "tomorrow", "שלום"]


class Writer:
    def __init__(self, page):
        self.page = page
        self.devtools = page.context.new_cdp_session(page)

    def start(self, text="|", *, style="", words=WORDS, **settings):
        """The | is the cursor."""
        self.page.evaluate(PAGE, [words, f"width: 300px; height: 80px; font: 16px sans-serif; {style}"])
        self.page.evaluate(
            """([[before, after], settings]) => {
              area.value = before + after;
              area.setSelectionRange(before.length, before.length);
              client.configure?.(settings);
            }""",
            [text.split("|"), settings],
        )

    def do(self, script):
        """<Key> is a key. Answers are held back from <hold> until <release>."""
        steps = {"hold": "void (gate = new Promise((resolve) => (window.release = resolve)))", "release": "release()"}
        for part in script.split("<"):
            key, _, text = part.rpartition(">")
            if key in steps:
                self.page.evaluate(steps[key])
            elif key:
                self.page.keyboard.press(key)
            self.page.keyboard.type(text)

    @property
    def text(self):
        return self.page.evaluate(
            "area.value.slice(0, area.selectionStart) + '|' + area.value.slice(area.selectionEnd)"
        )

    @property
    def focus(self):
        return self.page.evaluate("document.activeElement.localName")

    @property
    def images(self):
        """The names that a screen reader finds, of which the grey text's is the last."""
        nodes = self.devtools.send("Accessibility.getFullAXTree")["nodes"]
        return [node["name"]["value"] for node in nodes if node.get("role", {}).get("value") == "image"]

    @property
    def grey(self):
        return next((name for name in self.images if not name.endswith(", Tab")), None)


@pytest.fixture(scope="module")
def writer(chromium):
    page, errors = chromium.new_page(viewport={"width": 480, "height": 240}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_content("<!doctype html>")
    page.add_script_tag(content=client_script())
    yield Writer(page)
    page.close()
    assert not errors


@pytest.mark.parametrize(
    ("text", "typed", "grey", "result"),
    [
        ("|", "see you ton", "tonight", "see you tonight|"),
        ("|", "I recie", "receive", "I receive|"),
        ("|", "in lon", "London", "in London|"),
        ("I |do", "alw", "always", "I always| do"),
        ("|", "ton<Alt+1>", "tonight", "tonight tonight|"),
        ("|", "to<Escape>m", "tomorrow", "tomorrow|"),
        ("|", "to<hold>ni", "tonight", "tonight|"),
    ],
)
def test_tab_takes_the_grey_text(writer, text, typed, grey, result):
    writer.start(text)
    writer.do(typed)
    assert writer.grey == grey
    writer.do("<Tab>")
    assert (writer.text, writer.focus) == (result, "textarea")


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "x<Backspace>",
        "Fine.",
        'Say "no!" ',
        "so<Enter>",
        "ton<Escape>",
        "xyz",
        "tonight",
        "ton<hold>.",
        "ton<Control+a>",
    ],
)
def test_without_grey_text_tab_goes_to_send(writer, typed):
    writer.start()
    writer.do(typed)
    text = writer.text
    assert writer.grey is None
    writer.do("<Tab>")
    assert (writer.text, writer.focus) == (text, "button")


def test_tabbing_through_a_form_takes_nothing(writer):
    writer.start()
    writer.do("ton<Shift+Tab>")
    assert writer.focus == "input"
    writer.do("<Tab><Tab>")
    assert (writer.text, writer.focus) == ("ton|", "button")


def test_a_tab_that_beats_the_answer_takes_nothing_unseen_and_traps_nobody(writer):
    writer.start()
    writer.do("to<hold>m<Tab><release>")
    assert (writer.text, writer.focus, writer.grey) == ("tom|", "textarea", "tomorrow")
    writer.start()
    writer.do("to<hold>m<Tab><Tab>")
    assert (writer.text, writer.focus) == ("tom|", "button")


@pytest.mark.parametrize(
    ("text", "script", "result"),
    [
        ("|", "rec<Alt+1>it", "receive it|"),
        ("|", "rec<Alt+1>, ix<Backspace>t", "receive, it|"),
        ("|", "rec<Alt+1>tom<Alt+1>.<Enter>So", "receive tomorrow.\nSo|"),
        ("I |it", "alw<Alt+1>do", "I always do| it"),
        ("|", "rec<Alt+1><ArrowLeft>", "re|c"),
    ],
)
def test_a_shortcut_is_kept_when_the_next_keys_beat_its_answer(writer, text, script, result):
    writer.start(text)
    writer.do(f"<hold>{script}<release>")
    assert writer.text == result


def test_the_box_scrolls_to_a_pick(writer):
    writer.start(words=["tonight" + "\nand on" * 12])
    writer.do("ton<Alt+1>")
    assert writer.page.evaluate("area.scrollTop > 0 && area.scrollHeight - area.clientHeight - area.scrollTop < 8")


@pytest.mark.parametrize(
    ("keys", "script", "result"),
    [
        ("chord", "to2", "to2|"),
        ("digits", "to2", "tomorrow|"),
        ("digits", "to <Alt+1>2.5 to1", "to 12.5 tonight|"),
        ("digits", "xyz1", "xyz1|"),
        ("keypad", "to<Shift+Numpad2>", "tomorrow|"),
        ("keypad", "to2", "to2|"),
        ("function", "to<F2>", "tomorrow|"),
        ("function", "to<Alt+2>", "tomorrow|"),
    ],
)
def test_each_slot_can_have_a_single_key(writer, keys, script, result):
    writer.start(keys=keys)
    writer.do(script)
    assert writer.text == result


def test_the_settings_switch_the_grey_text_off_and_limit_the_slots(writer):
    writer.start(ghost=False, slots=1, keys="function")
    writer.do("to<F2><Tab>")
    assert (writer.text, writer.focus) == ("to|", "button")
    assert writer.page.evaluate("buttons.filter((each) => !each.hidden).map((each) => each.ariaKeyShortcuts)") == ["F1"]
