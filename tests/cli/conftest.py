import io
import sys

import pytest

from foretext.cli import main


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """run(*arguments) is what the command prints; if it fails, its message."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("we sail to Lisbon\n" * 3 + "we sail home\n")

    def run(*arguments, stdin=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        assert main(arguments) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run
