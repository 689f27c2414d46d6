"""A server's entries and blocked names, and how a request's language meets the server's own model."""

import httpx
import pytest

import foretext
from foretext.cli import main
from foretext.decode.block_list import BlockList, read_blocked
from foretext.predict import loading
from foretext.predict.fixed_lists import FixedLists
from foretext.profile.entries import Entry
from foretext.profile.settings import Overrides
from foretext.serve.writer.shared import Shared
from tests.serve.test_api import client_of


def blocking(predictor, *names):
    return predictor.with_lists(FixedLists([], BlockList(names)))


def offered(predictor, before, after="", context=""):
    labels = [each.label for each in predictor.edits(before, after, 8, context)]
    if not after:
        labels += [each.word for ask in (predictor.suggest, predictor.phrases) for each in ask(before, 8, context)]
    return " | ".join(["", *labels, ""]).lower()


@pytest.mark.parametrize(
    ("name", "before", "after", "context", "leak"),
    [
        ("Receive", "I did not rec", "", "", "receive |"),
        ("receive", "I did not recieve", "", "", "receive |"),
        ("much", "Thank you v", "", "", "much"),
        ("Zorvikk", "Dear Dr Zor", "", "Ask Dr Zorvikk.", "zorvikk"),
        ("Zorvikk", "I met Dr Zorvikk and Dr Zorvikk'", "", "", "zorvikk"),
        ("Ilka Zorvikk", "Dear Ilka ", "", "Ask Ilka Zorvikk.", "zorvikk"),
        ("Ilka Zorvikk", "Please ask Il", "", "Ask Ilka Zorvikk. Ask Ilka Zorvikk.", "ilka zorvikk"),
        ("Ilka Zorvikk-Brandt", "Dear Ilka Zorvikk-B", "", "Ask Ilka Zorvikk-Brandt.", "brandt"),
        ("United States", "in the United Staets", "", "", "states"),
        ("United States", "in the Uni", " States", "", "united"),
        ("Italian Chianti", "a gift of fine Italian", " Chianti!", "", "| italian |"),
        ("United States Army", "in the United ", "", "", "states"),
        ("United States of America", "in the United States of ", "", "", "america"),
    ],
)
def test_a_blocked_name_is_not_offered_from_any_source(english, name, before, after, context, leak):
    assert leak in offered(english, before, after, context)
    assert leak not in offered(blocking(english, name), before, after, context)


def test_a_long_name_leaves_its_words_alone_elsewhere(english):
    predictor = blocking(english, "United States", "Bank of Ruritania")
    assert "states" in offered(predictor, "in many other sta") and "united" in offered(predictor, "in the Uni")
    assert "of" in [each.word for each in predictor.suggest("on the bank o")]


@pytest.mark.parametrize(
    ("name", "text", "meant"),
    [
        ("because", "I stayed at home becuase it rained.", "because"),
        ("their", "They lost there homes in the flood.", "their"),
        ("a lot", "Thanks alot for the help.", "a lot"),
        ("last week", "I saw him lsat week.", "last"),
        ("last week", "I saw him last weeek.", "week"),
    ],
)
def test_a_blocked_name_is_no_replacement(english, name, text, meant):
    def replacements(predictor):
        return [word for each in predictor.check(text) for word in each.replacements]

    assert meant in replacements(english) and meant not in replacements(blocking(english, name))


@pytest.mark.parametrize("options", [{}, {"ascii": True}, {"pretokenized": True}, {"stop_words": "english"}], ids=str)
def test_names_are_blocked_however_a_model_reads_text(trained, options):
    predictor = foretext.load(trained("ask Anna of Müller, today\n" * 9, **options))
    assert "ller" in offered(predictor, "ask Anna of ")
    for name in ("MÜLLER", "anna of müller"):
        assert "ller" not in offered(blocking(predictor, name), "ask Anna of ")


def test_a_profile_cannot_undo_the_block_list(english, tmp_path):
    predictor = blocking(foretext.load(english.model, profile=tmp_path / "profile.db"), "Zorvikk")
    predictor.learn("Ask Dr Zorvikk today.\n" * 3)
    predictor.allow("Zorvikk")
    predictor.add("Dr Zorvikk, Leeds")
    assert "zorvikk" not in offered(predictor, "Ask Dr Z")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("blocked.txt", b"# rivals\nAcme\n\n  Ilka Zorvikk \n"),
        ("blocked.txt", "Acme\r\nIlka Zorvikk".encode("utf-16")),
        ("blocked.csv", 'Name,\r\nAcme,\r\n,\r\n"Ilka Zorvikk",\r\n'.encode("utf-8-sig")),
    ],
)
def test_a_block_list_is_read_as_people_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_blocked(tmp_path / name) == ["Acme", "Ilka Zorvikk"]


