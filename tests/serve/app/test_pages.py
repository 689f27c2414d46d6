import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from foretext.predict.predictor import Predictor
from foretext.serve.guard import Exposure
from tests.serve.app.writer import on_both_screens

MARKUP = "a<img/src=x/onerror=document.title='hit'>"


@on_both_screens
def test_the_table(writer):
    page, rows = writer.page, writer.page.locator("#rows tr")
    writer.start("See https://example.org THANK you very ")
    expect(page.locator("#context bdi")).to_have_text(["<link>", "thank", "you", "very"])
    expect(rows).to_have_count(10)
    expect(rows.first.locator("td")).to_have_text(["much", re.compile(r"\d%"), "4", "Why?"])
    for count in (1, 20):
        page.get_by_role("slider").fill(str(count))
        expect(rows).to_have_count(count)
    page.get_by_role("combobox").select_option("longest-match")
    expect(page.locator("#measure")).to_have_text("Score")
    writer.pick("much", "#rows")
    writer.type("xylophone ")
    expect(page.locator("#nothing")).to_contain_text("Nothing matches")
    writer.go("Compare")
    expect(page.locator(".methods .card", has_text="longest-match")).to_contain_text("Nothing matches")
    expect(page.locator("#why")).to_contain_text("Nothing matches")


def test_the_method_and_the_slider_survive_a_reload(writer):
    writer.page.get_by_role("combobox").select_option("stupid-backoff")
    writer.page.get_by_role("slider").fill("3")
    writer.page.reload()
    expect(writer.page.locator("#measure")).to_have_text("Score")
    expect(writer.page.get_by_role("combobox")).to_have_value("stupid-backoff")
    expect(writer.page.locator("#rows tr")).to_have_count(3)


@on_both_screens
def test_methods_are_compared_and_explained(writer):
    writer.start("We sat in my ")
    writer.tap(writer.button("Why garden?"))
    cards, why = writer.page.locator(".methods .card"), writer.page.locator("#why")
    expect(cards.locator("li:first-child bdi")).to_have_text(["garden"] * 6)
    expect(why.locator("li")).to_have_count(5)
    expect(why.locator("h2")).to_be_in_viewport()
    expect(why.locator("li").last).to_contain_text(re.compile(r"we sat in my\s+garden\s+count 20.*discount"))
    expect(cards.filter(has_text="stupid-backoff")).to_contain_text("score")
    writer.tap(cards.filter(has_text="stupid-backoff").get_by_role("button").nth(1))
    expect(why).to_contain_text("Under stupid-backoff")
    expect(why.locator("li").last).to_contain_text("not seen, so 0.4 ×")


@on_both_screens
def test_no_word_is_broken_or_cut_off(visit, serve, trained):
    words = ["recommendations", "communication", "Geburtstagsgeschenk", "community"]
    writer = visit(serve(Predictor(trained("".join(f"say {word}\n" for word in words) * 3))))
    writer.start("say ")
    broken = """(labels) => labels.filter((label) => {
      const range = document.createRange();
      range.selectNodeContents(label);
      const lines = range.getClientRects();
      return lines.length > 1 || lines[0].right > label.closest("button").getBoundingClientRect().right;
    }).map((label) => label.textContent)"""
    for name, area in (("Write", "#bar"), ("Write", "#rows"), ("Compare", "#comparison")):
        writer.go(name)
        labels = writer.page.locator(f"{area} bdi").filter(has_text=re.compile(f"^({'|'.join(words)})$"))
        expect(labels.nth(3)).to_be_visible()
        assert labels.evaluate_all(broken) == []


def test_the_text_and_the_suggestions_say_their_language(visit, serve, two_languages):
    writer = visit()
    writer.go("Settings")
    writer.page.get_by_label("Deutsch").check()
    expect(writer.page.locator("#model")).to_contain_text("English and Deutsch")
    writer.go("Write")
    for text, code in (("Vielen Dank ", "de"), ("Thank you very ", "en")):
        writer.start(text)
        for part in ("#text", "#bar button:first-child bdi", "#rows tr:first-child bdi"):
            expect(writer.page.locator(f"{part}:lang({code})")).to_have_count(1)


