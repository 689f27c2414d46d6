"""Users' lists: dictionaries, lexicons, stop words and entries."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from foretext.atomic import StrPath
from foretext.corpus.corpus import Corpus, InputOptions
from foretext.corpus.sources import Source
from foretext.corpus.tables import SEP_LINE
from foretext.corpus.tsv import TsvRows
from foretext.errors import ForetextError
from foretext.text.language import language
from foretext.text.tokens import straighten

STOP_LISTS = {"english": "en", "french": "fr", "german": "de", "spanish": "es"}
_TITLE_LINES = 5  # the most that may stand above a header
_FIELD = re.compile(r'"((?:[^"]|"")+)"|([^\s,;|"]+)')
_FLAGGED = re.compile(r"[^\s/]+[^\W\dA-Z]/[A-Z]+")  # as in "hello/MS", but not "and/or" or "TCP/IP"
_TYPED_QUOTES = re.compile(r'^([^"\t\n]*\t)?"([^"\t\n,;]+)"$', re.MULTILINE)


def read_lines(path: StrPath) -> Iterator[str]:
    """The lines of a file that are not blank."""
    for passage in Corpus(path, InputOptions(format="text")).all_passages():
        yield from filter(None, map(str.strip, passage.split("\n")))


def read_words(path: StrPath) -> list[str]:
    """The words of a file, which white space separates."""
    return [straighten(word) for fields in read_fields(path, verbatim=True) for word in fields]


def read_fields(path: StrPath, *, verbatim: bool) -> Iterator[list[str]]:
    """The fields of each line of a word list, a table of words or a Hunspell dictionary.

    If words are `verbatim`, commas and quotes are part of them, except in a .csv file.
    """
    suffix = Source(os.fspath(path)).suffix
    if suffix == ".dic":
        yield from ([stem] for stem in _hunspell_stems(Path(path)))
        return
    counted = False  # A Hunspell dictionary starts with the number of its words.
    for number, line in enumerate(read_lines(path)):
        counted = counted or (number == 0 and line.isdigit())
        if SEP_LINE.match(line + "\n"):
            continue
        if _FLAGGED.fullmatch(line) or (counted and re.fullmatch(r"[^\s/]+/\S+", line)):
            yield [line.partition("/")[0]]
        elif verbatim and suffix != ".csv":
            yield line.split()
        elif fields := [quoted.replace('""', '"') or bare for quoted, bare in _FIELD.findall(line)]:
            yield fields


def _hunspell_stems(path: Path) -> Iterator[str]:
    """After the number of words, each line is a stem, perhaps with "/FLAGS" that name its affixes, and notes."""
    has_affixes = path.with_suffix(".aff").exists()
    for line in read_lines(path):
        stem, _, flags = line.split()[0].partition("/")
        if flags and has_affixes:
            raise ForetextError(
                f"{path} is a Hunspell dictionary, which lists stems and not their forms. "
                f"List the forms first: unmunch {path} {path.with_suffix('.aff')} > words.txt"
            )
        if stem and not stem.isdigit() and not stem.startswith("#"):
            yield stem


def read_rows(path: StrPath, is_header: Callable[[list[str]], bool]) -> list[list[str]]:
    """The rows of a list of two columns, typed with tabs or saved by a spreadsheet. Blank rows are left out.

    If one of the first lines is a header, it gives the delimiter, and the rows start with it.
    """
    text = "".join(Corpus(path, InputOptions(format="text")).all_passages()).lstrip("\n")
    delimiter = "\t"
    if header := _find_header(text, is_header):
        delimiter, text = header[0], text[header[1] :]
    elif declared := SEP_LINE.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    elif Source(os.fspath(path)).suffix == ".csv":
        unquoted = re.sub(r'"[^"]*"', "", text).partition("\n")[0]
        # A program puts no space after its commas, so in a list of one column "Yours, Ann" is one cell.
        delimiter = next((each for each in "\t;," if each in unquoted.replace(", ", "")), ";")
    if delimiter == "\t":
        # A spreadsheet quotes every cell, or only those that need it. Other quotes are the writer's own.
        lines = TsvRows(io.StringIO(_TYPED_QUOTES.sub(r'\1"""\2"""', text)))
        lines.width = 2
        rows = list(lines)
    else:
        try:
            rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True))
        except csv.Error as error:
            raise ForetextError(f"Cannot read {path}: {error}. Close each quote, and double any inside it.") from error
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]


def _find_header(text: str, is_header: Callable[[list[str]], bool]) -> tuple[str, int] | None:
    """Its delimiter, and where it starts."""
    for line in islice(re.finditer(r".+", text), _TITLE_LINES + 1):
        for delimiter in "\t;,":
            if is_header([cell.strip('" ') for cell in line[0].split(delimiter)]):
                return delimiter, line.start()
    return None


def stop_words(choice: StrPath) -> list[str]:
    """One of STOP_LISTS, or the path of a list."""
    name = os.fspath(choice)
    return language(STOP_LISTS[name]).words("stop-words") if choice in STOP_LISTS else read_words(choice)
