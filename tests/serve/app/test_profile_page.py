from contextlib import closing

import pytest
from playwright.sync_api import expect

from foretext.profile import Profile
from foretext.profile.exchange import export_profile
from foretext.serve.writer.profile import whole_sentences
from tests.serve.app.writer import Line, on_both_screens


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
    assert passage[slice(*whole_sentences(before, passage))] == whole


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


@pytest.mark.parametrize("stop", ["", "."])
def test_the_last_sentence_is_finished_by_copy_cut_new_and_leaving(writer, visit, learned, stop):
    def press(*keys):
        return lambda: [writer.press(key) for key in keys]

    writer.switch("On")
    ways = [
        press("Alt+c"),
        press("Control+a", "Control+c"),
        press("Control+a", "Control+x"),
        writer.button("New").click,
        writer.page.close,
    ]
    for uses, finish in enumerate(ways, 1):
        writer.start("")
        writer.type(f"Meet Quorvina{stop}")
        finish()
        waiting = visit(writer.url) if finish is ways[-1] else writer
        waiting.until(lambda uses=uses: learned() == {"meet": uses, "quorvina": uses})


def test_the_caret_is_not_learned_as_a_line_break(writer, learned, profile_path):
    writer.switch("On")
    writer.type("Feed Zorvik. Walk Quorvina. ")
    for _ in "Walk Quorvina. ":
        writer.press("ArrowLeft")
    learned(writer)
    writer.press("End")
    assert learned(writer) == {"feed": 1, "zorvik": 1, "walk": 1, "quorvina": 1}
    with closing(Profile(profile_path)) as profile, closing(Profile(profile_path.with_name("other.db"))) as other:
        other.learn("Feed Zorvik. Walk Quorvina.")
        assert export_profile(profile) == export_profile(other)


def test_a_second_tab_shows_what_was_forgotten_or_erased_in_the_first(visit, profile_path):
    with closing(Profile(profile_path)) as profile:
        profile.learn("Feed Zorvik.")
    first = visit()
    second = visit(first.url)
    for each in (second, first):
        each.go("Profile")
        expect(each.page.locator("#words li")).to_have_count(2)
    first.tap(first.button("Forget Feed"))
    expect(second.page.locator("#words li")).to_have_count(1)
    first.tap(first.button("Erase everything"))
    first.tap(first.button("Erase"))
    expect(second.page.locator("#words li")).to_have_count(0)


def test_new_and_undo_count_nothing_twice(writer, learned):
    writer.switch("On")
    writer.type("Feed Zorvik. ")
    for reload in (False, True):
        writer.tap(writer.button("New"))
        if reload:
            writer.page.reload()
        writer.settle().tap(writer.button("Undo"))
        writer.go("Profile")
        writer.tap(writer.button("Learn the whole draft"))
        expect(writer.notice).to_contain_text("Learned")
        assert learned() == {"feed": 1, "zorvik": 1}
        writer.go("Write")


def test_a_long_draft_is_not_counted_twice(writer, learned):
    writer.switch("On")
    writer.page.keyboard.insert_text(("Feed Zorvik now and then. " * 100 + "\n") * 8)
    writer.until(lambda: '"taught":[[0,' in writer.page.evaluate("sessionStorage['foretext.draft'] ?? ''"))
    writer.go("Profile")
    writer.tap(writer.button("Learn the whole draft"))
    expect(writer.notice).to_contain_text("Learned 0 words")
    assert learned()["zorvik"] == 800


def test_it_says_why_a_word_is_not_offered(visit, profile_path):
    with closing(Profile(profile_path)) as profile:
        profile.learn("Feed Zorvik and Quorvina.\nFeed Zorvik.")
    writer = visit()
    writer.go("Profile")
    expect(writer.page.locator("#words li", has_text="Quorvina")).to_contain_text("offered after a second use")
    expect(writer.page.locator("#words li", has_text="Zorvik").locator(".reason")).to_be_empty()


