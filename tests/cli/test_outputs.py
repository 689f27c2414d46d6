"""No output destroys another file, or is more readable than its inputs."""

import os
import sys
from pathlib import Path

import pytest

import foretext
from foretext.cli import main
from foretext.outputs import Outputs

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits")
COMMANDS = [
    "train a.txt -o out",
    "train a.txt -o out.arpa",
    "train a.txt -o out.arpa.gz",
    "train a.txt -o model --held-out-share 0.7 --held-out out",
    "evaluate a.txt --only accuracy --keys 0 --log out",
    "explore a.txt -o out",
    "explore a.txt -o out.json",
    "profile export out",
]
every_output = pytest.mark.parametrize("command", [each.split() for each in COMMANDS], ids=COMMANDS)


@pytest.fixture(autouse=True)
def profile(run):
    run("profile", "on")
    return Path(os.environ["FORETEXT_PROFILE"])


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@every_output
def test_another_file_is_replaced_only_by_force(run, command):
    Path(command[-1]).write_text("my only copy\n")
    before = files()
    assert "--force" in run(*command, status=1) and files() == before
    run(*command, "--force")
    assert Path(command[-1]).read_bytes() != b"my only copy\n"


@every_output
def test_an_earlier_output_or_an_empty_file_is_replaced(run, command):
    Path(command[-1]).touch()
    run(*command)
    first = Path(command[-1]).read_bytes()
    Path("a.txt").write_text("they row to Porto\n" * 9)
    run("profile", "learn", "a.txt")
    run(*command)
    assert first not in (b"", Path(command[-1]).read_bytes())


@every_output
def test_an_input_or_a_profile_is_not_replaced_even_by_force(run, command, profile):
    run("profile", "--profile", "other.db", "on")
    os.link("a.txt", "alias.txt")
    before = files()
    inputs = ["a.txt", "alias.txt"] if "a.txt" in command else []
    for target in [*inputs, str(profile), f"{profile}-wal", "other.db"]:
        assert "Write to another name." in run(*command[:-1], target, "--force", status=1)
    assert files() == before


@pytest.mark.parametrize("option", ["--stop-words", "--dictionary", "--lexicon", "--favor", "--word-vectors"])
@pytest.mark.parametrize("output", ["-o", "--held-out", "--checkpoint"])
def test_a_word_list_is_an_input(run, option, output):
    Path("words.txt").write_text("sail\n")
    arguments = ["train", "a.txt", "-o", "m", "--network-passes", "1", option, "words.txt", output, "words.txt"]
    assert "also an input" in run(*arguments, "--force", status=1)


def test_redirected_standard_input_is_an_input(monkeypatch, capsys):
    with open("a.txt") as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert main(["train", "-", "-o", "a.txt", "--force"]) == 1
    assert "also an input" in capsys.readouterr().err


def test_outputs_do_not_share_a_file_or_take_one_of_another_kind(run):
    assert "two outputs" in run("train", "a.txt", "-o", "m", "--held-out", "./m", status=1)
    run("train", "a.txt", "-o", "m")
    assert "not a corpus report" in run("explore", "a.txt", "-o", "m", status=1)
    Path("m.checkpoint").write_text("notes")
    assert "not a checkpoint" in run("train", "a.txt", "-o", "m", "--network-passes", "1", "--force", status=1)


def test_held_out_text_may_be_the_same_but_not_edited(run):
    arguments = ("train", "a.txt", "--held-out", "held.txt", "--held-out-share", "0.5", "-o")
    run(*arguments, "first")
    run(*arguments, "second.arpa")
    with open("held.txt", "a") as file:
        file.write("a line of my own\n")
    assert "--force" in run(*arguments, "first", status=1)


def test_the_library_refuses_too():
    Path("b.txt").write_text("mine")
    with pytest.raises(foretext.ForetextError, match="already exists"):
        foretext.train("a.txt", output="b.txt")
    assert foretext.train("a.txt", output="b.txt", force=True).info()["options"] == {}


@posix
@every_output
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644], ids=oct)
def test_an_output_is_no_more_readable_than_its_input(run, command, mode):
    run(*command)  # An earlier output's mode does not count.
    os.chmod("a.txt", mode)
    Path("usual").touch()
    run(*command)
    public = mode == 0o644 and "a.txt" in command
    assert os.stat(command[-1]).st_mode == (os.stat("usual").st_mode if public else 0o100600)


@posix
def test_an_included_model_makes_nothing_private(tmp_path, monkeypatch):
    (tmp_path / "venv").mkdir(0o700)
    (tmp_path / "venv" / "model").touch()
    assert Outputs([tmp_path / "venv" / "model"]).private(tmp_path / "out")
    monkeypatch.setattr("foretext.outputs._PACKAGE", (tmp_path / "venv").resolve())
    assert not Outputs([tmp_path / "venv" / "model"]).private(tmp_path / "out")


@posix
def test_a_closed_folder_makes_its_files_private(run):
    os.mkdir("diary", 0o700)
    os.rename("a.txt", "diary/a.txt")
    run("train", "diary/a.txt", "-o", "m")
    assert os.stat("m").st_mode & 0o777 == 0o600


@posix
def test_a_model_or_report_that_is_saved_later_is_as_private_as_its_text():
    Path("usual").touch()
    for mode, expected in ((0o644, os.stat("usual").st_mode), (0o600, 0o100600)):
        os.chmod("a.txt", mode)
        foretext.train("a.txt").save("m")
        foretext.explore("a.txt").save("r")
        assert os.stat("m").st_mode == os.stat("r").st_mode == expected
