"""What the writer can do with their profile."""

import os
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, islice
from threading import Lock
from typing import NamedTuple

from foretext.atomic import StrPath
from foretext.cache import clear_caches
from foretext.errors import ForetextError
from foretext.model.secrets import without_secrets
from foretext.profile.changes import KEPT_REVISIONS, LATEST_REVISION, note_lesson, start_generation
from foretext.profile.database import Database
from foretext.profile.entries import MOST_ENTRIES, Entry, checked_entry
from foretext.profile.lesson import GAP, LINE_START, TOKENIZER, Gram, Lesson, keys_of, lesson_of
from foretext.profile.removal import KNOWN_WORDS, Removed, is_form_of, subtract, take_word
from foretext.profile.repeats import repeats_in
from foretext.profile.seen import Draft, is_new_document
from foretext.text.blocking import rule_key, ruling
from foretext.text.clues import looks_secret
from foretext.text.secrets import HIDDEN
from foretext.text.tokens import straighten

STATES = ("on", "paused", "off")  # paused: used but not added to; off: only its block list is used
_MOST_FOLLOWERS = 20
_MOST_CHANGES = 2000  # keys; for more, a reader might as well start afresh
_FORM = "SELECT form FROM forms WHERE word = ?"
# The pairs and triples that start with a label. A line's first word has the last word above as its `first`.
_GRAMS_AFTER = f"""
    WITH labels(label) AS (VALUES {{labels}}), contexts(first, second) AS (
        SELECT '', label FROM labels UNION SELECT label, '{LINE_START}' FROM labels UNION
        SELECT label, word FROM labels CROSS JOIN grams WHERE second = label AND first = '' AND {{among}}
    ) SELECT first, second, word, count FROM contexts CROSS JOIN grams USING (first, second) WHERE {{among}}"""

Unigram = tuple[str, int, str]  # a token's key, its uses and its written form. Marks and line ends are tokens too.


class Choices(NamedTuple):
    """What the writer has set, which learning leaves alone."""

    generation: str
    state: str
    rules: dict[str, bool]
    entries: list[Entry]


