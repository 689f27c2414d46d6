import gzip
import io
import re
import tempfile
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

from foretext.serve.app import uploads
from tests.corpus import reading

CHAT = "".join(
    f"12/03/2024, 09:1{minute} - {sender}: {text}\n"
    for minute, (sender, text) in enumerate([("Ann", "feed Zorvik"), ("Bob", "ask Quorvina"), ("Ann", "thanks")])
)


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.csv", text)
    return content.getvalue()


@pytest.fixture(autouse=True)
def nothing_stays_on_disk(chromium, tmp_path, monkeypatch):
    """Windows cannot delete an open file, so none may be open when its folder is removed."""
    scratch, still_open, cleanup = tmp_path / "scratch", [], tempfile.TemporaryDirectory.cleanup

    def checked(folder):
        still_open.extend(each.path for each in psutil.Process().open_files() if each.path.startswith(folder.name))
        cleanup(folder)

    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(tempfile.TemporaryDirectory, "cleanup", checked)
    yield
    assert (still_open, list(scratch.glob("foretext-*"))) == ([], [])


def answer(writer, problem, choice):
    expect(writer.page.locator("#choose-problem")).to_contain_text(problem)
    assert "--" not in writer.page.locator("#choose").text_content()
    writer.page.locator("#choice").select_option(label=choice)
    writer.tap(writer.button("Continue"))


def test_a_refusal_names_the_file_and_no_flag(writer, monkeypatch):
    monkeypatch.setattr(uploads, "LARGEST", 10_000)
    writer.page.reload()
    writer.switch("On")
    for name, content, message in [
        ("empty.txt", b"", "empty.txt is empty"),
        ("photo.png", bytes(500), "photo.png is"),
        ("cut.txt.gz", gzip.compress(b"word\n" * 300)[:-9], "Cannot unpack cut.txt.gz"),
        ("big.txt", b"word " * 3000, "big.txt is over 10 kB"),
        ("big.txt.gz", gzip.compress(b"word\n" * 300_000), re.compile(r"big.txt.gz \w+ over 10 kB")),
        ("bad.docx", zipped(a="a"), "bad.docx"),
    ]:
        for field in ("#corpus-file", "#document-file"):
            writer.press("Escape")
            writer.upload(field, name, content)
            expect(writer.notice).to_contain_text(message)
            expect(writer.notice).not_to_contain_text("…")
            assert not re.search("--|command", writer.notice.text_content())


def test_the_member_the_encoding_and_the_column_are_chosen_on_the_page(writer):
    table = "sep=,\nMy chats\nfrom,body\n" + "Ann,Thank you très kindly\n" * 9
    writer.upload("#corpus-file", "chats.zip", zipped(mine=table.encode("cp1252"), other="a,b\n"))
    answer(writer, "chats.zip holds 2 files", "mine.csv")
    answer(writer, "is not utf-8", "Windows, Western European")
    answer(writer, "is a table", "body")
    expect(writer.notice).to_contain_text("now writing with a model of chats.zip")
    writer.start("Thank you ")
    assert writer.offered()[0].split()[0] == "très"


def test_a_dropped_file_trains_a_model_for_that_tab_until_it_is_put_back_or_erased(visit):
    writer = visit()
    other = visit(writer.url)
    for page, buttons in (("Settings", ["Back to the first model"]), ("Profile", ["Erase everything", "Erase"])):
        writer.drop(mine="Thank you very kindly\n" * 9)
        expect(writer.page.locator("#model")).to_contain_text("Trained on mine.txt")
        for each, word in ((writer, "kindly"), (other, "much")):
            each.start("Thank you very ")
            assert each.offered()[0].split()[0] == word
        writer.go(page)
        for name in buttons:
            writer.tap(writer.button(name))
        expect(writer.page.locator("#model")).not_to_contain_text("mine.txt")
        writer.go("Write")


def test_files_dropped_on_the_profile_page_teach_it_and_each_has_its_outcome(writer, learned):
    writer.switch("On")
    writer.go("Profile")
    writer.drop(empty="", chat=CHAT, again=CHAT, letter="Dear Vorlag\n> quoted words")
    answer(writer, "chat.txt has messages from 2 people", "Ann")
    expect(writer.page.locator("#choose-problem")).to_contain_text("again.txt")
    writer.tap(writer.button("Cancel"))
    outcomes = ["empty.txt is empty", "chat.txt: learned 3 words.", "again.txt was left out.", "letter.txt: learned 2"]
    expect(writer.page.locator("#imported li")).to_contain_text(outcomes)
    expect(writer.page.locator("#imported li").last).to_contain_text("Left out 2 words of quoted or forwarded mail.")
    expect(writer.notice).to_have_text("Learned 5 words. Left out 2 files.")
    assert learned().keys() == {"feed", "zorvik", "thanks", "dear", "vorlag"}


def test_a_zip_with_a_picture_teaches_nothing_until_the_writer_agrees_to_leave_it_out(writer, learned):
    content = reading.zipped({"a.txt": "Dear Vorlag", "b.png": b"\x89PNG\r\n\x1a\n" + bytes(99), "c.txt": CHAT})
    writer.switch("On")
    writer.upload("#document-file", "all.zip", content)
    answer(writer, "all.zip holds 3 files", "All of them")
    expect(writer.page.locator("#choose-problem")).to_contain_text("all.zip:b.png is binary: a picture")
    assert not learned()
    answer(writer, "b.png", "Read the other files")
    answer(writer, "messages from 2 people", "Ann")
    expect(writer.notice).to_contain_text("Learned 5 words.")
    assert learned().keys() == {"feed", "zorvik", "thanks", "dear", "vorlag"}


@pytest.mark.parametrize(
    ("field", "content", "fix"),
    [("#export-file", b"[]", "Choose a file that “Export” saved."), ("#corpus-file", b"12 34", "Give prose.")],
)
def test_a_refusal_gives_a_fix_that_the_page_has(writer, field, content, fix):
    writer.switch("On")
    writer.upload(field, "a.txt", content)
    expect(writer.notice).to_contain_text(fix)
