"""A lexicon: the words that a model may offer, each with its usual capitals and, if known, its frequency."""

from typing import NamedTuple

from foretext.atomic import StrPath
from foretext.errors import ForetextError
from foretext.text.reading import Reading
from foretext.text.tokens import straighten
from foretext.text.wordlists import read_lines


class Entry(NamedTuple):
    form: str
    frequency: float  # a count or a share; 0 if none was given


def read_lexicon(path: StrPath, reading: Reading) -> dict[str, Entry]:
    """Entries by key. Each line is a word, perhaps followed by its frequency. "well-known" gives both its words."""
    entries: dict[str, Entry] = {}
    for line in read_lines(path):
        written, *rest = line.split()
        frequency = _frequency(rest, line, path)
        for token in [written] if reading.pretokenized else reading.tokens(straighten(written) + " "):
            key = token if reading.pretokenized else reading.key(token)
            if reading.is_word(key):
                entry = Entry(token if reading.pretokenized else reading.form(token), frequency)
                entries[key] = _merged(entries[key], entry, key) if key in entries else entry
    if not entries:
        raise ForetextError(f"The lexicon {path} has no words. Give one word a line.")
    return entries


def _frequency(fields: list[str], line: str, path: StrPath) -> float:
    try:
        [frequency] = map(float, fields or ["0"])
        if 0 <= frequency < 1e18:
            return frequency
    except ValueError:
        pass
    raise ForetextError(
        f"Cannot read {line[:60]!r} in the lexicon {path}. Give one word a line, and after it at most its frequency."
    )


def _merged(first: Entry, second: Entry, key: str) -> Entry:
    """A word that is listed twice, as "Bill" and "bill" are, need not have a capital."""
    return Entry(key if key in (first.form, second.form) else first.form, first.frequency + second.frequency)