class Profile:
    """Opening a path that does not exist makes a profile there, switched on. Threads and processes may share one."""

    def __init__(self, path: StrPath) -> None:
        self.path = os.fspath(path)
        self.database = Database(self.path)
        self._choices: Choices | None = None
        self._choices_lock = Lock()

    @property
    def state(self) -> str:
        return str(dict(self.database.read("SELECT name, value FROM settings")).get("state", "on"))

    @property
    def version(self) -> int:
        """Changes whenever any thread or process changes the profile."""
        return int(self.database.read("PRAGMA data_version")[0][0])

    @property
    def revision(self) -> int:
        """The number of lessons in this generation."""
        return int(self.database.read(LATEST_REVISION)[0][0])

    def choices(self) -> Choices:
        """The same object for as long as the profile only learns."""
        with self._choices_lock:
            generation = dict(self.database.read("SELECT name, value FROM settings")).get("generation", "")
            if not self._choices or self._choices.generation != generation:
                self._choices = Choices(generation, self.state, self.rules(), self.entries())
            return self._choices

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
        lesson = self._lesson(_safe_lines(text))
        with self.database.writing(learning=True) as connection:
            return _add_with_repeats(connection, lesson)

    def learn_draft(self, parts: Iterable[tuple[str, str, str]], draft: str) -> int:
        """Count what a draft has gained since it was last given. `draft` is a random name that is never stored.

        Each part is a passage between the texts before and after it, which are read only for labels. If a label has
        since been written near a passage, what the draft taught of it is taken back. What is given while paused is
        marked as seen, so it is not learned later either.
        """
        if (state := self.state) == "off":
            return 0
        safe, written = list[list[str]](), list[list[str]]()
        for before, passage, after in parts:
            lines = [chunks for line in passage.splitlines() if (chunks := line.split())]
            whole = chain.from_iterable(without_secrets(f"{before} {passage} {after}").lines)
            kept = islice(whole, len(before.split()), None)
            safe += [*([next(kept) for _ in line] for line in lines), [HIDDEN]]
            written += [*([HIDDEN if looks_secret(each) else each for each in line] for line in lines), [HIDDEN]]
        lesson = self._lesson(safe[:-1])
        with self.database.writing(learning=True) as connection:
            seen, words = Draft(connection, draft), 0
            taken_back = safe != written and _take_back(connection, self._lesson(written[:-1]), lesson, seen)
            new = seen.unseen(lesson.grams)
            if state == "on":
                words = add_lesson(connection, lesson._replace(grams=new))
            repeats = seen.unseen(repeats_in(connection, lesson))
            if state == "on":
                add_lesson(connection, Lesson(repeats, {}, {}))
                note_lesson(connection, {key for gram in chain(new, repeats) for key in keys_of(gram)})
        if taken_back:
            with self.database.writing(scrub=True):
                clear_caches()
        return words

    def learn_document(self, lines: Iterable[str]) -> int:
        """Count a document, unless it has been learned before."""
        if (state := self.state) != "on":
            raise ForetextError(
                f"The profile is {state}, so it learns nothing. Switch it on first: foretext profile on"
            )
        safe = _safe_lines(straighten("\n".join(lines)))  # no secret is even hashed
        texts, lesson = list(map(" ".join, safe)), self._lesson(safe)
        with self.database.writing(learning=True) as connection:
            return _add_with_repeats(connection, lesson) if is_new_document(connection, texts) else 0

    def _lesson(self, lines: list[list[str]]) -> Lesson:
        rules = self.rules()
        return lesson_of(lines, lambda key: ruling(key, rules) is False)

    def add(self, entries: Iterable[Entry]) -> None:
        """Keep entries exactly as they are written, secrets too. One added again with no shortcut keeps its own."""
        checked = [checked_entry(*each) for each in entries]
        with self.database.writing() as connection:
            add_entries(connection, checked, replace=True)

    def entries(self) -> list[Entry]:
        return [Entry(*row) for row in self.database.read("SELECT text, shortcut FROM entries ORDER BY text")]

    def remove(self, name: str) -> str:
        """Remove the entry with this text, or else those with this shortcut. Returns a sentence that says so."""
        if not (texts := self._entries_named(name)):
            raise ForetextError(f"There is no entry with the text or shortcut {name!r:.60}. Give either one exactly.")
        self.remove_entries(texts)
        return f"Removed the {'entry' if len(texts) == 1 else 'entries'} {', '.join(f'{t!r:.60}' for t in texts)}."

    def _entries_named(self, name: str) -> list[str]:
        name, entries = "\n".join(str(name).strip().splitlines()), self.entries()
        return [text for text, _ in entries if text == name] or [text for text, key in entries if key == name]

    def remove_entries(self, texts: Collection[str]) -> Removed:
        """From the disk too."""
        gone = [each for each in self.entries() if each.text in texts]
        with self.database.writing(scrub=True) as connection:
            connection.executemany("DELETE FROM entries WHERE text = ?", [(each.text,) for each in gone])
        clear_caches()
        return Removed(Lesson(Counter(), {}, {}), [], gone)

    def words(self, limit: int = -1, prefix: str = "") -> list[tuple[str, int]]:
        """The learned words and their uses, most used first."""
        return self.database.read(
            """SELECT form, count FROM grams JOIN forms USING (word) WHERE second = '' AND first = ''
               AND substr(replace(word, 'ı', 'i'), 1, length(?1)) = ?1 ORDER BY count DESC, word LIMIT ?2""",
            rule_key(prefix).encode(errors="replace").decode(),
            limit,
        )

    def unigrams(self) -> list[Unigram]:
        return self.database.read(
            """SELECT word, count, coalesce(form, word) FROM grams LEFT JOIN forms USING (word)
               WHERE second = '' AND first = '' AND word != ''"""
        )

    def learned_since(self, revision: int) -> tuple[int, list[Unigram]] | None:
        """The latest revision, and the keys of the lessons since another in this generation. None if they are many."""
        rows = self.database.read(
            """SELECT revision, changes.word, coalesce(count, 0), coalesce(form, changes.word) FROM changes
               LEFT JOIN grams ON second = '' AND first = '' AND grams.word = changes.word
               LEFT JOIN forms ON forms.word = changes.word WHERE revision > ? ORDER BY revision LIMIT ?""",
            revision,
            _MOST_CHANGES,
        )
        latest = rows[-1][0] if rows else revision
        if len(rows) == _MOST_CHANGES or latest - revision > KEPT_REVISIONS:
            return None
        return latest, [row[1:] for row in rows]

    def followers(self, first: str, second: str, limit: int) -> tuple[int, list[tuple[str, int]]]:
        """How often two keys were followed by anything, and by which keys most. For one key, `first` is empty."""
        rows = self.database.read(
            "SELECT word, count FROM grams WHERE second = ? AND first = ? ORDER BY count DESC, word LIMIT ?",
            second,
            first,
            limit + 1,  # The empty word holds the total, so it comes first.
        )
        return (rows[0][1], rows[1:]) if rows else (0, [])

    def grams_after(self, labels: Collection[str], since: int | None = None) -> list[tuple[str, str, str, int]]:
        """The pairs and triples that start with one of some keys, or just those that may be new `since` a revision."""
        among = "word != ''" if since is None else f"word IN (SELECT word FROM changes WHERE revision > {since:d})"
        query = _GRAMS_AFTER.format(labels=", ".join(["(?)"] * len(labels)), among=among)
        return self.database.read(query, *labels) if labels else []

    def uses_before(self, word: str, keys: Collection[str]) -> int:
        """How often a word came first or second before one of some keys."""
        followers = self.followers("", word, _MOST_FOLLOWERS)[1]
        further = [each for key, _ in followers for each in self.followers(word, key, _MOST_FOLLOWERS)[1]]
        return sum(count for key, count in followers + further if key in keys)

    def rules(self) -> dict[str, bool]:
        """True for each allowed word, and False for each blocked one."""
        rows = self.database.read("SELECT word, allowed FROM rules")
        return {rule_key(word): bool(allowed) for word, allowed in rows}

    def forget(self, name: str) -> str:
        """Forget a word, or remove an entry if the name is no learned word. Returns a sentence that says which."""
        has_entry, key = self._entries_named(name), rule_key(str(name))
        if has_entry and not any(is_form_of(word, key) for (word,) in self.database.read(KNOWN_WORDS)):
            return self.remove(name)
        removed = self.forget_word(name)
        if not (removed.lesson.forms or removed.allowed):
            return f"The profile has not learned {name!r}."
        return f"Forgot the word {name!r}." + " The entry of that name is kept: `remove` deletes it." * bool(has_entry)

    def forget_word(self, word: str) -> Removed:
        """Remove a word, its forms and every phrase that holds one, from the disk too."""
        key = _one_word(word)
        with self.database.writing(scrub=True) as connection:
            removed = take_word(connection, key)
        clear_caches()
        return removed

    def restore(self, removed: Removed) -> None:
        """Undo a removal, except for phrases that hold a word which has been forgotten since."""
        with self.database.writing() as connection:
            known = {word for (word,) in connection.execute("SELECT word FROM forms")} | removed.lesson.forms.keys()
            grams = Counter(
                {
                    gram: count
                    for gram, count in removed.lesson.grams.items()
                    if all(key in known for key in keys_of(gram) if TOKENIZER.is_word(key))
                }
            )
            add_lesson(connection, removed.lesson._replace(grams=grams))
            connection.executemany("INSERT OR IGNORE INTO rules VALUES (?, 1)", [(word,) for word in removed.allowed])
            add_entries(connection, removed.entries, replace=False)

    def block(self, word: str) -> None:
        self._rule(word, False)

    def allow(self, word: str) -> None:
        self._rule(word, True)

    def keep(self, word: str) -> None:
        """The writer means this spelling. It is allowed, and is learned as it is written, whatever the state."""
        key = _one_word(word)
        forms = lesson_of([str(word).split()], lambda _: False).opening_forms
        with self.database.writing() as connection:
            _set_rule(connection, key, True)
            new = [each for each in forms if not connection.execute(_FORM, (each,)).fetchone()]
            add_lesson(connection, Lesson(Counter(("", "", each) for each in new), {}, forms))

    def unrule(self, word: str) -> None:
        """Neither block a word nor allow it."""
        self._rule(word, None)

    def _rule(self, word: str, allowed: bool | None) -> None:
        key = _one_word(word)
        with self.database.writing() as connection:
            _set_rule(connection, key, allowed)

    def erase(self) -> None:
        """Remove everything learned, added, blocked and allowed."""
        with self.database.writing(scrub=True) as connection:
            for table in ("grams", "forms", "rules", "seen", "drafts", "drafted", "entries"):
                connection.execute(f"DELETE FROM {table}")
        clear_caches()

    def verify(self) -> None:
        """Read the whole file, and raise DamagedProfile if any part of it is unsound."""
        self.database.verify()

    def close(self) -> None:
        self.database.close()


