"""Underlines, the menu of replacements, and the words that wait."""

import json
import threading
from contextlib import closing

import pytest
from playwright.sync_api import expect

from foretext.predict.predictor import Predictor
from foretext.profile import Profile
from tests.serve.app.writer import Line, on_both_screens

TEXT = "🙂 I stayed at home becuase it rained."


@pytest.fixture
def url(serve, english):
    return serve(english)


@pytest.fixture
def writer(visit, url):
    return visit(url)


def underlined(writer):
    return writer.page.locator("#underlines u")


def item(writer, name):
    return writer.page.get_by_role("menuitem", name=name, exact=True)


def tap_underlined(writer, screen="desktop"):
    box = underlined(writer).last.bounding_box()
    press = writer.page.touchscreen.tap if screen == "phone" else writer.page.mouse.click
    press(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_the_word_being_typed_is_underlined_only_once_the_writer_moves_on(writer):
    writer.start("I did not recieve it. I stayed at home ")
    writer.type("becuase")
    expect(underlined(writer)).to_have_text(["recieve"])
    writer.page.wait_for_timeout(800)
    expect(underlined(writer)).to_have_text(["recieve"])
    writer.type(" ")
    expect(underlined(writer)).to_have_text(["recieve", "becuase"])
    expect(writer.page.locator("#mistakes-said")).to_contain_text("becuase")
    assert writer.text == "I did not recieve it. I stayed at home becuase |"


@on_both_screens
def test_a_tap_mends_and_the_cursor_goes_back_to_where_it_was(writer, screen):
    writer.start(f"{TEXT} Thank you| all.")
    tap_underlined(writer, screen)
    writer.tap(item(writer, "because"))
    assert writer.text == "🙂 I stayed at home because it rained. Thank you| all."
    writer.pause()
    writer.tap(writer.button("Undo"))
    assert writer.text == f"{TEXT} Thank you| all."
    tap_underlined(writer, screen)
    before, _, after = writer.text.partition("|")  # The line is drawn where the text box has the word.
    assert "home bec" in before and "se it" in after


def test_keys_alone_mend_and_the_space_after_a_pick_is_still_owed(writer):
    writer.start("I did not recieve it. I came home becuase of ")
    writer.pick("the")
    expect(underlined(writer)).to_have_count(2)
    for word in ("because", "receive", "because"):
        writer.press("Alt+m")
        expect(item(writer, word)).to_be_focused()
    writer.press("Escape")
    expect(writer.page.get_by_role("menu")).to_be_hidden()
    writer.press("Alt+m")
    writer.press("Enter")
    writer.type("rain")
    assert writer.text == "I did not recieve it. I came home because of the rain|"


def test_a_double_click_on_a_replacement_does_nothing_more(writer):
    writer.start(TEXT)
    tap_underlined(writer)
    item(writer, "because").dblclick()
    assert writer.text == TEXT.replace("becuase", "because") + "|"


def test_a_late_answer_marks_the_letters_that_it_was_about(visit, url):
    line = Line()
    writer = visit(url, line.attach)
    line.hold()
    writer.box.fill(f"I did not recieve it. {TEXT}")
    writer.until(lambda: any('"checked"' in each and "because" in each for each in line.held))
    late, line.held = line.held, []
    # The first mistake is changed, and the second is moved. No newer check is asked for meanwhile.
    writer.page.evaluate("Shiny.setInputValue = window.setTimeout = () => {}")
    writer.box.evaluate("(box) => box.setSelectionRange(12, 12)")
    writer.type("xx")
    line.held = late
    line.release()
    expect(underlined(writer)).to_have_text(["becuase"])


def test_typing_goes_on_while_a_check_is_stuck(visit, serve, small_model):
    entered, released = threading.Event(), threading.Event()

    class Stuck(Predictor):
        def check(self, text):
            entered.set()
            released.wait(60)
            return []

    writer = visit(serve(Stuck(small_model)))
    writer.until(entered.is_set)
    writer.type("Thank you very ")
    best = writer.best()
    released.set()
    assert best == "much"


def test_only_the_part_in_view_of_a_long_text_is_sent(visit, url):
    line, filler = Line(), ("Thank you very much for the tea. " * 9 + "\n") * 700
    writer = visit(url, line.attach)
    text = f"I did not recieve it.\n{filler}{TEXT}"
    writer.page.evaluate("async (text) => (await import('./static/editor.js')).editor.load(text, text.length)", text)
    expect(underlined(writer)).to_have_text(["becuase"])
    tap_underlined(writer)
    assert "home bec" in writer.text.partition("|")[0][-20:]
    writer.box.evaluate("(box) => (box.scrollTop = 0)")
    expect(underlined(writer)).to_have_text(["recieve", "becuase"])
    assert max(len(json.dumps(each)) for each in line.sent) < 20_000


@pytest.mark.parametrize("learning", [False, True])
def test_a_kept_word_is_no_longer_underlined(writer, profile_path, learning):
    if learning:
        writer.switch("On")
    writer.start(TEXT)
    tap_underlined(writer)
    item(writer, "Keep it").click()
    assert writer.text == f"{TEXT}|"
    writer.start("We left becuase we did not recieve it.")
    expect(underlined(writer)).to_have_text(["recieve"])
    assert profile_path.exists() == learning


def test_a_setting_switches_it_off(writer):
    writer.start(TEXT)
    expect(underlined(writer)).to_have_count(1)
    for shown in (0, 1):
        writer.go("Settings")
        writer.page.get_by_label("Underline likely mistakes").click()
        writer.go("Write")
        expect(underlined(writer)).to_have_count(shown)
        expect(writer.button("Mend")).to_have_count(shown)


def test_a_word_that_waits_is_kept_or_forgotten(visit, url, profile_path, learned):
    with closing(Profile(profile_path)) as profile:
        profile.switch("on")
        profile.learn("I left becos I lost my sertificate.")
    writer = visit(url)
    writer.go("Profile")
    expect(writer.page.locator("#waiting")).to_contain_text("Perhaps “because”")
    writer.button("Keep becos", "#waiting").click()
    expect(writer.page.locator("#waiting bdi")).to_have_text(["sertificate"])
    writer.pause()
    writer.button("Forget sertificate", "#waiting").click()
    expect(writer.page.locator("#waiting-note")).to_have_text("No word is waiting.")
    assert "becos" in learned() and "sertificate" not in learned()


def test_the_copy_under_the_lines_follows_any_edits_and_a_key_redraws_only_its_block(visit):
    faults, redrawn = visit().page.evaluate(
        r"""async () => {
          const { box, editor } = await import("./static/editor.js");
          const sheet = document.querySelector("#underlines div");
          let [seed, faults] = [1, 0];
          const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
          const line = `${"tea ".repeat(200)}\n`;
          editor.load(line.repeat(12), 0);
          for (let step = 0; step < 60; step++) {
            const ends = [...editor.text.matchAll(/\n|^|$/g)];
            const from = ends[below(ends.length)].index;
            const to = Math.min(from + [0, 1, 2500][below(3)], editor.text.length);
            editor.mend(from, to, ["", "a", "\n", line.repeat(3)][below(4)], 0, 0);
            const cutInALine = [...sheet.children].slice(0, -1).some((block) => !block.textContent.endsWith("\n"));
            faults += sheet.textContent !== box.value || cutInALine;
          }
          editor.load(line.repeat(12), 0);
          editor.mend(5, 5, "a", 0, 0);
          const before = [...sheet.children].map((block) => block.firstChild);
          editor.mend(5, 5, "a", 0, 0);
          return [faults, before.filter((text) => !text.isConnected).length];
        }"""
    )
    assert (faults, redrawn) == (0, 1)


def test_the_menu_stays_under_its_word_when_the_window_changes_size(writer):
    writer.start(f"{'Thank you very much for the tea. ' * 8}{TEXT} ")
    expect(underlined(writer)).to_have_count(1)
    writer.press("Alt+m")
    expect(item(writer, "because")).to_be_focused()
    size = writer.page.viewport_size
    # A pointer over the page has it laid out early, so that the box may scroll before it is seen to have a new size.
    writer.page.evaluate("addEventListener('resize', () => text.scrollTop)")
    writer.page.mouse.move(200, 150)
    for width in (360, size["width"]):
        writer.page.set_viewport_size({**size, "width": width})
        writer.pause()
        expect(item(writer, "because")).to_be_focused()
        word, menu = underlined(writer).bounding_box(), writer.page.get_by_role("menu").bounding_box()
        box = writer.box.bounding_box()
        assert box["y"] < word["y"] < word["y"] + word["height"] < box["y"] + box["height"]
        assert 0 < menu["y"] - word["y"] - word["height"] < 10
    writer.press("Enter")
    assert writer.text.endswith("home because it rained. |")
