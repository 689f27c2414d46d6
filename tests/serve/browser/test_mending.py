"""The offer to mend one of the last few words, in the extension."""

import pytest

from foretext.profile.settings import change_settings, read_settings
from tests.serve.browser.driving import EDITORS, settles, until

AREA = '<textarea id="field" style="width: 600px; height: 150px"></textarea>'
BECAUSE = "Change “becuase” to “because”"


def checks(requests):
    return [each["text"] for each in requests() if each["type"] == "check"]


def bar_width(writer):
    box = writer.bar_box()
    return box["right"] - box["left"]


def writing(visit, text, html=AREA):
    writer = visit(html)
    writer.page.click("#field")
    writer.type(text)
    writer.has = lambda text: settles(lambda: writer.page.input_value("#field"), text)
    return writer


def test_it_mends_behind_the_cursor_and_is_undone_in_one_step(start):
    writer = start(["", "Ada"])
    writer.type("I left 🙂 becuase it was la")
    settles(writer.mend_offer, BECAUSE)
    writer.page.wait_for_timeout(1100)  # Editors group changes by time, and Quill those within a second.
    writer.press("Alt+6")
    writer.has("I left 🙂 because it was la\nAda")
    settles(writer.mend_offer, None)
    writer.press("Control+z")
    writer.has("I left 🙂 becuase it was la\nAda")
    settles(writer.mend_offer, BECAUSE)
    writer.type("te unfortunatel")
    writer.pick("unfortunately")
    writer.has("I left 🙂 becuase it was late unfortunately\nAda")
    writer.click_offer()
    writer.type("for me")  # The space after the pick is still owed.
    writer.has("I left 🙂 because it was late unfortunately for me\nAda")


@pytest.mark.parametrize("start", [each for each in EDITORS if each not in ("textarea", "react")], indirect=True)
@pytest.mark.parametrize(("wrong", "right"), [("becuase", "because"), ("wneh", "when"), ("ebcause", "because")])
def test_a_bold_word_stays_bold(start, wrong, right):
    writer = start([""])
    for part in ("I left ", wrong):
        writer.type(part)
        writer.press("Control+b")
    writer.type(" it was la")
    settles(writer.mend_offer, f"Change “{wrong}” to “{right}”")
    writer.click_offer()
    writer.type("te")
    writer.has(f"I left {right} it was late")
    assert writer.page.locator("main b, main strong").all_text_contents() == [right]


def test_only_finished_words_are_checked_and_only_the_last_few_offered(visit, requests):
    writer = writing(visit, "One. Two. I left becuase")
    until(writer.offered)
    settles(lambda: checks(requests)[-1:], ["Two. I left "])
    assert writer.mend_offer() is None
    writer.type(" it was late and I wa")
    settles(writer.mend_offer, BECAUSE)
    writer.type("s ")
    settles(writer.mend_offer, None)
    writer.has("One. Two. I left becuase it was late and I was ")


def test_a_late_offer_holds_up_nothing_and_moves_nothing(visit, background, requests):
    background.evaluate("""() => {
      const pass = send;
      self.held = [];
      self.release = () => { send = pass; held.forEach((each) => pass(...each)); };
      send = (request, deliver) => (request.type === "check" ? held.push([request, deliver]) : pass(request, deliver));
    }""")
    writer = writing(visit, "I left becuase it was unfortunatel")
    writer.pick("unfortunately")
    writer.has("I left becuase it was unfortunately")
    before = until(writer.offered), writer.bar_box(), writer.grey()
    assert writer.mend_offer() is None
    background.evaluate("release()")
    settles(writer.mend_offer, BECAUSE)
    assert (writer.offered(), writer.bar_box(), writer.grey()) == before


def test_a_text_that_the_page_has_changed_is_not_mended(visit):
    swap = "addEventListener('keydown', ({ key }) => key === '6' && (field.value = 'I left early so it '), true)"
    writer = writing(visit, "I left becuase it ", f"{AREA}<script>{swap}</script>")
    settles(writer.mend_offer, BECAUSE)
    writer.press("Alt+6")
    writer.type("was")
    writer.has("I left early so it was")


