"""What `check` returns."""

from typing import NamedTuple


class Mistake(NamedTuple):
    start: int  # in code points
    end: int
    replacements: list[str]  # best first, with the capital that the place needs
