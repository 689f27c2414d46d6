"""Writing in the app. The rules for spaces have their own cases in test_client.py."""

import random
import re
import time

import pytest
from playwright.sync_api import expect

from foretext.predict.predictor import Predictor
from tests.serve.app.writer import Line, on_both_screens

# The text, the word picked, what is typed next, and the result
CASES = [
    ("my gar", "garden", ".Can", "my garden. Can|"),
    ("my gar", "garden", " now", "my garden now|"),
    ("my gar", "garden", "\nSo", "my garden\nSo|"),
    ("my gar", "garden", "'s", "my garden's|"),
    ("my gar| is big", "garden", ",", "my garden,| is big"),
    ("in my |before", "garden", " today", "in my garden today| before"),
    ("will recie|ve the", "receive", "", "will receive| the"),
    ("my (gard", "garden", "", "my (garden|"),
    ('my "gard|"', "garden", "", 'my "garden|"'),
    ("Voici l'", "homme", "", "Voici l'homme|"),
    ("Well,", "yes", "", "Well, yes|"),
    ("I don’", "don’t", "", "I don’t|"),
    ("𐐨𐐩𐐪 and 𐐨𐐩", "𐐨𐐩𐐪", "", "𐐨𐐩𐐪 and 𐐨𐐩𐐪|"),
    ("😀" * 3000 + " my gar", "garden", "", "😀" * 3000 + " my garden|"),
]


@pytest.mark.parametrize(("screen", "within"), [("phone", "#bar"), ("desktop", "#rows")])
def test_a_pick_replaces_only_the_word_at_the_cursor(writer, within):
    for text, word, then, result in CASES:
        writer.start(text)
        writer.pick(word, within)
        writer.type(then)
        assert writer.text == result


def test_a_double_clicked_word_is_corrected(writer):
    writer.start("recieve the parcel")
    writer.box.dblclick(position={"x": 45, "y": 30})
    writer.pick("Receive")
    assert writer.text == "Receive| the parcel"


def test_a_picks_space_is_still_owed_whatever_came_between(writer):
    def redo():
        writer.press("Control+z")
        writer.press("Control+Shift+Z")

    def undo():
        writer.pick("very")
        writer.press("Control+z")

    for between in (undo, redo, writer.page.reload):
        writer.start("Thank y")
        writer.pick("you")
        writer.pause()
        between()
        writer.settle().type("all")
        assert writer.text == "Thank you all|"


def test_real_lines_come_out_exactly_through_keys_picks_and_undo(visit, serve, trained, data):
    """A typist leaves a pick's space to the app, or types it from habit; either way the line is the line."""
    lines = (data / "aac" / "dev.txt").read_text("utf-8").splitlines()
    for path in sorted((data / "hc-en" / "dev").iterdir()):
        lines += [" ".join(line.split()) for line in path.read_text("utf-8").split("\n")[:100]]
    writer, chance = visit(serve(Predictor(trained("\n".join(lines))))), random.Random(0)
    short = [line for line in lines if 20 < len(line) < 70]
    marked = [line for line in short if re.search(r"""\w[.,?!"')-]+ ?\w""", line)]
    picks = 0
    for line in chance.sample(marked, 8):
        writer.start("")
        picks += write(writer, line, chance)
        assert writer.text == line + "|"
    assert picks > 20


def write(writer, line, chance):
    """Returns the number of picks that it kept."""
    picks, typed = 0, ""  # the part of the line that is done
    while typed != line:
        start = re.search(r"[\w'’]*$", typed).start()
        labels = writer.offered()
        right = [each for each in labels if re.match(rf"{re.escape(each)}(?![\w'’])", line[start:])]
        right = [each for each in right if start + len(each) > len(typed) and line[start - 1 : start] in ("", " ")]
        if labels and chance.random() < 0.1:
            writer.press(f"Alt+{chance.randint(1, len(labels))}")
            for key in chance.choice([["Control+z"], ["Control+z", "Control+Shift+Z", "Control+z"]]):
                writer.press(key)
        elif right and chance.random() < 0.7:
            writer.press(f"Alt+{labels.index(right[-1]) + 1}")
            typed, picks = line[: start + len(right[-1])], picks + 1
            marks, space = re.match(r"([.,?!]*)( (?=\w))?", line[len(typed) :]).groups("")
            writer.type(marks)
            typed += marks
            if space:  # left to the app, or typed from habit
                letter = line[len(typed) + 1]
                writer.type(chance.choice(["", " "]) + letter)
                typed += space + letter
        else:
            writer.type(line[len(typed)])
            typed = line[: len(typed) + 1]
    return picks


