"""What has changed in a profile, so that a reader in any process need not read all of it again.

Learning only raises counts. Each lesson takes the next revision number, and marks its keys with it in `changes`.
Any other write starts a new generation, which empties that table, so it never holds a word that was forgotten.
"""

import sqlite3
from collections.abc import Collection

KEPT_REVISIONS = 100
LATEST_REVISION = "SELECT coalesce(max(revision), 0) FROM changes"


def note_lesson(connection: sqlite3.Connection, keys: Collection[str]) -> None:
    """`keys` are all those in the grams that a lesson has counted, their contexts included."""
    if keys:
        revision = connection.execute(LATEST_REVISION).fetchone()[0] + 1
        connection.executemany("REPLACE INTO changes VALUES (?, ?)", [(key, revision) for key in keys])
        connection.execute("DELETE FROM changes WHERE revision <= ?", (revision - KEPT_REVISIONS,))


def start_generation(connection: sqlite3.Connection) -> None:
    connection.execute("DELETE FROM changes")
    connection.execute(
        "INSERT INTO settings VALUES ('generation', 1) ON CONFLICT (name) DO UPDATE SET value = value + 1"
    )
