"""One text column of a CSV, TSV or JSON Lines file."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import median_high

from foretext.corpus.tsv import TsvRows
from foretext.errors import ChoiceNeeded, ForetextError

_DELIMITERS = ",;\t|"
SEP_LINE = re.compile(r'"?sep=([,;\t|])"?[,;\t|]*\n', re.IGNORECASE)  # how a file tells Excel its delimiter
_HEADING = re.compile(r"[^\W\d][\w./-]*(?: \w+){0,2}")


def hidden_table(head: str, column: str | None, suffix: str) -> str | None:
    """'csv' or 'jsonl', if the first lines of a file show it to be a table."""
    if re.match(r'\{\s*"[^"\n]*"\s*:', head):
        return "jsonl"
    if SEP_LINE.match(head):
        return "csv"
    for delimiter in _DELIMITERS:
        rows = [row for row in _first_rows(head, delimiter) if row]
        if column and any(len(row) > 1 and _places(row, column) for row in rows):
            return "csv"
        # Short lines of prose often have one comma each. A program puts no space after its commas.
        if delimiter in ",;" and (suffix == ".txt" or f"{delimiter} " in head.partition("\n")[0]):
            continue
        regular = len(rows) > 1 and len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows)
        if regular and all(map(_HEADING.fullmatch, rows[0])):
            return "csv"
    return None


def column_of(passages: Iterator[str], kind: str, column: str | None, name: str) -> Iterator[str]:
    """Each row's text, ending in a newline."""
    head = next(passages, "")
    lines = chain.from_iterable(map(io.StringIO, chain([head], passages)))
    cells = _json_cells(lines, column, name) if kind == "jsonl" else _csv_cells(lines, head, kind, column, name)
    for cell in cells:
        yield cell.replace("\r\n", "\n").replace("\r", "\n") + "\n"


def _no_column(name: str, column: str | None, names: Iterable[str]) -> ForetextError:
    if column:
        return ChoiceNeeded(f"{name} has no column {column!r}.", "column", list(names))
    fix = "Choose with --column from: {choices}. Or add --format text to read it whole."
    return ChoiceNeeded(f"{name} is a table, and its text column is not named.", "column", list(names), fix)


def _places(names: list[str], column: str) -> list[int]:
    exact = [place for place, each in enumerate(names) if each == column]
    return exact or [place for place, each in enumerate(names) if each.strip().lower() == column.strip().lower()]


def _first_rows(head: str, delimiter: str) -> list[list[str]]:
    try:
        return list(islice(csv.reader(io.StringIO(head[:65536]), delimiter=delimiter, skipinitialspace=True), 20))
    except csv.Error:
        return []


def _header(head: str, kind: str, column: str | None, name: str) -> tuple[str, int]:
    """The delimiter, and the number of the header row: a title or a `sep=` line may stand above it."""
    declared = SEP_LINE.match(head)
    delimiters = [declared[1]] if declared else sorted(_DELIMITERS, key=lambda d: (d == "\t") != (kind == "tsv"))
    tables = {each: _first_rows(head, each) for each in delimiters}
    found = [
        (delimiter, number)
        for delimiter, rows in tables.items()
        for number, row in enumerate(rows)
        if column and _places(row, column)
    ]
    if not found:
        raise _no_column(name, column, _headings([rows[bool(declared) :] for rows in tables.values()]))
    return min(found, key=lambda each: (len(tables[each[0]][each[1]]) == 1, each[1]))


def _headings(tables: list[list[list[str]]]) -> list[str]:
    """The names to choose from, given the first rows as each delimiter splits them. A title fills fewer cells."""
    rows = max(tables, key=lambda rows: (sum(len(row) > 1 for row in rows), max(map(len, rows), default=0)))
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    usual = median_high([len(cells) for cells in filled if cells] or [0])
    width = median_high([len(row) for row in rows if row] or [0])
    for row, cells in zip(rows, filled, strict=True):
        if len(row) >= width > 1 and any(row[1:]) and len(cells) >= usual - 1:
            return cells
    # Over one column, only a blank row sets a title apart, so either may be the header.
    starts = [cells for before, cells in pairwise([[], *filled]) if cells and not before]
    return list(chain.from_iterable(starts[:2]))


def _csv_cells(lines: Iterator[str], head: str, kind: str, column: str | None, name: str) -> Iterator[str]:
    delimiter, number = _header(head, kind, column, name)
    csv.field_size_limit(2**31 - 1)
    unpadded = (re.sub(r'" +$', '"', line) if line.endswith(" \n") else line for line in lines)
    rows = (
        TsvRows(unpadded)
        if delimiter == "\t"
        else csv.reader(unpadded, delimiter=delimiter, strict=True, skipinitialspace=True)
    )
    line = 1
    try:
        header = next(islice(rows, number, None), [])
        places = _places(header, column or "")
        if len(places) != 1:
            raise ForetextError(f"{name} has {len(places)} columns named {column!r}. Give each its own name.")
        if isinstance(rows, TsvRows):
            rows.width = len(header)
        for row in rows:
            if any(cell.strip() for cell in row[len(header) :]):
                raise ForetextError(
                    f"{name}, line {rows.line_num}: {len(row)} cells under {len(header)} headings. "
                    f"Put double quotes around text that holds {delimiter!r}."
                )
            if len(row) > places[0] and row != header:
                yield row[places[0]]
            line = rows.line_num
    except csv.Error as error:
        raise ForetextError(f"{name}, line {line + 1}: {error}. Close the quote, and double any inside it.") from error


def _json_cells(lines: Iterator[str], column: str | None, name: str) -> Iterator[str]:
    names: dict[str, None] = {}
    found = False
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t\n\x1a\ufeff"):
            continue
        try:
            record = json.loads(line.lstrip("\ufeff"), strict=False, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise ForetextError(f"{name}, line {number}: not a JSON object. JSON Lines has one whole object a line.")
        if not column:
            raise _no_column(name, column, record)
        if len(names) < 100:
            names |= dict.fromkeys(record)
        places = _places(list(record), column)
        found |= bool(places)
        cell = list(record.values())[places[0]] if places else None
        if isinstance(cell, str):
            yield cell.encode(errors="replace").decode()  # JSON can spell half a surrogate pair
        elif cell is not None:
            others = [key for key, value in record.items() if isinstance(value, str)]
            problem = f"{name}, line {number}: {column!r} is not text."
            raise ChoiceNeeded(problem, "column", others) if others else ForetextError(f"{problem} No column is.")
    if names and not found:
        raise _no_column(name, column, names)