def _set_rule(connection: sqlite3.Connection, key: str, allowed: bool | None) -> None:
    connection.execute("DELETE FROM rules WHERE replace(word, 'ı', 'i') = ?", (key,))
    if allowed is not None:
        connection.execute("INSERT INTO rules VALUES (?, ?)", (key, allowed))


def _safe_lines(text: str) -> list[list[str]]:
    return list(filter(None, without_secrets(text).lines))


def _take_back(connection: sqlite3.Connection, written: Lesson, safe: Lesson, draft: Draft) -> bool:
    """Subtract what a draft has taught of the text as `written` that is no longer `safe`. True if there was any."""
    taught = draft.unsee(*(each.grams + repeats_in(connection, each) for each in (written, safe)))
    if taught:
        subtract(connection, taught)
        start_generation(connection)
    return bool(taught)


def _add_with_repeats(connection: sqlite3.Connection, lesson: Lesson) -> int:
    words = add_lesson(connection, lesson)
    add_lesson(connection, Lesson(repeats_in(connection, lesson), {}, {}))
    note_lesson(connection, set(chain.from_iterable(lesson.lines)) - {GAP})
    return words


def add_lesson(connection: sqlite3.Connection, lesson: Lesson) -> int:
    """Returns the number of words in it."""
    counts: dict[Gram, int] = dict(lesson.grams)
    for (first, second, _), count in lesson.grams.items():
        counts[first, second, ""] = counts.get((first, second, ""), 0) + count
    connection.executemany(
        # Before 3.35, SQLite needs the columns of the conflict.
        """INSERT INTO grams VALUES (?, ?, ?, ?)
           ON CONFLICT (second, first, word) DO UPDATE SET count = count + excluded.count""",
        sorted((second, first, word, count) for (first, second, word), count in counts.items()),
    )
    for verb, forms in (("INSERT OR IGNORE", lesson.opening_forms), ("REPLACE", lesson.forms)):
        connection.executemany(
            f"{verb} INTO forms VALUES (?, ?)", (each for each in forms.items() if ("", "", each[0]) in counts)
        )
    return sum(count for (_, second, word), count in lesson.grams.items() if not second and TOKENIZER.is_word(word))


def add_entries(connection: sqlite3.Connection, entries: Iterable[Entry], *, replace: bool) -> None:
    """An entry that is there already never loses its shortcut, but with `replace` it takes a new one."""
    choice = "excluded.shortcut, shortcut" if replace else "shortcut, excluded.shortcut"
    connection.executemany(
        f"INSERT INTO entries VALUES (?, ?) ON CONFLICT (text) DO UPDATE SET shortcut = coalesce({choice})", entries
    )
    if connection.execute("SELECT count(*) FROM entries").fetchone()[0] > MOST_ENTRIES:
        raise ForetextError(f"A profile holds at most {MOST_ENTRIES:,} entries. Add fewer, or remove some.")


def _words_of(text: str) -> list[str]:
    return [key for chunk in str(text).split() for key in TOKENIZER.keys(chunk) if TOKENIZER.is_word(key)]


def _one_word(word: str) -> str:
    keys = _words_of(word)
    if len(keys) != 1:
        raise ForetextError(f"{word!r:.60} is not one word. Give one word at a time; a hyphen separates words.")
    return rule_key(keys[0])
