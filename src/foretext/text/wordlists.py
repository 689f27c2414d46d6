"""Lists of words: the packaged ones, and users' dictionaries and stop lists."""

import os

from foretext.atomic import StrPath

DATA = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data")


def packaged(name: str) -> list[str]:
    """The words of data/NAME.txt, less its comments."""
    with open(os.path.join(DATA, f"{name}.txt"), encoding="utf-8") as file:
        return [word for line in file if not line.startswith("#") for word in line.split()]


def read_words(path: StrPath) -> list[str]:
    """The words of a user's file, which white space separates."""
    from foretext.text.corpus import Corpus, InputOptions
    from foretext.text.tokens import straighten

    text = Corpus(path, InputOptions(format="text")).all_passages()
    return [word for passage in text for word in straighten(passage).split()]


def stop_words(choice: StrPath) -> list[str]:
    """'english', or the path of a list."""
    return packaged("stop-words") if choice == "english" else read_words(choice)
