"""What the writer can do with their profile."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b

from foretext.atomic import StrPath
from foretext.cache import clear_caches
from foretext.errors import ForetextError
from foretext.profile.database import Database
from foretext.profile.lesson import TOKENIZER, Gram, Lesson, lesson_of
from foretext.text.blocking import is_blocked, rule_key
from foretext.text.secrets import without_secrets
from foretext.text.tokens import straighten

STATES = ("on", "paused", "off")  # paused: used but not added to; off: only its block list is used


class Profile:
    """Opening a path that does not exist makes a profile there, switched on. Threads and processes may share one."""

    def __init__(self, path: StrPath) -> None:
        self.path = os.fspath(path)
        self.database = Database(self.path)

    @property
    def state(self) -> str:
        return str(dict(self.database.read("SELECT name, value FROM settings")).get("state", "on"))

    def switch(self, state: str) -> None:
        if state not in STATES:
            raise ForetextError(f"A profile is {', '.join(STATES)}, not {state!r}.")
        with self.database.writing() as connection:
            connection.execute("REPLACE INTO settings VALUES ('state', ?)", (state,))

    def learn(self, text: str) -> int:
        """Count a text, every time. Like the two below, it returns the words learned: none unless the state is on."""
        if not isinstance(text, str):
            raise ForetextError(f"The text must be a str, not {type(text).__name__}.")
        if self.state != "on":
            return 0
        lesson = self._lesson(text.splitlines())
        with self.database.writing() as connection:
            return add_lesson(connection, lesson)

    def learn_draft(self, text: str, draft: str) -> int:
        """Count what a draft has gained since it was last given. `draft` is a random name that is never stored.

        What is given while paused is marked as seen, so it is not learned later either.
        """
        if (state := self.state) == "off":
            return 0
        lesson = self._lesson(text.splitlines())
        uses = [(gram, use) for gram, count in lesson.grams.items() for use in range(count)]
        with self.database.writing() as connection:
            new = Counter(gram for gram, use in uses if _is_new(connection, draft, *gram, str(use)))
            return add_lesson(connection, lesson._replace(grams=new)) if state == "on" else 0

    def learn_document(self, lines: Iterable[str]) -> int:
        """Count the lines that no earlier document had."""
        if (state := self.state) != "on":
            raise ForetextError(
                f"The profile is {state}, so it learns nothing. Switch it on first: foretext profile on"
            )
        safe = Counter(" ".join(without_secrets(straighten(line))) for line in lines)  # no secret is even hashed
        with self.database.writing() as connection:
            new = [line for line, count in safe.items() for use in range(count) if _is_new(connection, line, str(use))]
            return add_lesson(connection, self._lesson(new))

    def _lesson(self, lines: Iterable[str]) -> Lesson:
        rules = self.rules()
        return lesson_of(lines, lambda key: is_blocked(key, False, rules))

    def words(self, limit: int = -1, prefix: str = "") -> list[tuple[str, int]]:
        """The learned words and their uses, most used first."""
        return self.database.read(
            """SELECT form, count FROM grams JOIN forms USING (word) WHERE second = '' AND first = ''
               AND substr(word, 1, length(?1)) = ?1 ORDER BY count DESC, word LIMIT ?2""",
            rule_key(prefix).encode(errors="replace").decode(),
            limit,
        )

    def rules(self) -> dict[str, bool]:
        """True for each allowed word, and False for each blocked one."""
        return {word: bool(allowed) for word, allowed in self.database.read("SELECT word, allowed FROM rules")}

    def forget(self, word: str) -> None:
        key = _one_word(word)
        with self.database.writing(scrub=True) as connection:
            forms = (key, f"{key}'s")
            connection.execute(
                """UPDATE grams SET count = grams.count - gone.count
                   FROM (SELECT second, first, sum(count) AS count FROM grams
                         WHERE word IN (?, ?) GROUP BY 1, 2) AS gone
                   WHERE grams.word = '' AND (grams.second, grams.first) = (gone.second, gone.first)""",
                forms,
            )
            connection.execute(
                "DELETE FROM grams WHERE count <= 0 OR word IN (?1, ?2) OR first IN (?1, ?2) OR second IN (?1, ?2)",
                forms,
            )
            connection.execute("DELETE FROM forms WHERE word IN (?, ?)", forms)
            connection.execute("DELETE FROM rules WHERE word = ? AND allowed", (key,))
        clear_caches()

    def block(self, word: str) -> None:
        self._rule(word, False)

    def allow(self, word: str) -> None:
        self._rule(word, True)

    def _rule(self, word: str, allowed: bool) -> None:
        with self.database.writing() as connection:
            connection.execute("REPLACE INTO rules VALUES (?, ?)", (_one_word(word), allowed))

    def erase(self) -> None:
        """Remove everything learned, blocked and allowed."""
        with self.database.writing(scrub=True) as connection:
            for table in ("grams", "forms", "rules", "seen"):
                connection.execute(f"DELETE FROM {table}")
        clear_caches()

    def close(self) -> None:
        self.database.close()


def add_lesson(connection: sqlite3.Connection, lesson: Lesson) -> int:
    """Returns the number of words in it."""
    counts: dict[Gram, int] = dict(lesson.grams)
    for (first, second, _), count in lesson.grams.items():
        counts[first, second, ""] = counts.get((first, second, ""), 0) + count
    connection.executemany(
        "INSERT INTO grams VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count",
        sorted((second, first, word, count) for (first, second, word), count in counts.items()),
    )
    for verb, forms in (("INSERT OR IGNORE", lesson.opening_forms), ("REPLACE", lesson.forms)):
        connection.executemany(
            f"{verb} INTO forms VALUES (?, ?)", (each for each in forms.items() if ("", "", each[0]) in counts)
        )
    return sum(count for (_, second, word), count in lesson.grams.items() if not second and TOKENIZER.is_word(word))


def _is_new(connection: sqlite3.Connection, *parts: str) -> bool:
    digest = blake2b("\0".join(parts).encode(errors="replace"), digest_size=10).digest()
    return connection.execute("INSERT OR IGNORE INTO seen VALUES (?)", (digest,)).rowcount > 0


def _one_word(word: str) -> str:
    keys = [key for chunk in str(word).split() for key in TOKENIZER.keys(chunk) if TOKENIZER.is_word(key)]
    if len(keys) != 1:
        raise ForetextError(f"{word!r:.60} is not one word. Give one word at a time; a hyphen separates words.")
    return keys[0]
