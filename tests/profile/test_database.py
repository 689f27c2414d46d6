"""What counts as damage, and that SQLite keeps its locks."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

import foretext
from foretext.locations import is_profile
from foretext.profile import Profile
from foretext.profile.database import DamagedProfile

LOCKED = """
import fcntl, sys
for name in sys.argv[1:]:
    try:
        fcntl.lockf(open(name, "r+b"), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        print("locked")
"""


@pytest.fixture
def profile(tmp_path):
    with closing(Profile(tmp_path / "profile.db")) as opened:
        opened.learn("feed Zorvik")
        yield opened


@pytest.mark.parametrize("sql", ["SELECT word FROM forms RETURNING word", "SELECT newer_function()"])
def test_a_statement_that_this_sqlite_cannot_run_is_not_damage(profile, sql):
    with pytest.raises(foretext.ForetextError, match=sqlite3.sqlite_version) as raised:
        profile.database.read(sql)
    assert not isinstance(raised.value, DamagedProfile)


@pytest.mark.parametrize(
    "harm",
    ["DROP TABLE forms", "ALTER TABLE forms RENAME form TO f0rm", "UPDATE forms SET form = CAST(x'ff' AS TEXT)"],
)
def test_a_lost_table_or_undecodable_text_is_damage(profile, harm):
    with profile.database.writing() as connection:
        connection.execute(harm)
    with pytest.raises(DamagedProfile):
        profile.words()


@pytest.mark.skipif(os.name != "posix", reason="only POSIX drops locks when any descriptor closes")
@pytest.mark.parametrize(
    "touch",
    [
        lambda path: is_profile(path),
        lambda path: foretext.train(texts=["a b"], output=path),
        lambda path: foretext.train(os.path.dirname(path)),
        lambda path: foretext.train(path),
        lambda path: foretext.train(path + "-shm"),
        lambda path: foretext.load(path),
    ],
    ids=["header", "output", "folder", "input", "index", "model"],
)
def test_no_reader_drops_the_locks_on_an_open_profile(profile, touch):
    with suppress(foretext.ForetextError):
        touch(profile.path)
    command = [sys.executable, "-c", LOCKED, profile.path, profile.path + "-shm"]
    assert subprocess.run(command, capture_output=True, text=True).stdout.split() == ["locked", "locked"]


def test_a_profile_in_a_folder_is_not_taken_for_text(profile, tmp_path):
    (tmp_path / "letter.txt").write_text("we sail home\n")
    for _ in ("open", "closed"):
        assert "sail" in foretext.train(tmp_path).vocabulary.keys()  # noqa: SIM118  It is no dict.
        profile.close()
