"""The script in Chromium, on a page of another origin."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def port(chromium, serving, documented, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as pages,
        serving("api", "--allow-origin", f"http://127.0.0.1:{pages.server_port}") as api,
    ):
        html = documented("http-api.md", "html").replace("http://127.0.0.1:8000", api.url)
        (folder / "index.html").write_text(f"<!doctype html><meta charset=utf-8>{html}")
        threading.Thread(target=pages.serve_forever, daemon=True).start()
        yield pages.server_port
        pages.shutdown()


@pytest.fixture
def page(chromium, port):
    page, errors = chromium.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"http://127.0.0.1:{port}")
    page.get_by_role("textbox", name="Message", exact=True).focus()
    yield page
    page.close()
    assert not errors


def button(page, word):
    return page.get_by_role("group", name="Word suggestions").get_by_role("button", name=word, exact=True)


def test_a_click_completes_a_word_after_emoji_and_can_be_undone(page):
    area = page.locator("textarea")
    page.keyboard.type("🙂🙂 my wheelch")
    expect(page.get_by_role("button").first).to_have_text("wheelchair")  # earlier keys put it in other slots
    button(page, "wheelchair").click()
    expect(area).to_have_value("🙂🙂 my wheelchair ")
    expect(area).to_be_focused()
    page.keyboard.press("Control+z")
    expect(area).to_have_value("🙂🙂 my wheelch")


def test_a_press_keeps_its_word_when_an_answer_changes_the_button(page):
    page.keyboard.type("my wheel")
    second = page.get_by_role("button").nth(1)
    expect(page.get_by_role("button")).to_have_text(["wheelhouse", "wheelchair", "wheels"])
    second.hover()
    page.mouse.down()
    page.keyboard.type("c")
    expect(second).to_have_text("wheelchairs")
    page.mouse.up()
    expect(page.locator("textarea")).to_have_value("my wheelchair ")


def test_a_shortcut_picks_for_the_text_as_it_is_and_a_stop_takes_the_space(page, english):
    area = page.locator("textarea")
    page.keyboard.type("Thank you very m")
    page.keyboard.press("Alt+Shift+1")
    expect(area).to_have_value("Thank you very much ")
    page.keyboard.type(".")
    expect(area).to_have_value("Thank you very much.")
    page.keyboard.press("Alt+Shift+2")
    expect(area).to_have_value(f"Thank you very much. {english.suggest('Thank you very much.')[1].word} ")


def test_the_rest_of_a_text_past_the_body_limit_is_untouched(page):
    area, before = page.locator("textarea"), "é" * 130_000 + "🙂" * 3000 + "\nmy (wheelch"
    area.evaluate("(area, text) => { area.value = text }", before + " is big")
    for _ in " is big":
        page.keyboard.press("ArrowLeft")
    button(page, "wheelchair").click()
    expect(area).to_have_value(before + "air is big")


def test_tab_and_enter_work_without_a_mouse(page):
    page.keyboard.type("Thank you very ")
    expect(page.get_by_role("button").first).to_have_text("much")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("textarea")).to_have_value("Thank you very much ")
    expect(page.locator("textarea")).to_be_focused()


def test_nothing_is_offered_during_composition(page):
    expect(page.get_by_role("button")).to_have_count(3)
    composition = {"text": "に", "selectionStart": 1, "selectionEnd": 1}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composition)
    expect(page.get_by_role("button")).to_have_count(0)


def test_a_page_that_was_not_named_is_told_so_and_can_still_be_typed_in(page, port):
    page.goto(f"http://localhost:{port}")
    page.locator("textarea").press_sequentially("Thank you")
    expect(page.get_by_role("status")).to_have_text("Suggestions are not available.")
    expect(page.locator("textarea")).to_have_value("Thank you")


def test_it_can_be_detached(page):
    expect(page.get_by_role("group")).to_have_count(1)
    page.evaluate("foretext.attach(document.querySelector('textarea'))()")
    expect(page.get_by_role("group")).to_have_count(0)