@pytest.mark.parametrize(("key", "allowed", "stored"), [("Escape", 1, 0), ("Alt+7", 0, 0), ("Alt+7", 1, 1)])
def test_an_offer_that_is_declined_stays_away(visit, profile, key, allowed, stored):
    change_settings(sites_learning=["127.0.0.1"] * allowed)
    wrong = {(1, 0): "tomorow", (0, 0): "yesterady", (1, 1): "togehter"}[allowed, stored]  # The host outlives a test.
    writer = writing(visit, f"We met {wrong} ")
    until(writer.mend_offer)
    writer.press(key)
    writer.type("becuase it ")
    settles(writer.mend_offer, BECAUSE)
    writer.has(f"We met {wrong} becuase it ")
    assert [word for word, _ in profile.words()] == [wrong] * stored


@pytest.mark.parametrize(
    ("bar", "key"), [({"keys": "function", "slots": 2}, "F3"), ({"slots": 9}, "Alt+."), ({"keys": "keypad"}, "Alt+.")]
)
def test_its_key_follows_the_settings(visit, bar, key):
    change_settings(bar=bar)
    writer = writing(visit, "I left becuase.")
    settles(writer.mend_offer, BECAUSE)
    writer.press(key)
    writer.has("I left because.")


def test_a_digit_alone_is_typed_and_never_mends(visit):
    change_settings(bar={"keys": "digits"})
    writer = writing(visit, "I left becuase at ")
    settles(writer.mend_offer, BECAUSE)
    writer.page.wait_for_timeout(500)  # The writer has had time to see the offer.
    writer.type("6")
    writer.has("I left becuase at 6")
    writer.press("Alt+.")
    writer.has("I left because at 6")


def test_the_writer_can_switch_it_off_in_the_popup(visit, popup, requests):
    writer = writing(visit, "Thank you very mu")
    writer.slot_of("much")
    with_room = bar_width(writer)
    choice = popup(writer).get_by_label("Offer to mend")
    settles(choice.is_checked, True)
    choice.uncheck()
    settles(lambda: read_settings().bar.mend, False)
    earlier = checks(requests)
    writer = writing(visit, "I left becuase it wa")
    writer.slot_of("was")
    writer.press("Alt+6")
    writer.has("I left becuase it wa")
    assert checks(requests) == earlier
    assert bar_width(writer) < with_room


def test_a_page_can_switch_it_off_and_a_secret_is_never_checked(visit, requests):
    writer = writing(visit, "I left becuase it wa", f'<input type="password"><p data-foretext-mend="false">{AREA}</p>')
    writer.slot_of("was")
    writer.page.click("input")
    writer.type("I left becuase it wa")
    assert checks(requests) == []


def test_a_mended_sentence_is_learned(visit, profile):
    change_settings(sites_learning=["127.0.0.1"])
    writer = writing(visit, "Geese fly becuase they can.")
    settles(writer.mend_offer, BECAUSE)
    writer.click_offer()
    writer.has("Geese fly because they can.")
    writer.page.locator("#field").blur()
    settles(lambda: {word.lower() for word, _ in profile.words()}, {"geese", "fly", "because", "they", "can"})


def test_a_window_that_is_narrowed_or_zoomed_still_shows_the_offer_and_only_slots_that_pick(visit, requests):
    writer = writing(visit, "I left becuase it ")
    settles(writer.mend_offer, BECAUSE)
    offered, asked, size = until(writer.offered), len(requests()), writer.page.viewport_size
    writer.page.set_viewport_size({**size, "width": 375})
    try:
        settles(writer.offered, offered[:3])
        assert writer.bar_box()["right"] <= 375
        assert len(requests()) == asked  # A page can resize its own frames, and must get no new words by that.
        writer.press("Alt+4")
        writer.has("I left because it ")
    finally:
        writer.page.set_viewport_size(size)
