"""The host, with no browser."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest

from foretext.locations import default_profile
from foretext.profile import Profile
from foretext.profile.settings import change_settings, read_settings
from foretext.serve.browser.host import serve
from foretext.serve.browser.messages import read_message, write_message
from foretext.serve.writer import neural
from foretext.serve.writer.predictors import Predictors
from foretext.serve.writer.session import WriterSession
from tests.lm.pretrained.conftest import runtime  # noqa: F401
from tests.lm.pretrained.reference import write_checkpoint
from tests.serve.browser.driving import until

HERE = {"site": "example.com", "frame": "example.com", "private": False}
EDITS = {"type": "edits", "before": "Thank you very mu", "after": "", "slots": 3, **HERE}
CHECK = {"type": "check", "text": "I left becuase it ", **HERE}
LEARN = {"type": "learn", "draft": "a", "passages": [{"before": "", "text": "Geese honk. "}], **HERE}


def framed(*requests):
    stream = BytesIO()
    for number, request in enumerate(requests):
        write_message(stream, {"id": number, **request})
    return stream.getvalue()


def unframed(content):
    stream = BytesIO(content)
    return list(iter(lambda: read_message(stream), None))


def run(requests, replies):
    with ThreadPoolExecutor() as pool:  # Playwright may have an event loop in this thread.
        pool.submit(asyncio.run, serve(requests, replies)).result()


def answers(*requests):
    run(BytesIO(framed(*requests)), replies := BytesIO())
    return unframed(replies.getvalue())


@pytest.mark.parametrize(
    ("state", "place", "settings", "words"),
    [
        ("on", {}, {}, 2),
        ("paused", {}, {}, 0),
        ("off", {}, {}, 0),
        ("on", {"private": True}, {}, 0),
        ("on", {"frame": "ads.example.com"}, {}, 0),
        ("on", {"site": "example.org"}, {}, 0),
        ("on", {}, {"sites_off": ["example.com"]}, 0),
        ("on", {}, {"sites_learning": []}, 0),
    ],
)
def test_it_learns_only_with_every_consent(state, place, settings, words):
    change_settings(**{"sites_learning": ["example.com"]} | settings)
    with closing(Profile(default_profile())) as profile:
        profile.switch(state)
        answer, _ = answers(EDITS | place, LEARN | place)
        assert answer["learning"] == bool(words)
        assert len(profile.words()) == words


def test_writing_stores_nothing_and_goes_on_with_a_damaged_profile():
    assert answers(EDITS, LEARN)[0]["edits"][0]["text"] == "much "
    assert not Path(default_profile()).parent.exists()
    change_settings()
    Path(default_profile()).write_bytes(b"SQLite format 3\0" + bytes(100))
    answer, options = answers(EDITS, {"type": "options", **HERE})
    assert (answer["edits"][0]["text"], options["profile"]) == ("much ", "damaged")


def test_an_unknown_language_is_not_stored_and_one_that_was_can_be_replaced():
    def choose(code):
        return {"type": "options", "change": {"languages": [code]}, **HERE}

    assert "Choose from en" in answers(choose("xx"))[0]["problem"]
    assert read_settings().languages == ("en",)
    change_settings(languages=["xx"])
    refused, _, answered = answers(EDITS, choose("en"), EDITS)
    assert "Choose from en" in refused["problem"] and answered["edits"]


def test_the_neural_model_refines_an_answer_that_did_not_wait_for_it(monkeypatch):
    get, released, replies = Predictors.get, threading.Event(), BytesIO()

    def get_slowly(self, method, profile, tokens):
        assert not tokens or released.wait(30)
        return get(self, method, profile)

    class Requests(BytesIO):
        def read(self, size):
            if self.tell() == len(framed(EDITS)):  # the first request made it load the model
                until(lambda: not any("_load" in thread.name for thread in threading.enumerate()))
            if self.tell() == len(self.getvalue()):
                released.set()
                until(lambda: b'"refined": true' in replies.getvalue())
            return super().read(size)

    monkeypatch.setattr(neural, "TokenModel", lambda _: "a neural model")
    monkeypatch.setattr(Predictors, "get", get_slowly)
    change_settings(neural=True)
    run(Requests(framed(EDITS, EDITS, EDITS)), replies)
    sent = [(each["id"], each["refined"]) for each in unframed(replies.getvalue())]
    assert sent == [(0, False), (1, False), (2, False), (2, True)]


def test_edits_do_not_wait_for_a_check(monkeypatch):
    check, replies = WriterSession.check, BytesIO()

    def check_slowly(self, text):
        until(lambda: b'"edits"' in replies.getvalue())
        return check(self, text)

    monkeypatch.setattr(WriterSession, "check", check_slowly)
    run(BytesIO(framed(CHECK, EDITS)), replies)
    edits, checked = unframed(replies.getvalue())
    (mistake,) = checked["mistakes"]
    assert (edits["id"], mistake["start"], mistake["end"], mistake["replacements"][0]) == (1, 7, 14, "because")


@pytest.mark.parametrize(
    ("differing", "stored", "mistakes"),
    [
        ({}, True, 0),
        ({"learning": False}, False, 0),
        ({"frame": "ads.example"}, False, 0),
        ({"private": True}, False, 1),
    ],
)
def test_a_kept_spelling_is_stored_only_where_it_may_learn(differing, stored, mistakes):
    change_settings(sites_learning=["example.com"])
    keep = {"type": "keep", "written": "becuase", "before": "I left ", "learning": True, **HERE}
    with closing(Profile(default_profile())) as profile:
        profile.switch("on")
        kept, checked = answers(keep | differing, CHECK)
        assert (kept["stored"], bool(profile.words()), len(checked["mistakes"])) == (stored, stored, mistakes)


def test_a_context_serves_one_request_and_none_once_it_is_switched_off():
    def offered(*requests):
        return ["Zorvikk" in [edit["label"] for edit in each["edits"]] for each in answers(*requests)]

    bare = EDITS | {"before": "Dr Zorv"}
    replying = bare | {"context": "Ask Dr Zorvikk."}
    assert offered(replying, bare) == [True, False]
    change_settings(context=False)
    assert offered(replying) == [False]


def test_a_bad_request_is_refused_without_its_text_in_the_log():
    requests = framed({"type": "Zanzibar"}, EDITS | {"slots": 0}, EDITS | {"before": "\ud83d mu"}) + b"Zanzibar\n"
    command = [sys.executable, "-X", "importtime", "-m", "foretext.serve.browser"]
    done = subprocess.run(command, input=requests, capture_output=True)
    assert ["problem" in each for each in unframed(done.stdout)] == [True, True, False]
    assert done.returncode == 1 and b"The browser starts this program" in done.stderr
    assert b"KeyError" in done.stderr and b"Zanzibar" not in done.stderr
    assert not [name for name in (b"shiny", b"pydantic") if name in done.stderr]


def test_the_bar_is_changed_a_part_at_a_time_and_comes_with_every_answer():
    def change(**bar):
        return {"type": "options", "change": {"bar": bar}, **HERE}

    default = {"ghost": True, "keys": "chord", "slots": 0, "size": "normal", "speak": False, "mend": True}
    state = {"type": "state", **HERE}
    first, _, *later = answers(state, change(keys="digits"), change(slots=9), state, EDITS)
    assert first["bar"] == default
    assert [each["bar"] for each in later] == [default | {"keys": "digits", "slots": 9}] * 3


@pytest.mark.parametrize(
    "bad",
    [
        {"site": None, "change": {"on": False}},
        {"site": 7, "change": {"allowed": True}},
        {"change": {"languages": {"en": 1}}},
        {"change": {"on": False, "bar": {"slots": 10}}},
        {"change": {"bar": {"slots": True}}},
        {"change": {"bar": {"keys": "pedals"}}},
        {"change": {"bar": {"colour": "red"}}},
        {"change": {"bar": ["ghost"]}},
    ],
)
def test_a_bad_change_stores_nothing_and_breaks_no_later_request(bad):
    refused, answered = answers({"type": "options", **HERE} | bad, EDITS)
    assert "problem" in refused and answered["edits"]
    assert not Path(default_profile()).parent.exists()


def test_allowing_a_site_starts_a_first_profile():
    options = {"type": "options", **HERE}
    before, after, learned = answers(options, options | {"change": {"allowed": True}}, LEARN)
    assert ["learning" in each["invitations"] for each in (before, after)] == [True, False]
    assert (before["profile"], learned["words"]) == ("off", 2)


def test_the_popup_can_download_the_neural_model(runtime, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("FORETEXT_CACHE", str(tmp_path / "cache"))
    write_checkpoint(tmp_path / "tiny", "llama")
    monkeypatch.setitem(neural.MODELS, "135M", neural.HubModel(str(tmp_path / "tiny"), 1))
    options = {"type": "options", **HERE}
    before, after = answers(options, options | {"change": {"neural": True}})
    assert "neural" in before["invitations"]
    assert [each["neural"]["state"] for each in (before, after)] == [
        "off",
        "loading",
    ]
    until(lambda: read_settings().neural)
