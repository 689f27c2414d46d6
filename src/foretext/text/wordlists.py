"""Lists of words: the packaged ones, and users' dictionaries and stop lists."""

import os
from collections.abc import Iterator

from foretext.atomic import StrPath
from foretext.text.tokens import straighten

DATA = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data")


def packaged(name: str) -> list[str]:
    """The words of data/NAME.txt, less its comments."""
    with open(os.path.join(DATA, f"{name}.txt"), encoding="utf-8") as file:
        return [word for line in file if not line.startswith("#") for word in line.split()]


def read_lines(path: StrPath) -> Iterator[str]:
    """The lines of a user's file that are not blank."""
    from foretext.text.corpus import Corpus, InputOptions

    for passage in Corpus(path, InputOptions(format="text")).all_passages():
        yield from filter(None, map(str.strip, passage.split("\n")))


def read_words(path: StrPath) -> list[str]:
    """The words of a user's file, which white space separates."""
    return [word for line in read_lines(path) for word in straighten(line).split()]


def stop_words(choice: StrPath) -> list[str]:
    """'english', or the path of a list."""
    return packaged("stop-words") if choice == "english" else read_words(choice)
