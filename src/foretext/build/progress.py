"""The progress bar."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    shown: bool

    def __call__(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        """Pass the items on, and count them on standard error."""
        if self.shown:
            from tqdm import tqdm

            items = tqdm(items, label, total, leave=False, unit=" parts")
        return iter(items)
