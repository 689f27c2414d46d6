"""Hashes of what documents and drafts have given, so that nothing is counted twice.

A document leaves one hash. A draft leaves one for each use of each gram, so only the latest drafts are remembered.
"""

import sqlite3
from collections import Counter
from hashlib import blake2b

from foretext.profile.lesson import Gram

MOST_HASHES = 200_000  # of drafts, which is some 60,000 words
LEAST_DRAFTS = 10  # so that one long paste does not push out the drafts that are open beside it


def is_new_document(connection: sqlite3.Connection, lines: list[str]) -> bool:
    """Whether a document has not been seen. From now on it has."""
    # Format 1 marked each line of a document, where later ones mark the whole.
    if all(
        connection.execute("SELECT 1 FROM seen WHERE digest = ?", (_digest(line, "0"),)).fetchall() for line in lines
    ):
        return False
    return connection.execute("INSERT OR IGNORE INTO seen VALUES (?)", (_digest("\n".join(lines)),)).rowcount > 0


class Draft:
    """One draft's hashes, within one transaction. Its random name salts them, and is itself never stored."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection, self._name = connection, name
        self._id = int.from_bytes(_digest(name)[:8], signed=True)

    def unseen(self, grams: Counter[Gram]) -> Counter[Gram]:
        """The uses that the draft has not given before. From now on it has."""
        new = self._apply("INSERT OR IGNORE INTO drafted VALUES (?, ?)", self._uses(grams))
        if new:
            self._resize(new.total())
            self._drop_oldest()
        return new

    def unsee(self, grams: Counter[Gram], kept: Counter[Gram]) -> Counter[Gram]:
        """The uses beyond those `kept` that the draft has given. From now on it has not."""
        uses = dict(self._uses(grams).items() - self._uses(kept).items())
        gone = self._apply("DELETE FROM drafted WHERE draft = ? AND digest = ?", uses)
        if gone:
            self._resize(-gone.total())
        return gone

    def _uses(self, grams: Counter[Gram]) -> dict[bytes, Gram]:
        return {_digest(self._name, *gram, str(use)): gram for gram, count in grams.items() for use in range(count)}

    def _apply(self, sql: str, uses: dict[bytes, Gram]) -> Counter[Gram]:
        """The uses for which a statement changes a row."""
        execute = self._connection.execute
        return Counter(gram for digest, gram in uses.items() if execute(sql, (self._id, digest)).rowcount)

    def _resize(self, gain: int) -> None:
        """The row is replaced, which gives it the highest `position`."""
        self._connection.execute(
            """REPLACE INTO drafts (draft, size)
               VALUES (?1, ?2 + coalesce((SELECT size FROM drafts WHERE draft = ?1), 0))""",
            (self._id, gain),
        )

    def _drop_oldest(self) -> None:
        execute = self._connection.execute
        drafts, hashes = execute("SELECT count(*), sum(size) FROM drafts").fetchone()
        while drafts > LEAST_DRAFTS and hashes > MOST_HASHES:
            oldest, size = execute("SELECT draft, size FROM drafts ORDER BY position LIMIT 1").fetchone()
            for table in ("drafts", "drafted"):
                execute(f"DELETE FROM {table} WHERE draft = ?", (oldest,))
            drafts, hashes = drafts - 1, hashes - size


def _digest(*parts: str) -> bytes:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=10).digest()
