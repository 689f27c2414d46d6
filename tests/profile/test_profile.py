import json
import os
import re
import sqlite3
import subprocess
import sys

import pytest

import foretext
from foretext.profile import Profile
from foretext.profile.exchange import export_profile, import_profile
from tests.support import words

LEARNER = """
import sys
from foretext.profile import Profile
profile = Profile(sys.argv[1])
for _ in range(int(sys.argv[2])):
    profile.learn("feed Zorvik")
    print(flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "own" / "profile.db"


@pytest.fixture
def writer(english, path):
    return foretext.load(english.model, profile=path)


def on_disk(path):
    return b"".join(each.read_bytes() for each in path.parent.iterdir()).lower()


def offers(predictor, text, word):
    return word in words(predictor.suggest(text, 3))


def test_a_new_word_needs_two_uses_and_outlives_a_restart(writer, path):
    writer.learn("Bring teh soup")
    writer.learn("feed Zorvik")
    assert (
        not offers(writer, "te", "teh") and not offers(writer, "Bring ", "teh") and not offers(writer, "Zor", "Zorvik")
    )
    assert offers(writer, "Bring teh ", "soup")  # a common word needs one
    writer.learn("feed Zorvik")
    for predictor in (writer, foretext.load(profile=path)):
        assert offers(predictor, "feed ", "Zorvik") and offers(predictor, "Zor", "Zorvik")


def test_a_model_without_a_network_learns_too(trained, path):
    predictor = foretext.load(trained("we like tea\nwe like toast\nwe eat toast\n"), profile=path)
    before = predictor.suggest("so te")[0]
    predictor.learn("tea tea tea Zorvik\n" * 500)
    assert predictor.suggest("so te")[0].probability > 1.2 * before.probability and offers(predictor, "so Z", "Zorvik")


@pytest.mark.parametrize("remove", [lambda profile: profile.forget("zorvik"), Profile.erase])
def test_what_is_removed_leaves_the_disk_and_every_predictor(writer, path, remove):
    writer.learn("feed Zorvik now, it is Zorvik's turn\n" * 2)
    assert offers(writer, "feed ", "Zorvik") and b"zorvik" in on_disk(path)
    remove(Profile(path))
    assert not offers(writer, "feed ", "Zorvik") and not offers(writer, "Zor", "Zorvik")
    assert b"zorvik" not in on_disk(path)


@pytest.mark.parametrize(
    "secret",
    [
        "plum77!x",
        "plum77",
        "plum$zor",
        "pLumZorKx",
        "sk-plum-4fa9",
        "plum@example.org",
        "https://example.org/plum",
        "password: plumzor",
        "my PIN is plumzor",
        "221b Plumzor Street, Plumton",
        "Plumstraße 12",
        "4111 1111 1111 1111",
        "ZZ1A 1ZZ",
        "14 plumzor road",
        "3 Plumzor Way",
    ],
)
def test_a_secret_is_never_stored(writer, path, secret):
    for _ in range(5):
        writer.learn(f"use {secret} today")
    assert not any(each in on_disk(path) for each in (b"plum", b"4111", b"zz1a"))
    assert {word for word, _ in writer.profile.words()} <= {"use", "today", "my"}


FAR = "It was a long day, and we were all very glad to sit down.\n" * 4


@pytest.mark.parametrize(
    "text",
    [
        "**Password:** Plumzor",
        "Password:\r\n\r\nPlumzor",
        "MAIL_PASSWORD = Plumzor",
        '"passwd": "Plumzor",',
        "passphrase: green plumzor kettle",
        "Jo, the password to the router was changed to Plumzor.",
        "Plumzor is the new passcode.",
        "What was the password? Plumzor!",
        "The password for the guest\nnetwork is Plumzor.",
        "The password for the safe is:\nPlumzor",
        "pw Plumzor",
        "Das Kennwort lautet Plumzor.",
    ],
)
def test_the_text_around_a_label_is_left_out(writer, path, text):
    document = f"Hello Zorvik.\n{FAR}{text}\n{FAR}Goodbye Quandle."
    writer.learn(document)
    writer.profile.learn_document(document.splitlines())
    assert b"plum" not in on_disk(path) and {"Zorvik", "Quandle"} <= dict(writer.profile.words()).keys()
    assert "Plumzor" not in words(writer.suggest(f"{document} So Plu", 20))


@pytest.mark.parametrize(
    "text",
    [
        "We have 3 cats on the way",
        "It is 4 hours to drive and 6 miles up the road",
        "The B&B has a Q&A about C# or C++ in LaTeX",
        "His HbA1c rose, said DeAndre McKay",
        "Please pass the rolling pin, and keep it secret",
    ],
)
def test_harmless_text_is_learned_whole(writer, text):
    assert writer.profile.learn(text) == len(re.findall(r"[A-Za-z]\w*", text))


def test_a_model_of_raw_text_offers_no_secret_shaped_word(trained):
    text = "my code is Tr0ub4dor\n" * 3
    assert "Tr0ub4dor" not in words(foretext.load(trained(text)).suggest("code is ", 10))
    assert "Tr0ub4dor" in words(foretext.load(trained(text, pretokenized=True)).suggest("code is ", 10))


def test_a_name_and_its_possessive_count_as_one_word(writer):
    writer.learn("I met Quorvina")
    assert "once" in writer.why_not("Quorvina")
    writer.learn("It is Quorvina's turn")
    assert (
        offers(writer, "Quor", "Quorvina") and offers(writer, "Quor", "Quorvina's") and not writer.why_not("Quorvina")
    )


def test_a_name_that_contains_an_obscenity_is_offered(writer):
    writer.learn("ask Mr Shitolewski about that Shit\n" * 2)
    assert offers(writer, "Mr Shit", "Shitolewski") and not offers(writer, "that Shi", "Shit")
    assert "offensive" in writer.why_not("Shit")


def test_turkish_words_are_blocked_learned_and_forgotten(trained, path):
    predictor = foretext.load(trained("bu ışık çok parlak\nşu ılık ırmak\n" * 3), profile=path)
    assert offers(predictor, "bu ı", "ışık")
    predictor.learn("Işık yandı\n" * 30)
    assert predictor.explain("bu ışık ", "yandı").probability > 0.2
    predictor.block("Işık")
    assert not offers(predictor, "bu ı", "ışık") and predictor.why_not("ışık") == "You blocked it."
    predictor.profile.unrule("ışık")
    predictor.forget("ışık")
    assert offers(predictor, "bu ı", "ışık") and [word for word, _ in predictor.profile.words()] == ["yandı"]


def test_ordinary_writing_is_not_mistaken_for_a_secret(writer):
    writer.learn("(Really?) McDonald's mp3, well-known and/or “iPhone”... naïve strengths")
    assert len(writer.profile.words()) == 10


def test_a_blocked_word_stays_blocked_until_it_is_allowed(writer):
    writer.block("You")
    writer.learn("thank you\n" * 5)
    assert not offers(writer, "thank you and thank ", "you") and not offers(writer, "thank yuo", "you")
    writer.allow("you")
    writer.allow("damn")
    assert offers(writer, "thank ", "you") and offers(writer, "god damn", "damn")


def test_paused_learns_nothing_and_off_offers_nothing(writer):
    writer.learn("feed Zorvik\n" * 2)
    writer.profile.switch("paused")
    writer.learn("feed Quandle\n" * 2)
    assert offers(writer, "Zor", "Zorvik") and not offers(writer, "Quan", "Quandle")
    writer.profile.switch("off")
    assert not offers(writer, "Zor", "Zorvik")


def test_a_draft_or_a_document_is_not_learned_twice(path):
    profile = Profile(path)
    for text in ("feed Zorvik.", "feed Zorvik.", "Do feed Zorvik. Then rest."):
        profile.learn_draft([("", text, "")], "one")
    assert dict(profile.words())["Zorvik"] == 1
    profile.learn_draft([("", "feed Zorvik.", "")], "two")
    documents = (["it’s Zorvik"], ["it's  Zorvik"], ["it's Zorvik", "new"])
    assert list(map(profile.learn_document, documents)) == [2, 0, 3]
    assert dict(profile.words())["Zorvik"] == 4


def test_an_export_imports_whole_and_only_once(writer, tmp_path):
    writer.learn("feed Zorvik, twice\n" * 2)
    writer.block("soup")
    writer.add("14 Mill Road", "home")
    exported, other = export_profile(writer.profile), Profile(tmp_path / "other.db")
    assert [import_profile(other, [exported.decode()], "export") for _ in range(2)] == [6, 0]
    assert export_profile(other) == exported and other.entries() == [("14 Mill Road", "home")]
    other.erase()
    assert other.entries() == []


def test_an_import_is_filtered_like_any_text(path):
    content = {
        "foretext_profile": 1,
        "rules": {},
        "forms": {"hi": "<b>"},
        "grams": [["", "", w, 9] for w in ("plum77", "a b", "hi")],
    }
    import_profile(profile := Profile(path), [json.dumps(content)], "export")
    assert profile.words() == [("hi", 9)]
    for bad in ("", "[]", "[" * 100_000, json.dumps(content | {"grams": [["", "", "a", 10**30]]})):
        with pytest.raises(foretext.ForetextError, match="not a profile export"):
            import_profile(profile, [bad], "export")


@pytest.mark.skipif(os.name != "posix", reason="permission bits")
def test_only_the_owner_can_read_it(writer, path):
    writer.learn("hello")
    assert {each.stat().st_mode & 0o077 for each in (path.parent, *path.parent.iterdir())} == {0}


def test_a_foreign_or_newer_file_is_refused_and_left_alone(tmp_path, path):
    (tmp_path / "notes").write_text("my notes, which are no database")
    sqlite3.connect(tmp_path / "other").execute("CREATE TABLE t (a)")
    Profile(path).close()
    sqlite3.connect(path).execute("PRAGMA user_version = 5")
    for file, message in (
        (tmp_path / "notes", "not a database"),
        (tmp_path / "other", "another program"),
        (path, "Upgrade"),
    ):
        before = file.read_bytes()
        with pytest.raises(foretext.ForetextError, match=message):
            Profile(file)
        assert file.read_bytes() == before


def test_two_processes_share_it_and_a_kill_loses_nothing_acknowledged(path):
    steady, doomed = (
        subprocess.Popen([sys.executable, "-c", LEARNER, path, times], stdout=subprocess.PIPE)
        for times in ("50", "100000")
    )
    acknowledged = doomed.stdout.read(30).count(b"\n")
    doomed.kill()
    acknowledged += (doomed.stdout.read() + steady.communicate()[0]).count(b"\n")
    counts = dict(Profile(path).words())
    assert steady.returncode == 0 and counts["feed"] == counts["Zorvik"] in (acknowledged, acknowledged + 1)


def test_learning_needs_a_profile(english):
    with pytest.raises(foretext.ForetextError, match="profile=PATH"):
        english.learn("hello")
