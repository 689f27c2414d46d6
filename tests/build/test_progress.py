"""Training says how far it is in a log, too."""

import re
from itertools import count

from foretext.build import progress
from foretext.cli import main


def test_a_log_gets_a_plain_line_now_and_then(monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", count().__next__, raising=False)  # Each item takes a second.
    assert list(progress.Progress(True)(range(100), "Counting", 100)) == list(range(100))
    first, *later = capsys.readouterr().err.splitlines()
    assert first == "Counting: 5%, about 95 s left." and len(later) == 3


def test_the_command_logs_its_stages_and_none_of_the_text_unless_quiet(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(progress, "monotonic", count(step=60).__next__, raising=False)
    (tmp_path / "text.txt").write_text("the zebra ran\n")
    command = ["train", str(tmp_path / "text.txt"), "-o", str(tmp_path / "mine.foretext")]
    main(command)
    log = capsys.readouterr().err
    assert re.match(r"Reading: part 1, after 60 s\.\nCounting: 100%", log) and "zebra" not in log and "\r" not in log
    main([*command, "--quiet"])
    assert capsys.readouterr().err == ""
