from playwright.sync_api import expect

from tests.serve.app.writer import Line, on_both_screens

# The text, the word picked, what is typed next, and the result
CASES = [
    ("my gar| is big", "garden", "", "my garden |is big"),
    ("my gar|is big", "garden", "", "my garden |is big"),
    ("my gar| is big", "garden", ",", "my garden, |is big"),
    ("(gard", "garden", "", "(garden |"),
    ('"gard|"', "garden", "", '"garden|"'),
    ("my gar", "garden", ".", "my garden.|"),
    ("my gar", "garden", " now", "my garden now|"),
    ("Voici l'", "homme", "", "Voici l'homme |"),
    ("Voici ", "l'", "h", "Voici l'h|"),
    ("Well,", "yes", "", "Well, yes |"),
    ("I don’", "don’t", "", "I don’t |"),
    ("😀😀 𝒜 my gar", "garden", "", "😀😀 𝒜 my garden |"),
    ("𐐨𐐩𐐪 and 𐐨𐐩", "𐐨𐐩𐐪", "", "𐐨𐐩𐐪 and 𐐨𐐩𐐪 |"),
    ("😀" * 3000 + "! my gar", "garden", "", "😀" * 3000 + "! my garden |"),
    ("Thank ", "you very much for the", "", "Thank you very much for the |"),
]


@on_both_screens
def test_a_pick_replaces_only_the_word_in_progress(writer):
    for text, word, then, result in CASES:
        writer.start(text)
        writer.pick(word.replace("’", "'"))
        writer.type(then)
        assert writer.text == result
    writer.start("")
    writer.type("my gardne is. ")
    assert writer.settle().text == "my gardne is. |"


@on_both_screens
def test_fast_typing_loses_and_reorders_nothing(writer):
    text = "Thank you, we saat in (my) garden; aa bb 12. Thank you very "
    writer.type(text)
    assert writer.offered()[0] == "much"
    assert writer.text == text + "|"


@on_both_screens
def test_undo_takes_back_one_pick_or_one_word(writer):
    writer.type("my gar")
    writer.pick("garden")
    expect(writer.page.locator("#saved")).to_have_text("3 keys saved")
    writer.pick("all")
    writer.type("day")
    for text in ("my garden all |", "my garden |", "my gar|", "my |"):
        writer.press("Control+z")
        assert writer.text == text
    expect(writer.page.locator("#saved")).to_have_text("0 keys saved")
    writer.press("Control+Shift+Z")
    writer.tap(writer.button("Redo"))
    writer.tap(writer.button("New"))
    assert writer.text == "|"
    writer.tap(writer.button("Undo"))
    assert writer.text == "my garden |"


@on_both_screens
def test_a_stale_suggestion_is_never_applied(visit):
    line = Line()
    writer = visit(prepare=line.attach)
    writer.start("my gar")
    line.hold()
    writer.type("lic and my ")
    writer.tap(writer.button("garden", "#bar"))
    writer.press("Alt+1")
    assert writer.text == "my garlic and my |"
    line.release()
    writer.pick("garden")
    assert writer.text == "my garlic and my garden |"


@on_both_screens
def test_the_draft_survives_a_dropped_connection_and_a_reload(visit):
    line = Line()
    writer = visit(prepare=line.attach)
    writer.type("Thank ")
    line.cut()
    expect(writer.page.locator("#offline")).to_contain_text("Reconnecting")
    writer.type("you very ")
    line.down = False
    writer.pick("much")
    expect(writer.page.locator("#offline")).to_be_empty()
    writer.page.reload()
    assert writer.settle().text == "Thank you very much |"
    assert writer.page.evaluate("localStorage.length") == 0


def test_a_draft_outlives_its_tab_only_if_asked(visit):
    first = visit()
    first.type("Dear all")
    first.go("Settings")
    for keep, text in ((True, "Dear all|"), (False, "|")):
        first.page.get_by_label("Keep my draft").set_checked(keep)
        second = visit(first.url)
        assert second.text == text
        second.page.close()


def test_only_the_end_of_a_long_document_is_sent(visit):
    line = Line()
    writer = visit(prepare=line.attach)
    writer.start("word " * 20_000 + "my gar")
    assert writer.offered()[0] == "garden"
    writer.page.reload()
    assert writer.offered()[0] == "garden"
    assert max(map(len, line.sent)) < 5000


@on_both_screens
def test_composition(writer):
    ime = writer.page.context.new_cdp_session(writer.page)

    def compose(*stages):
        for text in stages:
            ime.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})

    compose("n", "に", "にほ", "にほん")
    writer.settle().press("Alt+1")
    ime.send("Input.insertText", {"text": "日本"})
    writer.type(" my ")
    assert writer.text == "日本 my |"
    compose("g", "ga", "gar")  # as Android's keyboards do for every word
    writer.pick("garden")
    compose("a")
    assert writer.text == "日本 my garden a|"


@on_both_screens
def test_right_to_left(writer):
    writer.start("שלום עו")
    assert writer.box.evaluate("(box) => getComputedStyle(box).direction") == "rtl"
    first, second = (writer.page.locator("#bar .word").nth(index).bounding_box()["x"] for index in (0, 1))
    assert first > second
    writer.pick("עולם")
    assert writer.text == "שלום עולם |"


def test_copy_and_read_aloud_with_a_local_voice_only(visit):
    voices = """
      window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
      speechSynthesis.getVoices = () => [{ lang: "en", default: true }, { lang: "en", localService: true }];
      speechSynthesis.speak = ({ text, voice }) => (window.spoken = [text, voice.localService]);"""
    writer = visit(prepare=lambda page: page.add_init_script(voices))
    writer.type("Hello")
    writer.press("Alt+r")
    writer.press("Alt+c")
    expect(writer.notice).to_have_text("Copied.")
    assert writer.page.evaluate("navigator.clipboard.readText()") == "Hello"
    assert writer.page.evaluate("spoken") == ["Hello", True]
