"""The shared client in a bare textarea, with a stand-in for the server whose answers the tests can hold back."""

import pytest

from foretext.serve.client import client_script

PAGE = """(words) => {
  document.body.innerHTML = "<textarea></textarea><button></button><button></button>";
  const [area, ...buttons] = document.body.children;
  window.gate = window.spacedMarks = window.only = null;
  async function ask(before, after) {
    await gate;
    if (only) return { edits: [{ ...only, end: before.length, label: only.text }] };
    const typed = /\\p{L}*$/u.exec(before)[0];
    const rest = typed && /^\\p{L}*/u.exec(after)[0];
    const lead = typed || /(^|\\s)["(]?$/.test(before) ? "" : " ";
    const trail = /^[ .,]/.test(after.slice(rest.length)) ? "" : " ";
    const [start, end] = [[...before].length - typed.length, [...before].length + rest.length];
    const spaced_marks = window.spacedMarks ?? "";
    const fitting = words.filter((word) => word.startsWith(typed.slice(0, 3)));
    return { edits: fitting.map((label) => ({ start, end, label, text: lead + label + trail, spaced_marks })) };
  }
  const show = (state) => buttons.forEach((button) => (button.textContent = button.value));
  window.client = new foretextClient.Client(foretextClient.textField(area), { ask, buttons, show });
}"""
WORDS = ["tonight", "receive", "e", "I", "B12", "well?"]
# The text, what is done next, and the result. "|" is the cursor, <Key> is a key, and 1 in it picks the first slot.
CASES = [
    ("ton|", "<Alt+1>", "tonight|"),
    ("ton|\nso", "<Alt+1>", "tonight|\nso"),
    ("ton|", "<Alt+1>we", "tonight we|"),
    ("ton|", "<Alt+1> we", "tonight we|"),
    ("ton|", "<Alt+1>.Can", "tonight. Can|"),
    ("ton|", "<Alt+1>.pdf", "tonight.pdf|"),
    ("ton|", "<Alt+1>@example.com", "tonight@example.com|"),
    ("ton|", "<Alt+1>(s)", "tonight(s)|"),
    ("ton|", "<Alt+1> (so)", "tonight (so)|"),
    ("ton|", "<Alt+1> 'hello'", "tonight 'hello'|"),
    ("ton|", "<Alt+1> -5", "tonight -5|"),
    ("ton|", "<Alt+1> ??", "tonight ??|"),
    ("wel|", "<Alt+1>?So", "well? So|"),
    ("wel|", "<Alt+1>??", "well??|"),
    ("ton|", "<Alt+1> »Momo«", "tonight »Momo«|"),
    ("ton|", "<Alt+1> ;ph", "tonight ;ph|"),
    ("ton|", "<Alt+1>;ph", "tonight;ph|"),
    ("ton|", "<Alt+1>?Can", "tonight? Can|"),
    ("ton|", "<Alt+1>,can", "tonight, can|"),
    ("ton|", "<Alt+1>. Can", "tonight. Can|"),
    ("ton|", "<Alt+1>.", "tonight.|"),
    ("ton|", "<Alt+1>?!Can", "tonight?! Can|"),
    ("ton|", "<Alt+1>...So", "tonight...So|"),
    ("ton|", "<Alt+1>.<Alt+2>", "tonight. receive|"),
    ("ton|", "<Alt+1>3.5 e.g. so", "tonight 3.5 e.g. so|"),
    ("e|", "<Alt+1>.g. so", "e.g. so|"),
    ("I|", "<Alt+1>.Can", "I. Can|"),
    ("I|", "<Alt+1><Control+a>It", "It|"),
    ("B|", "<Alt+1>.5", "B12.5|"),
    ("ton|", "<Alt+1>.C<Backspace><Backspace>COM", "tonight.COM|"),
    ("ton|", "<Alt+1>x<Backspace><Backspace>s", "tonights|"),
    ("ton|", "<Alt+1> :)", "tonight :)|"),
    ("ton|", "<Alt+1>'s", "tonight's|"),
    ("ton|", "<Alt+1>-ish", "tonight-ish|"),
    ("ton|", "<Alt+1><Enter>So", "tonight\nSo|"),
    ('"ton|', '<Alt+1>" he', '"tonight" he|'),
    ('"ton|', '<Alt+1>." He', '"tonight." He|'),
    ("ton|", '<Alt+1> "so', 'tonight "so|'),
    ("(ton|", "<Alt+1>). So", "(tonight). So|"),
    ("ton|", "<Alt+1><Backspace>ts", "tonights|"),
    ("ton|", "<Alt+1><Alt+2><Control+z>we", "tonight we|"),
    ("ton|", "<Alt+1><Control+z><Control+Shift+Z>we", "tonight we|"),
    ("|", "so ton<Alt+1><Control+z>e", "so tone|"),
    ("|", "so <Alt+1>x<Control+z><Control+z>", "so |"),
    ("|", "no pick .Here,3", "no pick .Here,3|"),
    ("recie|ve it", "<Alt+1>", "receive| it"),
    ("recie|ve it", "<Alt+1><Control+z>", "recie|ve it"),
    ("|recieve| it", "<Alt+1>", "receive| it"),
    ("|recieve |it", "<Alt+1>", "receive| it"),
    ("so |two words|.", "<Alt+1>", "so tonight|."),
    ("ton| before", "<Alt+1> today", "tonight today| before"),
    ("ton| before", "<Alt+1>today", "tonight today| before"),
    ("ton| before", "<Alt+1><Alt+2>", "tonight receive| before"),
    ("ton| before", "<Alt+1><ArrowLeft><ArrowRight>s", "tonights| before"),
    ("so |before", "<Alt+1> today", "so tonight today| before"),
    ("so |before", "<Alt+1>,", "so tonight,| before"),
    ("😀𝒜 ton|", "<Alt+1>", "😀𝒜 tonight|"),
    ("😀" * 3000 + "! ton|", "<Alt+Numpad1>", "😀" * 3000 + "! tonight|"),
]


