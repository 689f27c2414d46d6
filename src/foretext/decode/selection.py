"""Choose the k offers that are expected to save the most key presses.

A writer takes the offer that goes furthest. So a phrase saves only what it adds to the longest start of it that is
also shown, and a word saves nothing for the writers who take a phrase that starts with it.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

# A word that is not shown now will mostly be shown after one more letter, so its slot saves little more than one key.
_WAIT = 1.3
_TYPED_OUT = 0.1  # picking a word that is typed in full costs the same as the space bar
_BACKSPACES = 2.5


class Option(NamedTuple):
    path: tuple[Hashable, ...]  # its tokens; an option that extends another has that one's path as a prefix
    probability: float
    saving: float  # keys, if nothing else were shown


def word_saving(typed: str, written: str) -> float:
    if not written.startswith(typed):
        return _WAIT if written.lower().startswith(typed.lower()) else _BACKSPACES
    return min(len(written) - len(typed), _WAIT) or _TYPED_OUT


def entry_saving(untyped: int) -> float:
    """A long entry saves more, though not in proportion: it too will be shown again after the next letter."""
    return float(max(untyped, 1) ** 0.5)


def choose(options: Sequence[Option], k: int) -> list[int]:
    """The places of the options to show, picked greedily. The first is always among them.

    A phrase is shown only beside its first word, which a writer would otherwise miss.
    """
    chosen: list[int] = []
    gains = {place: each.probability * each.saving for place, each in enumerate(options) if len(each.path) == 1}
    while gains and len(chosen) < k:
        best = max(gains, key=gains.__getitem__) if chosen else min(gains)
        chosen.append(best)
        del gains[best]
        shown = [options[place] for place in chosen]
        for place, option in enumerate(options):
            if option.path[0] == options[best].path[0] and place not in chosen:
                gains[place] = _gain(option, shown)
    return chosen


def _gain(option: Option, shown: Sequence[Option]) -> float:
    longer = [each for each in shown if _extends(each, option)]
    nearest = [each for each in longer if not any(_extends(each, other) for other in longer)]
    anyway = max((each.saving for each in shown if _extends(option, each)), default=0.0)
    return (option.probability - sum(each.probability for each in nearest)) * (option.saving - anyway)


def _extends(longer: Option, shorter: Option) -> bool:
    return len(longer.path) > len(shorter.path) and longer.path[: len(shorter.path)] == shorter.path
