"""The passages that a writer repeats, as grams with a longer context.

Only a run of triples that have each been used twice is kept, so nothing that was written once is stored at length.
The `first` of such a gram holds several keys, nearest first, so that contexts which end alike sort together.
"""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from operator import eq

from foretext.profile.database import Database
from foretext.profile.lesson import Gram, Lesson

Repeat = tuple[list[str], str, int]  # a context's keys, nearest first, the next key and its count
SHORTEST, LONGEST = 3, 7  # tokens of context
_MATCHES = """SELECT first, word, count FROM grams WHERE second = ?1 AND first >= ?2 AND first < ?2 || '!'
              AND word != '' ORDER BY +count DESC, first, word LIMIT 400"""


def repeats_in(connection: sqlite3.Connection, lesson: Lesson) -> Counter[Gram]:
    """The lesson's triples must have been counted already."""

    @cache
    def is_repeated(*triple: str) -> bool:
        query = "SELECT 1 FROM grams WHERE first = ? AND second = ? AND word = ? AND count > 1"
        return bool(connection.execute(query, triple).fetchall())

    found = Counter[Gram]()
    for keys in lesson.lines:
        start = 0  # of the run
        for last in range(2, len(keys)):
            if not is_repeated(*keys[last - 2 : last + 1]):
                start = last - 1
            elif last - start >= SHORTEST:
                second, *first = reversed(keys[max(start, last - LONGEST) : last])
                found[" ".join(first), second, keys[last]] += 1
    return found


def ending_with(database: Database, keys: Sequence[str]) -> list[Repeat]:
    """The commonest of the passages whose context ends with SHORTEST keys, which are given nearest first."""
    rows = database.read(_MATCHES, keys[0], " ".join(keys[1:]))
    return [([keys[0], *first.split()], word, count) for first, word, count in rows]


def shared_length(context: Sequence[str], keys: Sequence[str]) -> int:
    """For how many keys two contexts agree, nearest first."""
    return sum(takewhile(bool, map(eq, context, keys)))
