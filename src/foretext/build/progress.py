"""Say how far a long job is: with a bar on a terminal, and with a line now and then in a log."""

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import NamedTuple, TypeVar

T = TypeVar("T")
_FIRST_LINE, _LATER_LINES = 5, 30  # seconds to wait, so that a short job adds nothing to a log


class Progress(NamedTuple):
    shown: bool

    def __call__(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        """Pass the items on, and count them on standard error."""
        if self.shown and sys.stderr.isatty():
            from tqdm import tqdm

            items = tqdm(items, label, total, leave=False, unit=" parts")
        elif self.shown:
            items = _logged(items, label, total)
        return iter(items)


def _logged(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    began = monotonic()
    due = began + _FIRST_LINE
    for done, item in enumerate(items, 1):
        yield item
        if (now := monotonic()) >= due:
            state = f"part {done:,}, after {_duration(now - began)}"
            if total:
                state = f"{done / total:.0%}, about {_duration((now - began) * (total - done) / done)} left"
            print(f"{label}: {state}.", file=sys.stderr, flush=True)
            due = now + _LATER_LINES


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