def test_markup_stays_text(visit, serve, trained):
    writer = visit(serve(Predictor(trained(f"say {MARKUP}\n" * 3, pretokenized=True))))
    writer.start(f"{MARKUP} say ")
    assert writer.offered()[0] == MARKUP
    writer.go("Compare")
    expect(writer.page.locator("#why h2")).to_contain_text(MARKUP)
    expect(writer.page.locator("#comparison")).to_contain_text(MARKUP)
    writer.upload("#corpus-file", "<img src=x>.txt", f"{MARKUP} <b> bold </b>".encode())
    expect(writer.page.locator("#model")).to_contain_text("Trained on <img src=x>.txt")
    writer.start("<b>")
    assert writer.offered()[0].lower() == "bold"
    assert (writer.page.locator("main img").count(), writer.page.title()) == (0, "foretext")


def test_a_public_app_says_what_is_off(visit, serve):
    writer = visit(serve(exposure=Exposure(allow_hosts=("example.org",))))
    for name, note in (("Profile", "The profile is off on this server."), ("Settings", "Training by upload is off")):
        writer.go(name)
        expect(writer.page.get_by_text(note)).to_be_visible()
        expect(writer.page.get_by_role("button")).to_have_count(0)


@on_both_screens
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_is_accessible(writer, scheme):
    page = writer.page
    page.emulate_media(color_scheme=scheme)
    writer.switch("On")
    writer.type("Tea. Thank you ")

    def audit():
        found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] != "minor"] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    pages = {"Write": "#rows tr", "Compare": "#why li", "Method": ".prose", "Settings": "#drop", "Profile": "#words li"}
    for name, content in pages.items():
        writer.go(name)
        writer.settle().page.wait_for_selector(content)
        audit()
    writer.tap(writer.button("Erase everything"))
    audit()


@on_both_screens
def test_the_whole_app_works_without_a_mouse(writer):
    page = writer.page

    def use(target, key="Enter"):
        expect(target).to_be_visible()
        ahead = target.evaluate("(it) => Boolean(document.activeElement.compareDocumentPosition(it) & 4)")
        for _ in range(60):
            if target.evaluate("(it) => it === document.activeElement"):
                return writer.press(key)
            writer.press("Tab" if ahead else "Shift+Tab")
        pytest.fail(f"Tab does not reach {target}")

    writer.type("Thank ")
    writer.press(f"Alt+{writer.offered().index('you') + 1}")
    writer.settle().press("Escape")
    use(writer.button("very", "#bar"))
    writer.settle().press("Escape")
    use(page.get_by_role("slider"), "Home")
    expect(page.locator("#rows tr")).to_have_count(1)
    use(writer.button("Why much?"))
    use(page.locator("[data-method=katz]").first)
    expect(page.locator("#why")).to_contain_text("Under katz")
    writer.press("Escape")
    use(page.get_by_role("link", name="Settings"))
    use(page.get_by_label("System"), "ArrowLeft")
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
    use(page.get_by_label("Keys for the slots"), "ArrowDown")
    expect(page.get_by_text("To start a number")).to_be_visible()
    with page.expect_file_chooser():
        use(writer.button("Choose a file"))
    use(page.get_by_role("link", name="Profile"))
    expect(page.locator("#state-note")).not_to_be_empty()
    use(page.get_by_label("Off", exact=True), "ArrowLeft")
    expect(page.locator("#state-note")).to_contain_text("It learns")
    use(page.get_by_label("Find, block or allow"), "a")
    use(writer.button("Block"))
    use(writer.button("Remove the rule a"))
    expect(page.get_by_label("Find, block or allow")).to_be_focused()
    use(writer.button("Erase everything"))
    use(writer.button("Cancel"))
    use(page.get_by_role("link", name="Write"))
    expect(writer.box).to_be_focused()
    writer.press(str(writer.offered().index("much") + 1))
    writer.press("Alt+2")
    assert writer.text == "Thank you very much 2|"
