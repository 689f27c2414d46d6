"""The main flow in Firefox, which Playwright drives by WebDriver BiDi."""

import pytest
from playwright.sync_api import expect

from tests.serve.app.writer import Writer, origin_of


@pytest.fixture(scope="module")
def page(program, request):
    path = program("FORETEXT_FIREFOX", "firefox-esr", "firefox")
    browser = request.getfixturevalue("playwright").firefox.launch(channel="moz-firefox", executable_path=path)
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    expect.set_options(timeout=30_000)
    yield page
    browser.close()
    assert errors == []


def test_a_message_is_written_corrected_undone_and_learned(page, serve, learned):
    page.goto(url := serve())
    writer = Writer(page, url, touch=False).settle()
    writer.switch("On")
    writer.type("We sat in my gar")
    writer.pick("garden")
    writer.type(".We will recieve the")
    for _ in "ve the":
        writer.press("ArrowLeft")
    writer.press(f"Alt+{writer.offered().index('receive') + 1}")
    assert writer.text == "We sat in my garden. We will receive| the"
    writer.press("Control+z")
    assert writer.text == "We sat in my garden. We will recie|ve the"
    writer.tap(writer.button("Redo"))
    writer.press("End")
    writer.type(" parc")
    writer.pick("parcel")
    page.goto(origin_of(url))
    writer.settle().press("Enter")
    assert writer.text == "We sat in my garden. We will receive the parcel\n|"
    assert learned(writer).items() >= {"garden": 1, "receive": 1, "parcel": 1}.items()
    writer.go("Compare")
    expect(page.locator("#why h2")).to_contain_text("Why")
