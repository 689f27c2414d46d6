"""The toolbar button and its popup."""

import json
from pathlib import Path

import psutil
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from foretext.profile.settings import Bar, read_settings, settings_path
from foretext.serve.browser.registration import chromium_id, chromium_profile, unregister
from tests.serve.browser.driving import PATIENCE, chromium_with_extension, foretext_browser, settles, until

AREA = '<textarea id="field" style="width: 600px; height: 150px"></textarea>'
WAIT = {"timeout": 1000 * PATIENCE}


def write(writer, text):
    writer.page.click("#field")
    writer.press("Control+a")
    writer.type(text)


def test_the_popup_switches_a_site_off_and_allows_learning(visit, popup, requests):
    writer = visit(AREA)
    options = popup(writer)
    expect(options.locator("#site")).to_have_text("On 127.0.0.1", **WAIT)
    assert Axe().run(options).violations_count == 0
    options.get_by_label("Learn from what I type").check()
    settles(lambda: read_settings().sites_learning, ("127.0.0.1",))
    options.get_by_label("Suggest words").uncheck()
    settles(lambda: read_settings().sites_off, ("127.0.0.1",))

    write(writer, "Thank you very mu")
    writer.press("Alt+1")
    assert writer.page.input_value("#field") == "Thank you very mu"
    assert {each["type"] for each in requests()} == {"options", "state"}
    other = visit(AREA, host="localhost")
    write(other, "Thank you very mu")
    other.slot_of("much")


def test_one_click_in_the_popup_starts_learning_and_a_no_is_remembered(visit, popup, profile):
    writer = visit(AREA)
    options = popup(writer)
    expect(options.locator("#invite-neural")).to_contain_text("271 MB", **WAIT)
    options.locator("#invite-neural").get_by_role("button", name="No thanks").click()
    options.get_by_role("button", name="Start learning").click()
    expect(options.get_by_label("Learn from what I type", exact=True)).to_be_checked(**WAIT)
    write(writer, "Geese honk. ")
    until(writer.offered)
    writer.page.locator("#field").blur()
    settles(lambda: {word.lower() for word, _ in profile.words()}, {"geese", "honk"})

    profile.switch("paused")
    options = popup(writer)
    expect(options.locator("#learning")).to_contain_text("paused", **WAIT)
    assert options.locator(".invitation:visible").count() == 0
    assert "foretext profile" not in options.inner_text("main")
    options.get_by_role("button", name="Switch the profile on").click()
    settles(lambda: profile.state, "on")


def test_the_popup_needs_no_scrolling_even_with_both_invitations(visit, popup, background, profile):
    background.evaluate("""() => {
      const pass = send;
      send = (request, deliver) => {
        if (request.type === "options") send = pass;
        pass(request, (reply) => deliver({ ...reply, invitations: ["neural", "learning"] }));
      };
    }""")
    profile.switch("off")
    options = popup(visit(AREA))
    expect(options.locator(".invitation:visible")).to_have_count(2, **WAIT)
    box = options.locator("body").bounding_box()
    assert box["height"] <= 600 and box["width"] <= 800


def test_the_popup_chooses_the_languages(visit, popup):
    writer = visit(AREA)
    options = popup(writer)
    options.get_by_label("Deutsch").check()
    settles(lambda: read_settings().languages, ("en", "de"))
    options.get_by_label("English", exact=True).uncheck()
    settles(lambda: read_settings().languages, ("de",))
    options.get_by_label("Deutsch").click()
    expect(options.get_by_label("Deutsch")).to_be_checked(**WAIT)  # one must stay
    write(writer, "Guten Mor")
    writer.slot_of("Morgen")


def test_the_popup_sets_the_keys_and_the_slots(visit, popup):
    writer = visit(AREA)
    options = popup(writer)
    expect(options.get_by_label("grey")).to_be_checked(**WAIT)  # or there would be nothing to untick yet
    options.get_by_label("grey").uncheck()
    options.get_by_label("aloud").check()
    options.get_by_label("Keys").select_option("function")
    options.get_by_label("Slots").select_option("3")
    options.get_by_label("Size").select_option("large")
    settles(lambda: read_settings().bar, Bar(ghost=False, keys="function", slots=3, size="large", speak=True))
    expect(options.locator("#help")).to_contain_text("F1 to F3", **WAIT)
    write(writer, "Thank you very ")
    settles(lambda: len(writer.offered()), 3)


def test_after_an_upgrade_the_button_offers_a_reload(playwright, executable, tmp_path):
    def make_it_older(extension):
        manifest = json.loads((extension / "manifest.json").read_bytes())
        (extension / "manifest.json").write_text(json.dumps(manifest | {"version": "1.0"}))

    with chromium_with_extension(playwright, executable, tmp_path, installed=make_it_older) as browser:
        page = browser.pages[0]
        page.goto("chrome://extensions")  # Outside developer mode, a reload would switch the extension off.
        page.evaluate("chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })")
        tab, address = browser.new_page(), f"chrome-extension://{chromium_id()}/popup.html"
        tab.goto(address)
        button = tab.get_by_role("button", name="Reload the extension")
        expect(button).to_be_visible(**WAIT)
        assert tab.evaluate("chrome.action.getBadgeText({})") == "!"
        with browser.expect_event("serviceworker"):
            button.evaluate("button => void setTimeout(() => button.click())")  # The reload closes this tab.
        page.goto(address)
        expect(page.locator("#bar")).to_be_visible(**WAIT)
        assert not page.locator("#outdated").is_visible()
        assert page.evaluate("chrome.action.getBadgeText({})") == ""


def test_without_its_host_typing_goes_on_and_the_button_says_what_to_do(visit, popup, background, folder):
    def badge():
        return background.evaluate("chrome.action.getBadgeText({})")

    def kill_the_host():
        children = psutil.Process().children(recursive=True)
        pythons = [each for each in children if each.name().startswith("python") and each.status() != "zombie"]
        (host,) = [each for each in pythons if "foretext.serve.browser" in each.cmdline()]
        host.kill()
        settles(badge, "!")

    writer = visit(AREA)
    write(writer, "Thank you very m")
    writer.slot_of("much")
    kill_the_host()
    writer.type("u")
    writer.pick("much")  # from a new host
    settles(badge, "")

    unregister(chromium_profile(str(folder / "chromium")))
    try:
        until(writer.offered)
        kill_the_host()
        writer.type("for it.")
        settles(writer.bar_box, None)
        assert writer.page.input_value("#field") == "Thank you very much for it."
        expect(popup(writer).get_by_role("alert")).to_contain_text("cannot find foretext. Run “foretext brow", **WAIT)
    finally:
        foretext_browser("install", "--user-data-dir", folder / "chromium")
    expect(popup(writer).locator("#site")).to_be_visible(**WAIT)
    settles(badge, "")

    Path(settings_path()).write_text("{")
    expect(popup(writer).get_by_role("alert")).to_contain_text("Mend the file, or delete it.", **WAIT)