class Field:
    def __init__(self, page):
        self.page = page

    def start(self, text):
        """One | is the cursor, and two are a selection."""
        self.page.evaluate("window.client?.close()")
        self.page.evaluate(PAGE, WORDS)
        self.page.locator("textarea").evaluate(
            """(area, parts) => {
              area.value = parts.join("");
              area.setSelectionRange(parts[0].length, area.value.length - parts.at(-1).length);
              area.focus();
            }""",
            text.split("|"),
        )

    def do(self, script):
        for part in script.split("<"):
            key, _, text = part.rpartition(">")
            if key:
                self.page.keyboard.press(key)
            self.page.keyboard.type(text)

    @property
    def text(self):
        return self.page.locator("textarea").evaluate(
            "({value, selectionStart: start, selectionEnd: end}) => `${value.slice(0, start)}|${value.slice(end)}`"
        )


@pytest.fixture(scope="module")
def field(chromium):
    page, errors = chromium.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.add_script_tag(content=client_script())
    yield Field(page)
    assert not errors


@pytest.mark.parametrize(("text", "script", "result"), CASES, ids=lambda value: ascii(value)[-24:])
def test_spaces_around_a_pick(field, text, script, result):
    field.start(text)
    field.do(script)
    assert field.text == result


def test_a_language_can_keep_the_space_before_a_mark(field):
    field.start("ton|")
    field.page.evaluate("spacedMarks = '?!'; client.refresh(true)")
    field.do("<Alt+1>?Oui ton<Alt+1>.")
    assert field.text == "tonight ? Oui tonight.|"


def test_a_second_press_at_once_is_a_tremor(field):
    field.start("|")
    field.page.locator("button").first.dblclick()
    assert field.text == "tonight|"
    field.page.wait_for_timeout(400)
    field.page.locator("button").last.click()
    assert field.text == "tonight receive|"


def test_a_shortcut_waits_for_the_answer_to_the_last_key(field):
    for script, result in (("rec<Alt+1>", "receive|"), ("rec<Alt+1>t", "receive t|")):
        field.start("|")
        field.page.evaluate("void (gate = new Promise((resolve) => (window.release = resolve)))")
        field.do(script)
        field.page.evaluate("release()")
        assert field.text == result


def test_the_focus_returns_to_the_field_when_its_slot_empties(field):
    field.start("|")
    field.page.locator("button").last.focus()
    field.page.evaluate("document.querySelector('textarea').value = 'ton'; client.refresh()")
    assert field.page.evaluate("document.activeElement.localName") == "textarea"


@pytest.mark.parametrize(("most", "result"), [(7, "tonight|"), (6, "ton|")])
def test_a_pick_fits_maxlength_or_is_not_offered(field, most, result):
    field.start("to|")
    field.page.locator("textarea").evaluate("(area, most) => (area.maxLength = most)", most)
    field.do("n<Alt+1>")
    assert field.text == result


def test_composition(field):
    """Android's keyboards compose every word."""
    ime = field.page.context.new_cdp_session(field.page)

    def compose(text, commit=False):
        ime.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
        if commit:
            ime.send("Input.insertText", {"text": text})

    field.start("|")
    for mark in ",.":
        compose("ton")
        field.page.get_by_role("button", name="tonight").click()
        compose(mark, commit=True)
    compose("Can", commit=True)
    assert field.text == "tonight, tonight. Can|"


@pytest.mark.parametrize(
    ("script", "start", "text", "result"),
    [
        ("", 0, "tonight'il ", "tonight'il we|"),
        ("i", 0, "tonight'il ", "tonight'il we|"),
        ("", 7, "-ce ", "tonight-ce we|"),
        ("c", 7, "-ce ", "tonight-ce we|"),
        ("s", 7, "schaukel ", "tonightschaukel we|"),
        ("", 8, "l'", "tonight l'we|"),
    ],
)
def test_an_edit_may_start_before_a_space_that_is_owed_or_was_given(field, script, start, text, result):
    field.start("ton|")
    field.do(f"<Alt+1>{script}")
    field.page.evaluate("(edit) => ((window.only = edit), client.refresh(true))", {"start": start, "text": text})
    field.page.locator("button").first.click()
    field.do("we")
    assert field.text == result


def test_a_space_that_one_message_owed_is_not_given_in_the_next(field):
    field.start("I|")
    field.do("<Alt+1>")
    field.page.evaluate("document.querySelector('textarea').value = ''")
    ime = field.page.context.new_cdp_session(field.page)
    ime.send("Input.imeSetComposition", {"text": "I", "selectionStart": 1, "selectionEnd": 1})
    field.do("<Alt+1>")
    assert field.text == "I|"
