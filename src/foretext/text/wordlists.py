"""The word lists in the package."""

import os

DATA = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data")


def packaged(name: str) -> list[str]:
    """The words of data/NAME.txt, less its comments."""
    with open(os.path.join(DATA, f"{name}.txt"), encoding="utf-8") as file:
        return [word for line in file if not line.startswith("#") for word in line.split()]
