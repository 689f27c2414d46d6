"""Take a word out of a profile's tables, and keep in memory what it takes to put it back."""

import sqlite3
from collections import Counter
from typing import NamedTuple

from foretext.profile.entries import Entry
from foretext.profile.lesson import Gram, Lesson
from foretext.text.blocking import rule_key

KNOWN_WORDS = "SELECT word FROM forms UNION SELECT word FROM rules WHERE allowed"
_LONGEST_CLITIC = 2  # letters, as in 's, 'll and d'


class Removed(NamedTuple):
    lesson: Lesson
    allowed: list[str]
    entries: list[Entry]


def is_form_of(spelling: str, key: str) -> bool:
    """A word's forms are itself with whatever apostrophes join to it, as in "Anna'll" and "d'Anna"."""
    before, found, after = f"'{rule_key(spelling)}'".partition(f"'{key}'")
    if not found or after == "t'":  # The clitic of "don't" is "n't", so it is no form of "Don".
        return False
    # A word as short as a clitic may be one: "it's" is no form of "s", nor "O'Brien" of "o".
    return len(key) > _LONGEST_CLITIC or (not before and max(map(len, after.split("'"))) <= _LONGEST_CLITIC)


def take_word(connection: sqlite3.Connection, key: str) -> Removed:
    """Delete a word's forms, each gram that holds one, and any rule that allows one."""
    removed = Removed(Lesson(Counter(), {}, {}), [], [])
    for spelling in [word for (word,) in connection.execute(KNOWN_WORDS) if is_form_of(word, key)]:
        query = """SELECT first, second, word, count FROM grams
                   WHERE word != '' AND (?1 IN (word, second) OR instr(' ' || first || ' ', ' ' || ?1 || ' '))"""
        grams = Counter({(first, second, word): n for first, second, word, n in connection.execute(query, (spelling,))})
        removed.lesson.grams.update(grams)
        removed.lesson.forms.update(connection.execute("SELECT word, form FROM forms WHERE word = ?", (spelling,)))
        subtract(connection, grams)
        connection.execute("DELETE FROM forms WHERE word = ?", (spelling,))
        if connection.execute("DELETE FROM rules WHERE word = ? AND allowed", (spelling,)).rowcount:
            removed.allowed.append(spelling)
    return removed


def subtract(connection: sqlite3.Connection, grams: Counter[Gram]) -> None:
    """From each gram's count, and from its context's total."""
    for (first, second, word), count in grams.items():
        where = "second = ? AND first = ? AND word IN (?, '')"
        connection.execute(f"UPDATE grams SET count = count - ? WHERE {where}", (count, second, first, word))
        connection.execute(f"DELETE FROM grams WHERE count <= 0 AND {where}", (second, first, word))
    if grams:
        connection.execute("DELETE FROM forms WHERE word NOT IN (SELECT word FROM grams WHERE second = '')")