@on_both_screens
def test_fast_typing_loses_and_reorders_nothing(writer):
    text = "Thank you, we saat in (my) garden; aa bb 12. Thank you very "
    writer.type(text)
    assert writer.best() == "much"
    assert writer.text == text + "|"


@on_both_screens
def test_undo_takes_back_one_pick_or_one_word(writer):
    writer.type("my gar")
    writer.pick("garden")
    expect(writer.page.locator("#saved")).to_have_text("2 keys saved")
    writer.pause()
    writer.pick("all")
    writer.type("day")
    expect(writer.page.locator("#saved")).to_have_text("6 keys saved")
    for text in ("my garden all|", "my garden|", "my gar|", "my |"):
        writer.press("Control+z")
        assert writer.text == text
    expect(writer.page.locator("#saved")).to_have_text("0 keys saved")
    writer.press("Control+Shift+Z")
    writer.tap(writer.button("Redo"))
    writer.tap(writer.button("New"))
    assert writer.text == "|"
    writer.tap(writer.button("Undo"))
    assert writer.text == "my garden|"


def test_enter_on_the_undo_button_undoes_again(writer):
    writer.type("one two three")
    writer.button("Undo").focus()
    for key in ("Enter", "Enter", "Tab", "Enter", "Enter"):
        writer.press(key)
    assert writer.text == "one two three|"


@on_both_screens
def test_a_tremor_picks_once(writer):
    """The events carry their own times, so a busy machine cannot stretch the gap."""
    writer.start("We ")
    place, mouse = writer.words.first.bounding_box(), writer.page.context.new_cdp_session(writer.page)
    click = {"x": place["x"] + 5, "y": place["y"] + 5, "button": "left", "clickCount": 1}
    start = time.time()
    text = "We"
    for after, picks in ((0, True), (0.3, False), (1, True)):
        text += f" {writer.offered()[0]}" if picks else ""
        for kind in ("mousePressed", "mouseReleased"):
            mouse.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": start + after, **click})
        assert writer.settle().text == f"{text}|"


def test_a_pick_waits_for_the_answer_and_is_never_stale(visit):
    line = Line()
    writer = visit(prepare=line.attach)
    writer.page.evaluate("performance.now = () => 0")
    writer.start("my gar")
    line.hold()
    writer.type("lic ")
    writer.tap(writer.button("garden", "#bar"))
    line.release()
    assert writer.settle().text == "my garlic |"
    line.hold()
    writer.type("my gar")
    writer.press("Alt+Numpad1")
    line.release()
    expect(writer.box).to_have_value(re.compile("^my garlic my garden"))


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
    assert writer.settle().text == "Thank you very much|"
    assert writer.page.evaluate("Object.keys(localStorage)") == ["foretext.token"]


def test_a_draft_outlives_its_tab_only_if_asked(visit):
    first = visit()
    first.type("Dear all")
    first.go("Settings")
    for keep, text in ((True, "Dear all|"), (False, "|")):
        first.page.get_by_label("Keep my draft").set_checked(keep)
        second = visit(first.url)
        assert second.text == text
        second.page.close()


def test_an_untouched_older_tab_leaves_the_kept_draft_alone(visit):
    older = visit()
    older.type("Old")
    older.go("Settings")
    older.page.get_by_label("Keep my draft").check()
    newer = visit(older.url)
    newer.type(" and new")
    newer.page.reload()
    older.page.get_by_label("Larger text").check()
    older.page.goto("about:blank")
    assert visit(older.url).text == "Old and new|"


