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
WORDS = ["tonight", "receive", "London", "always", "tomorrow"]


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

    def compose(self, text, **replaced):
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        self.devtools.send("Input.imeSetComposition", {"text": text, **caret, **replaced})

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
    page.clock.install()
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
        "ton<Tab><Escape>",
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
    writer.do("x<Backspace><hold>rec<Tab><release>")
    assert (writer.text, writer.focus) == ("rec|", "textarea")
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


@pytest.mark.parametrize("ending", ["commit", "pick", "click on Send"])
@pytest.mark.parametrize("reopens", [False, True], ids=["a new word", "the pick reopened"])
def test_a_word_composed_after_a_pick_is_a_new_word(writer, ending, reopens):
    """An Android keyboard may take the word before the cursor into its composition."""
    writer.start("recie| it")
    writer.do("<Alt+1>")
    composed = "receiveal" if reopens else "al"
    writer.compose(composed[:-1], **({"replacementStart": 0, "replacementEnd": 7} if reopens else {}))
    writer.compose(composed)
    assert writer.page.evaluate("buttons[0].value") == "always"
    if ending == "commit":
        writer.devtools.send("Input.insertText", {"text": composed})
    else:
        writer.page.get_by_role("button", name="always" if ending == "pick" else "Send").click()
    assert writer.text == ("receive always| it" if ending == "pick" else "receive al| it")
    assert writer.focus == ("button" if ending == "click on Send" else "textarea")


def test_an_input_method_keeps_its_tab(writer):
    writer.start()
    writer.compose("ton")
    assert (writer.page.evaluate("buttons[0].value"), writer.grey) == ("tonight", None)
    writer.devtools.send("Input.insertText", {"text": "ton"})
    assert writer.grey == "tonight"


def test_a_page_learns_nothing_of_the_grey_text(writer):
    """Neither by a search, by a selection, by what is on top, nor by which of its fonts are loaded."""
    spy = """() => {
      const spots = Array.from({ length: 48 }, (_, step) => document.elementFromPoint(10 * step, 20)?.localName);
      const found = ["ight", "orrow"].map((word) => (getSelection().removeAllRanges(), find(word)));
      getSelection().selectAllChildren(document.documentElement);
      const { scrollWidth, scrollHeight, outerHTML } = document.documentElement;
      const fonts = [...document.fonts].map((font) => font.status);
      return { spots, found, fonts, scrollWidth, scrollHeight, outerHTML, selected: String(getSelection()) };
    }"""
    # The face for a space gives the font its metrics, so the one for "g" is loaded only to draw that letter.
    writer.page.add_style_tag(
        content="".join(
            f"@font-face {{ font-family: Spy; src: url(data:,{code}); unicode-range: U+{code} }}" for code in (20, 67)
        )
    )
    seen = []
    for word in ("tonight", "tomorrow and on"):
        writer.start(words=[word], style="font-family: Spy, serif")
        writer.page.evaluate("buttons.forEach((button) => button.remove())")
        writer.do("to")
        assert writer.grey == word
        seen.append(writer.page.evaluate(spy))
    assert seen[0] == seen[1]
    assert (seen[0]["found"], seen[0]["fonts"][1]) == ([False, False], "unloaded")


@pytest.mark.parametrize(
    "change",
    [
        "area.scrollTop = 0; new Promise((done) => (area.onscroll = done))",
        "area.value = 'other text'",
        "document.documentElement.lastChild.remove()",
    ],
    ids=["scrolled away", "rewritten", "removed"],
)
def test_grey_text_that_is_not_in_view_is_not_taken(writer, change):
    writer.start("a\n" * 20 + "|")
    writer.do("ton")
    assert writer.grey == "tonight"
    writer.page.evaluate(change)
    writer.do("<Tab>")
    assert "tonight" not in writer.text


def test_a_screen_reader_is_told_what_tab_will_do(writer):
    writer.start()
    writer.do("ton")
    writer.page.clock.run_for(1000)
    assert "tonight, Tab" in writer.images


VOICES = """(voices) => {
  window.spoken = [];
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () => voices.map(([lang, localService]) => ({ lang, localService }));
  speechSynthesis.speak = ({ text, voice }) => spoken.push([text, voice.lang]);
}"""


@pytest.mark.parametrize(
    ("speak", "voices", "voice"),
    [
        (True, [("de-DE", False), ("en-US", True), ("de-AT", True)], "de-AT"),
        (True, [("de-DE", False)], None),
        (False, [("de-DE", True)], None),
    ],
)
def test_suggestions_are_spoken_by_local_voices_only(writer, speak, voices, voice):
    writer.page.mouse.move(0, 0)
    writer.page.evaluate(VOICES, voices)
    writer.start(speak=speak)
    writer.do("to")
    writer.page.clock.run_for(1000)
    writer.page.get_by_role("button", name="tomorrow").hover()
    writer.do("<Alt+0>")
    heard = [[text, voice] for text in ("tonight", "tomorrow", "1: tonight. 2: tomorrow.") if voice]
    assert writer.page.evaluate("spoken") == heard