def test_an_entry_is_added_offered_and_removed(writer):
    page, address = writer.page, "14 Mill Road\n<b>Leeds</b>"
    writer.go("Profile")
    page.get_by_label("Entry", exact=True).fill(address)
    page.get_by_label("Shortcut").fill("home")
    writer.tap(writer.button("Add"))
    expect(page.locator("#entries li")).to_contain_text("<b>Leeds</b>shortcut: home")
    expect(page.get_by_label("Paused")).to_be_checked()
    writer.go("Write")
    writer.start("To hom")
    writer.tap(page.locator("#bar .entry"))
    assert writer.text == f"To {address}|"
    writer.go("Profile")
    writer.tap(page.locator("#entries button"))
    expect(page.locator("#entries li")).to_contain_text("is removed")


def test_with_the_server_down_nothing_is_erased_or_shown_as_changed(visit, learned):
    line = Line()
    writer = visit(prepare=line.attach)
    writer.switch("On")
    writer.type("Feed Zorvik. ")
    assert "zorvik" in learned(writer)
    writer.go("Profile")
    line.cut()
    writer.page.route("**/local/**", lambda route: route.abort())
    writer.page.get_by_label("Off", exact=True).click()
    expect(writer.notice).to_contain_text("no connection")
    expect(writer.page.get_by_label("On", exact=True)).to_be_checked()
    writer.tap(writer.button("Erase everything"))
    writer.tap(writer.button("Erase"))
    expect(writer.notice).to_contain_text("Nothing was erased")
    expect(writer.box).to_have_value("Feed Zorvik. ")


@pytest.mark.parametrize("spoiled", [slice(0, 100), slice(8192, 12288)], ids=["header", "table"])
@pytest.mark.parametrize("erasing", [False, True])
def test_a_damaged_profile_stops_no_writing_and_has_a_way_out(visit, profile_path, monkeypatch, spoiled, erasing):
    monkeypatch.setenv("FORETEXT_PROFILE", str(profile_path))
    with closing(Profile(profile_path)) as profile:
        profile.learn("Feed Zorvik.")
    content = bytearray(profile_path.read_bytes())
    content[spoiled] = b"\xff" * len(content[spoiled])
    profile_path.write_bytes(content)
    writer = visit()
    writer.start("Thank you very ")
    assert writer.best() == "much"
    writer.go("Profile")
    expect(writer.page.locator("#state-note")).to_contain_text("damaged")
    if erasing:
        writer.tap(writer.button("Erase everything"))
        writer.tap(writer.button("Erase"))
    else:
        writer.page.get_by_label("Off", exact=True).click()
    expect(writer.page.locator("#state-note")).to_contain_text("Nothing is learned")
    kept = [path.read_bytes() for path in profile_path.parent.glob("profile.db*")]
    assert kept == ([] if erasing else [content])
    writer.switch("On")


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
    expect(page.locator("#words .blocked")).to_contain_text("You blocked it.")
    writer.tap(writer.button("Unblock Zorvik"))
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


@on_both_screens
def test_a_double_click_removes_one_row_and_undo_restores_it(writer, profile_path):
    page = writer.page
    with closing(Profile(profile_path)) as profile:
        profile.learn("Anvik Borvik home home")
        profile.add([("14 Mill Road", "home"), ("9 Hill Lane", None)])
        before = export_profile(profile)
        writer.go("Profile")
        for name in ("Forget home", "Remove 14 Mill Road"):
            writer.button(name).scroll_into_view_if_needed()
            box = writer.button(name).bounding_box()
            place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            page.mouse.click(*place)
            expect(writer.button(name)).to_have_count(0)
            writer.pause()  # Even a slow second press finds nothing to remove.
            page.keyboard.press("Enter")
            page.mouse.click(*place)
            writer.pause()
        assert profile.words() == [("Anvik", 1), ("Borvik", 1)] and profile.entries() == [("9 Hill Lane", None)]
        assert b"mill" not in b"".join(each.read_bytes() for each in profile_path.parent.glob("profile.db*")).lower()
        for name, back in (("14 Mill Road", "Remove"), ("home", "Forget")):
            writer.tap(writer.button(f"Undo {name}"))
            expect(writer.button(f"{back} {name}")).to_have_count(1)
            writer.pause()
        assert export_profile(profile) == before
