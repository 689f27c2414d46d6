"""foretext check, and the profile's words that wait."""

import json

import pytest

from foretext.cli import main

TEXT = "Dear Anna,\n\n🙂 I didn’t go becuase it rained.\nThey lost there homes in the flood.\n"


@pytest.fixture
def check(run, capsys):
    """What the command prints when it finds mistakes."""

    def found(*arguments):
        assert main(["check", *arguments]) == 1
        printed = capsys.readouterr()
        assert not printed.err
        return printed.out.splitlines()

    return found


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_each_mistake_has_its_line_and_column(check, tmp_path, encoding, newline):
    (tmp_path / "letter.txt").write_text(TEXT, encoding, newline=newline)
    first, second = check("letter.txt")
    assert first.startswith("letter.txt:3:15: becuase -> because")
    assert second.startswith("letter.txt:4:11: there -> their")


def test_json_gives_both_ends_of_a_mistake_that_markdown_wraps(check, tmp_path):
    (tmp_path / "a.md").write_text("Run `becuase` now.\n\n    becuase\n\n> I stayed at home be\n> cause it rained.\n")
    [found] = map(json.loads, check("a.md", "--json"))
    assert found.pop("replacements")[0] == "because"
    assert found == {"file": "a.md", "line": 5, "column": 20, "end_line": 6, "end_column": 8, "word": "be cause"}


def test_a_clean_text_and_a_failure_have_statuses_of_their_own(run, tmp_path):
    assert run("check", "-", stdin=b"Thank you very much.\n") == run("check", "-") == ""
    assert "missing.txt" in run("check", "missing.txt", status=2)
    assert "--encoding" in run("check", "-", stdin=b"caf\xe9 au lait\n", status=2)
    (tmp_path / "a.html").write_text("<p>becuase</p>")
    assert "Save it as text" in run("check", "a.html", status=2)


def test_a_word_waits_until_it_is_kept_and_is_then_no_mistake(run, check, tmp_path):
    (tmp_path / "b.txt").write_text("I stayed at home becos it rained.\nWe left early becos it was late.\n")
    run("profile", "on")
    run("profile", "learn", "b.txt")
    assert run("profile", "waiting") == "becos\t2\tbecause\n"
    assert len(check("b.txt")) == 2
    run("profile", "keep", "becos")
    assert run("profile", "waiting") == run("check", "b.txt") == ""
    assert len(check("b.txt", "--no-profile")) == 2