@pytest.mark.parametrize(
    ("blocked", "cause"),
    [
        ("Acme, Globex", "one word or name on each line"),
        ("Ilka\tZorvikk", "one word or name on each line"),
        ("Rivals\n\nName\nAcme", "a title above its heading"),
        ("acme*", "no wildcards"),
        ("Leeds", "could never be offered"),
    ],
)
def test_a_doubtful_list_stops_the_server(tmp_path, monkeypatch, capsys, blocked, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "blocked.txt").write_text(blocked)
    (tmp_path / "entries.txt").write_text("addr\t1 Mill Lane, Leeds")
    assert main(["api", "--port", "0", "--entries", "entries.txt", "--blocked", "blocked.txt"]) != 0
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("command", [["api", "--workers", "2"], ["app"]], ids=["api", "app"])
def test_a_public_server_uses_its_lists_in_every_language(serving, tmp_path, command):
    entries, blocked, profile = tmp_path / "entries.txt", tmp_path / "blocked.txt", tmp_path / "profile.db"
    entries.write_text("addr\t1 Mill Lane, Leeds\n")
    blocked.write_text("Ilka Zorvikk\n")
    lists = "--entries", entries, "--blocked", blocked
    with serving(*command, "--allow-host", "example.org", *lists, own_profile=profile) as server:
        for language in ([], "de", ["de", "en"]):

            def edits(before, language=language):
                body = {"before": before, "context": "Ask Ilka Zorvikk.", "language": language}
                return httpx.post(f"{server.url}/api/edits", json=body, timeout=60).text

            assert "1 Mill Lane, Leeds" in edits("addr")
            assert "Zorvikk" in edits("Dr Zor") and "Zorvikk" not in edits("Ilka Zor")
    assert sorted(tmp_path.iterdir()) == [blocked, entries]


@pytest.mark.parametrize(("languages", "method"), [(["en"], "katz"), (["de"], ""), (["de", "en"], "katz")])
def test_no_choice_in_the_app_escapes_the_lists(english, languages, method):
    lists = FixedLists([Entry("1 Mill Lane", "addr")], BlockList(["Berlin"]))
    without, chosen = (
        Shared(each, None, Overrides()).predictors(languages).get(method, None)
        for each in (english, english.with_lists(lists))
    )
    assert "berlin" in offered(without, "in Berl").split() and "berlin" not in offered(chosen, "in Berl").split()
    assert "1 mill lane" in offered(chosen, "addr")


@pytest.mark.parametrize("beside", [None, "en"])
def test_a_requests_language_is_mixed_with_the_servers_own_model(two_languages, trained, monkeypatch, beside):
    monkeypatch.setattr("foretext.model.model.DATA", loading.DATA)  # so that the small models count as included
    own = trained("Vielen Dank zur Erstattung.\n" * 20, language="de")
    client = client_of(foretext.load(own, language=beside))
    for language in ("de", ["en", "de"]):
        answer = client.post("/api/suggest", json={"text": "Vielen Dank ", "language": language}).json()
        expected = foretext.load(own, language=language).suggest("Vielen Dank ")
        assert answer["suggestions"] == [each._asdict() for each in expected]
        assert {"zur", "für"} <= {each.word for each in expected}
    scored = client.post("/api/score", json={"text": "Vielen Dank", "language": "de"}).json()
    assert scored["lines"] == [foretext.load(language="de").model.score("Vielen Dank")]


@pytest.mark.parametrize("name", ["States", "United States"])
def test_neither_letters_nor_ranks_lead_to_a_blocked_name(english, name):
    predictor, board = blocking(english, name), ["States", "team"]
    assert english.letters("in the United St")["a"] > 0.9 > predictor.letters("in the United St")["a"]
    assert [each.rank("in the United", board)[0][0] for each in (english, predictor)] == board
    phrases = ["United States", "United Kingdom"]
    assert [each.rank("in the", phrases)[0][0] for each in (english, predictor)] == phrases
