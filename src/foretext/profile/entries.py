"""The writer's own entries: words, names and passages that they asked to be offered."""

from typing import NamedTuple

from foretext.atomic import StrPath
from foretext.corpus.lists import read_rows
from foretext.errors import ForetextError

MOST_ENTRIES, LONGEST_ENTRY, LONGEST_SHORTCUT = 20_000, 5_000, 40
_HEADINGS = ("text", "shortcut")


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
    r"""Each row is a text, or a shortcut and a text, unless a header names the columns. \n is a line break."""
    rows = read_rows(path, _is_header)
    headings = [cell.lower() for cell in rows.pop(0)] if rows and _is_header(rows[0]) else []
    entries = []
    for row in rows:
        filled = list(filter(None, row))
        try:
            if len(filled) > (len(headings) or 2):
                raise ForetextError("The row has too many cells. Put double quotes around its text.")
            cells = dict(zip(headings, row, strict=False) if headings else zip(_HEADINGS, filled[::-1], strict=False))
            entries.append(checked_entry(cells.get("text", "").replace("\\n", "\n"), cells.get("shortcut")))
        except ForetextError as error:
            raise ForetextError(f"Cannot add {' '.join(filled)[:40]!r} from {path}. {error}") from error
    return entries


def _is_header(cells: list[str]) -> bool:
    return {cell.lower() for cell in cells}.issuperset(_HEADINGS)