@pytest.mark.parametrize("since", ["", "Hi"])
def test_undo_brings_back_what_new_cleared_even_after_a_reload(writer, since):
    writer.type("Dear all")
    writer.tap(writer.button("New"))
    writer.type(since)
    writer.page.reload()
    assert writer.settle().text == f"{since}|"
    for _ in range(2):
        writer.tap(writer.button("Undo"))
    assert writer.text == "Dear all|"


def test_after_new_and_a_reload_undo_takes_back_one_word(writer):
    writer.type("Dear all")
    writer.tap(writer.button("New"))
    writer.type("We sat in")
    writer.page.reload()
    for key, text in (("z", "We sat |"), ("z", "We |"), ("z", "|"), ("z", "Dear all|"), ("y", "|"), ("y", "We |")):
        writer.settle().press(f"Control+{key}")
        assert writer.text == text


@on_both_screens
def test_the_box_scrolls_to_a_pick_and_to_what_is_undone(writer):
    writer.start("line\n" * 80 + "my gar")
    for act in (lambda: writer.pick("garden"), lambda: writer.tap(writer.button("Undo"))):
        writer.box.evaluate("(box) => (box.scrollTop = 0)")
        act()
        assert writer.box.evaluate("(box) => box.scrollHeight - box.scrollTop - box.clientHeight") < 30


def test_a_server_that_hangs_is_reported_until_it_answers(visit):
    line, requests = Line(), []
    writer = visit(prepare=line.attach)
    line.hold()
    writer.type("my gar")
    expect(writer.page.locator("#offline")).to_contain_text("not answering")
    line.release()
    expect(writer.page.locator("#offline")).to_be_empty()
    assert writer.best() == "garden"
    writer.page.route("**/local/profile*", lambda route: requests.append(route))
    writer.go("Profile")
    expect(writer.notice).to_contain_text("not answering")
    requests[0].continue_()
    expect(writer.notice).to_be_empty()


def test_only_the_end_of_a_long_document_is_sent(visit):
    line = Line()
    writer = visit(prepare=line.attach)
    writer.start("word " * 20_000 + "my gar")
    assert writer.best() == "garden"
    writer.page.reload()
    assert writer.best() == "garden"
    assert max(map(len, line.sent)) < 5200


@on_both_screens
def test_composition(writer):
    ime = writer.page.context.new_cdp_session(writer.page)

    def compose(*stages):
        for text in stages:
            ime.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})

    compose("n", "に", "にほ", "にほん")
    ime.send("Input.insertText", {"text": "日本"})
    writer.type(" my ")
    assert writer.text == "日本 my |"
    compose("g", "ga", "gar")  # as Android's keyboards do for every word
    writer.pick("garden")
    writer.type(".")
    compose("T", "Th")
    writer.pick("Thank")
    writer.type(",")
    compose("s", "so")
    ime.send("Input.insertText", {"text": "so"})
    assert writer.text == "日本 my garden. Thank, so|"


@on_both_screens
def test_right_to_left(writer):
    writer.start("שלום עו")
    assert writer.box.evaluate("(box) => getComputedStyle(box).direction") == "rtl"
    first, second = (writer.page.locator("#bar button").nth(index).bounding_box()["x"] for index in (0, 1))
    assert first > second
    writer.pick("עולם")
    assert writer.text == "שלום עולם|"


def test_copy_and_read_aloud_with_a_local_voice_of_the_language(visit):
    voices = """
      window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
      speechSynthesis.getVoices = () => [
        { lang: "en-US", default: true },
        ...["ar-001", "en-GB", "en-US"].map((lang) => ({ lang, default: true, localService: true })), // as in Safari
      ];
      speechSynthesis.speak = ({ text, voice }) => (window.spoken = [text, voice.lang, voice.localService]);"""
    writer = visit(prepare=lambda page: page.add_init_script(voices))
    writer.type("my gar")
    writer.pick("garden")
    writer.press("Alt+r")
    writer.press("Alt+c")
    expect(writer.notice).to_have_text("Copied.")
    assert writer.page.evaluate("navigator.clipboard.readText()") == "my garden"
    assert writer.page.evaluate("spoken") == ["my garden", "en-US", True]
