"""A lexicon: the words that a model may offer, each with its usual capitals and, if known, its frequency."""

import re
from typing import NamedTuple

from foretext.atomic import StrPath
from foretext.corpus.lists import read_fields
from foretext.errors import ForetextError
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import straighten

_HEADING = re.compile(r"count|fr[eé][qc]|share|prob|anzahl|häufig|n$", re.IGNORECASE)  # of the column of frequencies


class Entry(NamedTuple):
    form: str
    frequency: float  # a count or a share; 0 if none was given


def read_lexicon(path: StrPath, tokenizer: Tokenizer) -> dict[str, Entry]:
    """Entries by key. Each line is a word, perhaps followed by its frequency. "well-known" gives both its words."""
    entries: dict[str, Entry] = {}
    for number, (written, *rest) in enumerate(read_fields(path, verbatim=tokenizer.pretokenized)):
        if number == 0 and len(rest) == 1 and _HEADING.match(rest[0]):
            continue
        frequency = _frequency(rest, " ".join([written, *rest]), path)
        for token in [written] if tokenizer.pretokenized else tokenizer.tokens(straighten(written) + " "):
            key = token if tokenizer.pretokenized else tokenizer.key(token)
            if tokenizer.is_word(key):
                entry = Entry(token if tokenizer.pretokenized else tokenizer.form(token), frequency)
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
