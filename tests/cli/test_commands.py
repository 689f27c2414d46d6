import json
import os
from pathlib import Path

import pytest

import foretext
from foretext.cli import main


def test_train_then_query_and_inspect(run):
    run("train", "-", "-o", "m", "--order", "3", "--min-count", "1,2", stdin=b"we sail to Lisbon\n" * 2)
    assert run("predict", "sail to", "--model", "m", "-k", "1").split()[:2] == ["Lisbon", "probability"]
    assert run("suggest", "to Li", "--model", "m", "--method", "stupid-backoff").split()[:2] == ["Lisbon", "score"]
    assert "--min-count 1,2" in run("info", "m") and json.loads(run("info", "m", "--json"))["order"] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_line_of_standard_input_gets_a_line(run, encoding):
    answers = run("suggest", "--json", "-k", "1", stdin="thank y\r\n\r\nof cou".encode(encoding)).splitlines()
    assert [json.loads(each)["suggestions"][0]["start"] for each in answers] == [6, 0, 3]


def test_no_match_is_said(run, capsys):
    assert main(["predict", "qzxv", "--method", "longest-match"]) == 0
    assert capsys.readouterr() == ("", "Nothing matches this text.\n")


def test_to_arpa_and_back(run):
    run("train", "a.txt", "-o", "m.arpa")
    run("convert", "m.arpa", "m.foretext")
    assert run("predict", "sail to", "--model", "m.foretext").startswith("lisbon")
    assert "no counts" in run("predict", "sail", "--model", "m.foretext", "--method", "katz", status=1)


def test_evaluate_compares_methods_and_logs_words(run, tmp_path):
    run("train", "a.txt", "-o", "m")
    both = ("evaluate", "a.txt", "--model", "m", "--method", "katz", "--method", "stupid-backoff")
    katz, stupid = map(json.loads, run(*both, "--json", "--log", "log").splitlines())
    assert katz["predictions"] == 15 and katz["top3"] == 100 and katz["perplexity"] > 1 and stupid["perplexity"] is None
    assert len((tmp_path / "log").read_text().splitlines()) == 30
    assert "no perplexity" in run(*both) and "no perplexity" in run(*both, "--only", "perplexity", status=1)


def test_the_library_gives_the_figures_of_the_command(run):
    printed = json.loads(run("evaluate", "a.txt", "--json", "--plain"))
    figures = foretext.evaluate(texts=Path("a.txt").read_text().splitlines(), plain=True)
    assert figures.keys() == printed.keys() and figures["files"][0]["file"] == "texts"
    assert all(figures[key] == printed[key] for key in ("top3", "saved", "perplexity", "fingerprint"))
    both = foretext.evaluate("a.txt", model=foretext.train("a.txt"), method=["katz", "add-k"], only="perplexity")
    assert [each["method"].partition(":")[0] for each in both] == ["katz", "add-k"]


def test_evaluate_measures_replies_from_standard_input(run):
    rows = b'{"text": "ask Kowalczyk", "context": "I am Kowalczyk"}\n' * 3
    command = ("evaluate", "-", "--column", "text", "--edits", "--last", "2")
    alone = json.loads(run(*command, "--json", stdin=rows))
    for more in (["--learn"], ["--context-column", "context"]):
        figures = json.loads(run(*command, *more, "--json", stdin=rows))
        assert figures["bar"] > alone["bar"] and figures["bar"] >= figures["presses"] > figures["chords"]
    assert "presses %" in run(*command, "--documents", stdin=rows)


def test_models_can_be_mixed(run):
    run("train", "a.txt", "-o", "m")
    run("train", "-", "-o", "n", stdin=b"we sail to Oslo\n")
    assert {"Lisbon", "Oslo"} <= set(run("predict", "we sail to", "--model", "m", "--model", "n").split())
    assert "much" in run("predict", "thank you very", "--model", "m", "--language", "en")


