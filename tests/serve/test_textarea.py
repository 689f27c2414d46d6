"""The script in Chromium, on a page of another origin."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from string import ascii_lowercase

import pytest
from playwright.sync_api import expect

from tests.serve.browser.driving import until

BECAUSE = "Change “becuase” to “because”"
# So many words follow "much" and each wheel that no phrase takes a slot.
CORPUS = "".join(f"Thank you very much {letter}x\n" for letter in ascii_lowercase[:9]) + "".join(
    f"I need my {word} {letter}x\n"
    for word, uses in (("wheels", 20), ("wheelchair", 15), ("wheelchairs", 10))
    for letter in ascii_lowercase[:uses]
)


@pytest.fixture(scope="module")
def port(chromium, serving, documented, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    trained(CORPUS, output=(model := str(folder / "small.foretext")))
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as pages,
        serving("api", "--model", model, "--allow-origin", f"http://127.0.0.1:{pages.server_port}") as api,
    ):
        html = documented("http-api.md", "html").replace("http://127.0.0.1:8000", api.url)
        (folder / "index.html").write_text(f"<!doctype html><meta charset=utf-8><form>{html}</form>")
        threading.Thread(target=pages.serve_forever, daemon=True).start()
        yield pages.server_port
        pages.shutdown()


@pytest.fixture
def page(chromium, port):
    page, errors = chromium.new_page(), []
    expect.set_options(timeout=30_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"http://127.0.0.1:{port}")
    page.get_by_role("textbox", name="Message", exact=True).focus()
    yield page
    page.close()
    assert not errors


def button(page, word):
    return page.get_by_role("group", name="Word suggestions").get_by_role("button", name=word, exact=True)


def test_a_pick_after_emoji_is_undone_with_its_letters_unselected(page):
    area = page.locator("textarea")
    page.keyboard.type("🙂🙂 my wheelc")
    expect(page.get_by_role("button")).to_have_text([re.compile("^wheelchair")] * 2)
    button(page, "wheelchair").click()
    expect(area).to_have_value("🙂🙂 my wheelchair")
    expect(area).to_be_focused()
    page.keyboard.press("Control+z")
    page.keyboard.type("h")
    expect(area).to_have_value("🙂🙂 my wheelch")


def test_a_press_keeps_its_word_when_an_answer_changes_the_button(page):
    page.keyboard.insert_text("I need my wheel")
    first, chosen = page.get_by_role("button").first, button(page, "wheelchair")
    expect(first).to_have_text("wheels")
    chosen.hover()
    page.mouse.down()
    page.keyboard.type("ch")
    expect(first).to_have_text("wheelchair")
    page.mouse.up()
    expect(page.locator("textarea")).to_have_value("I need my wheelchair")


@pytest.mark.parametrize(("platform", "modifier"), [("Linux", "Alt"), ("MacIntel", "Control")])
def test_the_shortcut_leaves_a_macs_option_key_alone(page, platform, modifier):
    page.add_init_script(
        f"Object.defineProperty(navigator, 'platform', {{ value: '{platform}' }}); performance.now = () => 0;"
        "addEventListener('keydown', (event) => (window.swallowed = event.defaultPrevented));"
    )
    page.reload()
    page.locator("textarea").press_sequentially("Thank you very m")
    page.keyboard.press(f"{modifier}+Shift+1")
    expect(page.locator("textarea")).to_have_value("Thank you very much")
    page.keyboard.type(".So")
    expect(page.locator("textarea")).to_have_value("Thank you very much. So")
    page.keyboard.press("Alt+Shift+2")
    assert page.evaluate("swallowed") == (modifier == "Alt")


def test_the_rest_of_a_text_past_the_body_limit_is_untouched(page):
    area, before = page.locator("textarea"), "é" * 130_000 + "🙂" * 3000 + "\nmy (wheelch"
    area.evaluate("(area, text) => { area.value = text }", before + " is")
    for _ in " is":
        page.keyboard.press("ArrowLeft")
    button(page, "wheelchair").click()
    expect(area).to_have_value(before + "air is")


def test_tab_and_enter_work_without_a_mouse_and_a_reset_renews_the_bar(page):
    page.keyboard.insert_text("Thank you very ")
    expect(page.get_by_role("button").first).to_have_text("much")
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("textarea")).to_have_value("Thank you very much")
    expect(page.locator("textarea")).to_be_focused()
    page.keyboard.insert_text("Thank you very mu")
    expect(page.get_by_role("button").first).to_have_text("much")
    page.evaluate("document.activeElement.blur(); document.forms[0].reset()")
    expect(page.get_by_role("button").first).to_have_text(re.compile(r"^I\b"))


def test_a_word_that_is_being_composed_is_completed(page):
    page.keyboard.insert_text("Thank you very ")
    composition = {"text": "muc", "selectionStart": 3, "selectionEnd": 3}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composition)
    expect(page.get_by_role("button").first).to_have_text("much")
    button(page, "much").click()
    expect(page.locator("textarea")).to_have_value("Thank you very much")


def test_a_page_that_was_not_named_is_told_so_and_can_still_be_typed_in(page, port):
    page.goto(f"http://localhost:{port}")
    page.locator("textarea").press_sequentially("Thank you")
    expect(page.get_by_role("status")).to_have_text("Suggestions are not available.")
    expect(page.locator("textarea")).to_have_value("Thank you")


def test_it_can_be_detached(page):
    expect(page.get_by_role("group")).to_have_count(1)
    page.evaluate("foretext.attach(document.querySelector('textarea'))()")
    expect(page.get_by_role("group")).to_have_count(0)


def test_tab_takes_the_first_suggestion(page):
    page.keyboard.type("Thank you very m")
    expect(page.get_by_role("button").first).to_have_text("much")
    page.keyboard.press("Tab")
    expect(page.locator("textarea")).to_have_value("Thank you very much")
    expect(page.locator("textarea")).to_be_focused()


def test_the_bar_follows_a_page_that_clears_the_field(page):
    page.keyboard.insert_text("Thank you very mu")
    expect(page.get_by_role("button").first).to_have_text("much")
    page.locator("textarea").evaluate("(area) => { area.blur(); area.value = '' }")
    expect(page.get_by_role("button").first).to_have_text(re.compile(r"^I\b"))


def test_the_pages_styles_win(page):
    page.add_style_tag(content=".foretext { gap: 9px } button { min-height: 20px }")
    expect(page.get_by_role("group")).to_have_css("column-gap", "9px")
    expect(page.get_by_role("button").first).to_have_css("min-height", "20px")


@pytest.mark.parametrize(
    "attach",
    [
        "foretext.attach(area, { language: 'de', slots: 2, keys: 'function', size: 'huge', ghost: false })",
        "Object.assign(area.dataset, { language: 'de', slots: 2, keys: 'function', size: 'huge', ghost: false });"
        "foretext.attach(area)",
    ],
    ids=["options", "attributes"],
)
def test_the_settings_and_the_language_reach_the_bar(page, attach):
    area = page.locator("textarea")
    area.evaluate(f"(area) => {{ foretext.attach(area)(); {attach} }}")
    page.keyboard.type("Vielen Dan")
    expect(page.get_by_role("button").first).to_have_text("Dank")
    expect(page.get_by_role("group")).to_have_attribute("lang", "de")
    expect(page.get_by_role("button")).to_have_count(2)
    assert page.get_by_role("button").first.bounding_box()["height"] > 1.7 * 44
    page.keyboard.press("Tab")
    expect(page.get_by_role("button").first).to_be_focused()
    area.press("F1")
    expect(area).to_have_value("Vielen Dank")


def test_a_page_gives_a_context_that_is_sent_before_the_first_key(page):
    with page.expect_request(lambda request: "Zorvikk" in (request.post_data or "")):
        page.locator("textarea").evaluate("area => area.dataset.context = 'Ask Zorvikk'")
    page.keyboard.type("Zorv")
    expect(button(page, "Zorvikk")).to_be_visible()
    page.evaluate("""() => {
      const area = document.body.appendChild(document.createElement("textarea"));
      foretext.attach(area, { context: () => "Ask Quilby" });
      area.value = `\\n${"> I need my wheels\\n".repeat(30)}> Quilton`;
      area.setSelectionRange(0, 0);
      area.focus();
    }""")
    page.keyboard.type("Quil")
    for name in ("Quilby", "Quilton"):
        expect(button(page, name)).to_be_visible()


def in_english(page, **options):
    area = page.locator("textarea")
    again = "(area, options) => { foretext.attach(area)(); foretext.attach(area, { language: 'en', ...options }) }"
    area.evaluate(again, options)
    return area


def test_an_earlier_word_is_mended_by_its_key_and_undone(page):
    area = in_english(page)
    page.keyboard.type("🙂 I left becuase it was la")
    expect(button(page, BECAUSE)).to_have_text("becuase → because")
    page.keyboard.press("Alt+Shift+4")
    expect(area).to_have_value("🙂 I left because it was la")
    page.keyboard.press("Control+z")
    page.keyboard.type("te")
    expect(area).to_have_value("🙂 I left becuase it was late")


def test_a_double_tap_mends_one_word_and_the_composed_word_stays(chromium, port):
    with chromium.new_context(has_touch=True, viewport={"width": 360, "height": 640}) as phone:
        page = phone.new_page()
        page.add_init_script("Object.defineProperty(Event.prototype, 'timeStamp', { value: 0 })")
        page.goto(f"http://127.0.0.1:{port}")
        area = in_english(page)
        area.tap()
        page.keyboard.insert_text("I left becuase my freind ")
        composition = {"text": "cal", "selectionStart": 3, "selectionEnd": 3}
        phone.new_cdp_session(page).send("Input.imeSetComposition", composition)
        button(page, BECAUSE).tap()
        button(page, "Change “freind” to “friend”").tap()
        page.keyboard.type("led")
        expect(area).to_have_value("I left because my freind called")


def test_a_late_check_moves_nothing_and_a_stale_one_offers_nothing(page):
    def layout():
        return [each.bounding_box() for each in page.locator("form, .foretext > button").all()]

    held = []
    page.route("**/api/check", lambda route: held.append(route))
    in_english(page)
    for text in ("I left becuase it wa", "So, my freind wa"):
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(text)
        until(lambda: page.title() or held)
    expect(button(page, "was")).to_be_visible()
    held.pop().continue_()
    until(lambda: page.title() or held)
    expect(page.locator(".foretext-mend button:enabled")).to_have_count(0)
    before = layout()
    held.pop().continue_()
    expect(button(page, "Change “freind” to “friend”")).to_be_visible()
    assert layout() == before


@pytest.mark.parametrize("keys", [["Alt+Shift+5"], ["Escape", "Escape"]])
def test_an_offer_that_is_declined_stays_away(page, keys):
    area = in_english(page)
    page.keyboard.type("I left becuase ")
    expect(button(page, BECAUSE)).to_be_visible()
    for key in keys:
        page.keyboard.press(key)
    page.keyboard.type("my freind ")
    expect(button(page, "Change “freind” to “friend”")).to_be_visible()
    expect(area).to_have_value("I left becuase my freind ")


def test_a_page_can_switch_the_offer_off(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    page.locator("textarea").evaluate("area => area.dataset.mend = false")
    in_english(page)
    page.keyboard.type("I left becuase it wa")
    expect(button(page, "was")).to_be_visible()
    assert set(asked) == {"edits"} and page.locator(".foretext button").count() == 3
