"""Users' lists: dictionaries, lexicons, stop words."""

import os
from collections.abc import Iterator

from foretext.atomic import StrPath
from foretext.corpus.corpus import Corpus, InputOptions
from foretext.text.language import language
from foretext.text.tokens import straighten

STOP_LISTS = {"english": "en", "french": "fr", "german": "de", "spanish": "es"}


def read_lines(path: StrPath) -> Iterator[str]:
    """The lines of a file that are not blank."""
    for passage in Corpus(path, InputOptions(format="text")).all_passages():
        yield from filter(None, map(str.strip, passage.split("\n")))


def read_words(path: StrPath) -> list[str]:
    """The words of a file, which white space separates."""
    return [word for line in read_lines(path) for word in straighten(line).split()]


def stop_words(choice: StrPath) -> list[str]:
    """One of STOP_LISTS, or the path of a list."""
    name = os.fspath(choice)
    return language(STOP_LISTS[name]).words("stop-words") if choice in STOP_LISTS else read_words(choice)
