"""The writer's own entries: words, names and passages that they asked to be offered."""

from typing import NamedTuple

from foretext.atomic import StrPath
from foretext.corpus.lists import read_rows
from foretext.errors import ForetextError

MOST_ENTRIES, LONGEST_ENTRY, LONGEST_SHORTCUT = 20_000, 5_000, 40


class Entry(NamedTuple):
    text: str
    shortcut: str | None = None


def checked_entry(text: object, shortcut: object = None) -> Entry:
    """With LF for each line end, and no white space around it."""
    if not isinstance(text, str) or not isinstance(shortcut, str | None):
        raise ForetextError("An entry's text and its shortcut must be str.")
    text = "\n".join(text.strip().splitlines())
    if not 0 < len(text) <= LONGEST_ENTRY:
        raise ForetextError(f"An entry has from 1 to {LONGEST_ENTRY:,} characters, not {len(text):,}.")
    if shortcut and (len(shortcut) > LONGEST_SHORTCUT or len(shortcut.split()) != 1):
        raise ForetextError(f"A shortcut has no spaces and at most {LONGEST_SHORTCUT} characters, as in: home")
    if any(0xD800 <= ord(each) < 0xE000 for each in text + (shortcut or "")):
        raise ForetextError("The entry has a broken character. Type it again, or save its file as UTF-8.")
    return Entry(text, shortcut.strip() if shortcut else None)


def read_entries(path: StrPath) -> list[Entry]:
    r"""Each row is a text, or a shortcut and a text, in which \n is a line break. A header may swap the columns."""
    rows = read_rows(path)
    header = [cell.lower() for cell in rows[0] if cell] if rows else []
    if len(header) == 2 and "shortcut" in header and {"text", "entry"} & set(header):
        rows = [row if header[0] == "shortcut" else [*row[1:], row[0]] for row in rows[1:]]
    entries = []
    for row in rows:
        *shortcut, text = filter(None, row)
        try:
            if len(shortcut) > 1:
                raise ForetextError("A row has at most a shortcut and a text. Put double quotes around the text.")
            entries.append(checked_entry(text.replace("\\n", "\n"), *shortcut))
        except ForetextError as error:
            raise ForetextError(f"Cannot add {' '.join(row)[:40]!r} from {path}. {error}") from error
    return entries