def test_entries_are_added_without_switching_learning_on(run):
    assert "from 1 to" in run("profile", "add", " ", status=1) and "nothing is stored" in run("profile")
    run("profile", "add", "14 Mill Road", "--shortcut", "home")
    Path("mine.txt").write_bytes("\ufeffbye\tYours,\\nAnn\r\n\r\nZorvik\r\n".encode())
    run("profile", "add", "--from", "mine.txt")
    assert run("profile", "list") == "14 Mill Road\tentry\thome\nYours,\\nAnn\tentry\tbye\nZorvik\tentry\n"
    assert "is paused" in run("profile")
    run("profile", "off")
    assert "foretext profile on" in run("profile", "add", "Oslo")


def test_explore_writes_html_and_json(run, tmp_path):
    assert json.loads(run("explore", "a.txt", "-o", "r.html", "--json"))["words"] == 15
    assert "Lisbon" in (tmp_path / "r.html").read_text("utf-8")


def test_the_profile_is_off_until_it_is_switched_on(run):
    assert "Switch it on" in run("profile", "learn", "a.txt", status=1) and "off" in run("profile")
    run("suggest", "we sail")
    assert not os.path.exists(os.environ["FORETEXT_PROFILE"])
    run("profile", "block", "soup")
    assert "is off" in run("profile", "status")
    run("profile", "on")
    assert "15 words" in run("profile", "learn", "a.txt") and "0 words" in run("profile", "learn", "a.txt")
    assert "Lisbon" in run("predict", "we sail to") and "Lisbon" not in run("predict", "we sail to", "--no-profile")
    run("profile", "export", "mine.json")
    assert "--yes" in run("profile", "erase", status=1)
    run("profile", "erase", "--yes")
    assert run("profile", "list") == ""
    run("profile", "import", "mine.json")
    assert run("profile", "list", "lis") == "Lisbon\t3\nsoup\tblocked\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("train", "missing.txt", "-o", "m"), "missing.txt does not exist"),
        (("train", "a.txt", "-o", "no/folder/m"), "Cannot write no/folder/m"),
        (("train", "a.txt", "-o", "."), "is a folder"),
        (("info", "a.txt"), "not a foretext model"),
        (("predict", "a", "--model", "missing"), "Cannot open the model"),
        (("predict", "a", "-k", "0"), "from 1 to"),
        (("predict", "a", "--profile", "missing"), "no profile"),
        (("explore", "a.txt", "-o", "a.txt"), "also an input"),
        (("evaluate", "a.txt", "--only", "perplexity", "--log", "log"), "Leave one out"),
    ],
)
def test_a_failure_is_one_line(run, arguments, message):
    printed = run(*arguments, status=1)
    assert message in printed and printed.count("\n") == 1


def test_forget_and_remove_say_what_they_took(run):
    run("profile", "on")
    run("profile", "learn", "a.txt")
    run("profile", "add", "14 Mill Road\nLeeds", "--shortcut", "home")
    assert "is kept" in run("profile", "forget", "home", "home")
    assert run("profile", "list", "home") == "14 Mill Road\\nLeeds\tentry\thome\n"
    assert "Removed the entry" in run("profile", "remove", "14 Mill Road\\nLeeds")
    assert "no entry" in run("profile", "remove", "home", status=1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mail.txt", "Ask Dr Zorvikké.\r\n".encode("utf-16")),
        (
            "mail.eml",
            b"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
            b"Ask Dr Zorvikk=C3=A9.\n",
        ),
    ],
)
def test_the_message_being_answered_is_a_text_or_a_file(run, name, content):
    Path(name).write_bytes(content)
    assert "Zorvikké" not in run("suggest", "Dear Dr Zorv")
    assert "Zorvikké" in run("suggest", "Dear Dr Zorv", "--context", "Ask Dr Zorvikké.")
    assert run("suggest", "--context-file", name, stdin=b"Dear Dr Zorv\nZorv\n").count("Zorvikké") == 2


def test_standard_input_holds_the_message_or_the_queries(run):
    assert "Zorvikk" in run("suggest", "Zorv", "--context-file", "-", stdin=b"Ask Dr Zorvikk.")
    assert "Give TEXT" in run("suggest", "--context-file", "-", status=1)
    assert "none.txt" in run("suggest", "Zorv", "--context-file", "none.txt", status=1)
