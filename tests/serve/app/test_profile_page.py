from contextlib import closing

import pytest
from playwright.sync_api import expect

from foretext.profile import Profile
from foretext.serve.app.keeper import whole_sentences
from tests.serve.app.writer import on_both_screens


@pytest.fixture
def learned(profile_path):
    def read(writer):
        with writer.page.expect_response("**/profile?*"):  # the page first hands over what is finished
            writer.go("Profile")
        writer.go("Write")
        with closing(Profile(profile_path)) as profile:
            return {word.lower(): uses for word, uses in profile.words()}

    return read


@pytest.mark.parametrize(
    ("before", "passage", "whole"),
    [
        ("", "One. Two! Thr", "One. Two!"),
        ("", "One.", ""),
        ("", "Ask Dr. Zor", ""),
        ("", "no stop\nhere", "no stop\n"),
        ("Old. ", "New. ", "New."),
        ("Old.", " New. ", " New."),
        ("old\n", "new\n", "new\n"),
        ("Zor", "vik. Next. ", " Next."),
        ("password: ", "tulip\nNext. ", "Next."),
        ("plum!", "tree. ", ""),
    ],
)
def test_only_whole_sentences_are_taken(before, passage, whole):
    assert whole_sentences(before, passage) == whole


@on_both_screens
def test_it_learns_finished_sentences_once_and_only_while_on(writer, learned, profile_path):
    writer.type("Earlier. Half ")
    writer.go("Profile")
    expect(writer.page.locator("#state-note")).to_contain_text("Nothing is learned")
    assert not profile_path.parent.exists()
    writer.switch("On")
    with writer.page.expect_response(lambda response: "Unfin" in (response.request.post_data or "")):
        writer.type("done. Feed Zorvik. Feed Zorvik. Unfin")
    assert learned(writer) == {"feed": 2, "zorvik": 2}
    writer.page.reload()
    writer.settle()
    for _ in " Unfin.":
        writer.press("ArrowLeft")
    writer.type(" tod")
    assert learned(writer) == {"feed": 2, "zorvik": 2}
    writer.type("ay")
    writer.press("End")
    assert learned(writer) == {"feed": 2, "zorvik": 2, "today": 1}
    writer.switch("Paused")
    writer.type("ished. Private. ")
    writer.switch("On")
    writer.type("Public. ")
    assert learned(writer).keys() == {"feed", "zorvik", "today", "public"}
    writer.go("Profile")
    writer.tap(writer.button("Learn the whole draft"))
    expect(writer.notice).to_contain_text("Learned 5 words")
    expect(writer.page.locator("#words li", has_text="Zorvik")).to_contain_text("2 uses")


def test_pasted_text_is_not_learned_unasked(writer, learned):
    writer.switch("On")
    writer.page.evaluate("navigator.clipboard.writeText('Borrowed words. ')")
    writer.press("Control+v")
    writer.type("Mine. ")
    assert learned(writer) == {"mine": 1}


@on_both_screens
def test_import_forget_block_export_and_erase(writer, visit):
    page, offer = writer.page, writer.words.filter(has_text="Zorvik")
    writer.go("Settings")
    page.get_by_label("Keep my draft").check()
    writer.upload("#document-file", "letters.txt", b"feed Zorvik\n")
    expect(writer.notice).to_have_text("Switch the profile on first.")
    writer.switch("On")
    writer.start("feed Zor")
    writer.go("Profile")
    for message in ("Learned 6 words.", "Learned 0 words."):
        writer.upload("#document-file", "letters.txt", b"feed Zorvik now\nfeed Zorvik later\n")
        expect(writer.notice).to_have_text(message)
    expect(offer).to_have_count(1)
    with page.expect_download() as download:
        writer.tap(writer.button("Export"))
    writer.tap(writer.button("Forget Zorvik"))
    expect(offer).to_have_count(0)
    writer.upload("#export-file", "notes.json", b"[]")
    expect(writer.notice).to_contain_text("notes.json is not a profile export")
    writer.upload("#export-file", "profile.json", download.value.path().read_bytes())
    expect(offer).to_have_count(1)
    writer.tap(writer.button("Block Zorvik"))
    expect(offer).to_have_count(0)
    writer.tap(writer.button("Allow zorvik"))
    expect(offer).to_have_count(1)

    other = visit(writer.url)
    assert other.text == "feed Zor|"
    writer.tap(writer.button("Erase everything"))
    writer.tap(writer.button("Erase"))
    expect(writer.notice).to_contain_text("erased")
    expect(page.locator(".words li")).to_have_count(0)
    for each in (other, writer):
        expect(each.box).to_have_value("")
        assert "Zor" not in each.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
