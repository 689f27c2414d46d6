"""The profile's file: its schema, its permissions, and transactions that survive a crash."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from foretext.errors import ForetextError
from foretext.locations import PROFILE_ID, default_profile, is_profile, open_profiles
from foretext.profile.changes import start_generation

VERSION = 4
_APPLICATION = int.from_bytes(PROFILE_ID)
_CORRUPTION = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_PATIENCE = 60.0  # seconds to wait for another process
_SCHEMA = (
    # How often `word` followed `first second`, where a shorter context has '' in front. Word '' holds the total.
    """CREATE TABLE grams (second TEXT, first TEXT, word TEXT, count INTEGER NOT NULL,
       PRIMARY KEY (second, first, word)) WITHOUT ROWID""",
    "CREATE INDEX by_count ON grams (second, first, count DESC)",
    "CREATE TABLE forms (word TEXT PRIMARY KEY, form TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE rules (word TEXT PRIMARY KEY, allowed INTEGER NOT NULL) WITHOUT ROWID",
    # Hashes of the documents that have been learned. Before format 4, drafts left theirs here too.
    "CREATE TABLE seen (digest BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    f"PRAGMA application_id = {_APPLICATION}",
    "PRAGMA user_version = 1",
)
_ENTRIES = ("CREATE TABLE entries (text TEXT PRIMARY KEY, shortcut TEXT) WITHOUT ROWID", "PRAGMA user_version = 2")
# A `first` may now be several words (see repeats.py), which an earlier release's `forget` would miss.
_REPEATS = ("PRAGMA user_version = 3",)
_CHANGES_AND_DRAFTS = (  # See changes.py and seen.py.
    "CREATE TABLE changes (word TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX by_revision ON changes (revision)",
    "CREATE TABLE drafts (position INTEGER PRIMARY KEY, draft INTEGER NOT NULL UNIQUE, size INTEGER NOT NULL)",
    "CREATE TABLE drafted (draft INTEGER, digest BLOB, PRIMARY KEY (draft, digest)) WITHOUT ROWID",
    "PRAGMA user_version = 4",
)
# From each format to the next. An empty file has format 0.
_MIGRATIONS = (_SCHEMA, _ENTRIES, _REPEATS, _CHANGES_AND_DRAFTS)


class DamagedProfile(ForetextError):
    """See reset.py for the ways out."""


class Database:
    """Reads have their own connection, so that suggestions never wait for learning."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._write_lock, self._read_lock = threading.Lock(), threading.Lock()
        try:
            os.makedirs(os.path.dirname(os.path.abspath(path)), 0o700, exist_ok=True)
            if not os.path.exists(path):  # closing a descriptor of an open database would drop SQLite's locks on it
                os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
            with ExitStack() as opened:  # Windows cannot remove a damaged file while it is open.
                open_profiles[id(self)] = os.path.realpath(path)
                self._release = opened.callback(weakref.finalize(self, open_profiles.pop, id(self)))
                self._writer, self._reader = self._connect(opened), self._connect(opened)
                self._prepare()
                opened.pop_all()
        except (OSError, sqlite3.Error) as error:
            raise self._failure(error) from error

    def _connect(self, opened: ExitStack) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=_PATIENCE, isolation_level=None, check_same_thread=False)
        opened.enter_context(closing(connection))
        for setting in ("trusted_schema = OFF", "secure_delete = ON", "synchronous = FULL", "temp_store = MEMORY"):
            connection.execute(f"PRAGMA {setting}").fetchall()
        return connection

    def _prepare(self) -> None:
        if self._format() < VERSION:
            os.chmod(self.path, 0o600)
            with self.writing() as connection:
                for migration in _MIGRATIONS[self._format() :]:  # another process may have won the race
                    for statement in migration:
                        connection.execute(statement)
        if os.stat(self.path).st_mode & 0o077:
            os.chmod(self.path, 0o600)
        deadline = time.monotonic() + _PATIENCE
        while True:  # SQLite does not wait for the lock that this change takes
            try:
                self._writer.execute("PRAGMA journal_mode = WAL").fetchall()
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _format(self) -> int:
        application, version, tables = self._writer.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchall()[0]
        if application != _APPLICATION and (application or tables):
            raise ForetextError(f"{self.path} is another program's database. Choose a different path for the profile.")
        if version > VERSION:
            raise ForetextError(f"The profile {self.path} has format {version}, which is newer. Upgrade foretext.")
        return max(int(version), 1) if tables else 0

    def _failure(self, error: Exception) -> ForetextError:
        code = getattr(error, "sqlite_errorcode", None)
        if self._is_corruption(error, code) and is_profile(self.path):
            named = "" if self.path == default_profile() else f" --profile {self.path}"
            return DamagedProfile(
                f"The profile {self.path} is damaged. Set it aside with `foretext profile off{named}`, "
                f"or delete it with `foretext profile erase --yes{named}`."
            )
        if code == sqlite3.SQLITE_ERROR:
            return ForetextError(
                f"SQLite {sqlite3.sqlite_version} cannot use the profile {self.path}: {error}. "
                "Keep the file, and use a Python with SQLite 3.34 or later."
            )
        return ForetextError(
            f"Cannot use the profile {self.path}: {getattr(error, 'strerror', None) or error}. "
            "Check that it is a foretext profile, in a folder of yours with room."
        )

    def _is_corruption(self, error: Exception, code: int | None) -> bool:
        if code is None:  # Undecodable text has no code, nor has a failed check.
            return type(error) in (sqlite3.DatabaseError, sqlite3.OperationalError)
        # SQLite has one code for a missing table and for a statement that is too new for it.
        return code & 0xFF in _CORRUPTION or (code == sqlite3.SQLITE_ERROR and _has_lost_columns(self.path))

    def verify(self) -> None:
        if (verdict := self.read("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise self._failure(sqlite3.DatabaseError(verdict))

    def read(self, sql: str, *values: object) -> list[Any]:
        try:
            with self._read_lock:
                return self._reader.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._failure(error) from error

    @contextmanager
    def writing(self, *, scrub: bool = False, learning: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends. With `scrub`, no trace of deleted rows stays in any file.

        Readers then read the whole profile again, unless the block is `learning` and notes its own changes.
        """
        try:
            with self._write_lock:
                with self._writer:
                    self._writer.execute("BEGIN IMMEDIATE")
                    yield self._writer
                    if not learning:
                        start_generation(self._writer)
                if scrub:
                    self._writer.execute("VACUUM")
                    if self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
                        raise ForetextError("Another program is holding the profile open. Close it, and try again.")
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def close(self) -> None:
        self._reader.close()
        self._writer.close()
        self._release()


def _has_lost_columns(path: str) -> bool:
    """Whether a profile lacks a table or a column that its format has."""
    if not os.path.exists(path):
        return False
    try:
        with closing(sqlite3.connect(path)) as stored, closing(sqlite3.connect(":memory:")) as fresh:
            for migration in _MIGRATIONS[: stored.execute("PRAGMA user_version").fetchone()[0]]:
                fresh.executescript(";".join(migration))
            return not _columns(fresh) <= _columns(stored)
    except sqlite3.Error as error:  # These statements suit any SQLite, so a plain error is the schema's.
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) in (sqlite3.SQLITE_ERROR, *_CORRUPTION)


def _columns(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    return set(connection.execute("SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c"))
