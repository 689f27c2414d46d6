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
_SECOND_THOUGHT = 0.4
_OVERLOOKED = 0.3  # the probability that a writer types on though the bar has their word


class Option(NamedTuple):
    path: tuple[Hashable, ...]  # its tokens; an option that extends another has that one's path as a prefix
    probability: float
    saving: float  # keys, if nothing else were shown
    passed_over: bool = False  # its first word was on offer one letter ago, and the writer typed on


def word_saving(typed: str, written: str, whole: bool) -> float:
    """A word that the writer has finished is `whole`, and in doubt it stays."""
    if whole:
        return _WAIT if written == typed else _SECOND_THOUGHT
    if not written.startswith(typed):
        return _WAIT if written.lower().startswith(typed.lower()) else _BACKSPACES
    return min(len(written) - len(typed), _WAIT) or _TYPED_OUT


def entry_saving(untyped: int) -> float:
    """A long entry saves more, though not in proportion: it too will be shown again after the next letter."""
    return float(max(untyped, 1) ** 0.5)


def choose(options: Sequence[Option], k: int) -> list[int]:
    """The places of the options to show. `options` come likeliest first, and so do all but the first of the places.

    The first is for Tab, so it is the one that is expected to save the most on its own. The others are picked greedily,
    but the likeliest word is always among them, and a phrase is shown only beside its first word.
    """
    if not options:
        return []
    alone = [each.probability * each.saving for each in options]
    chosen, families = [alone.index(max(alone))], dict[Hashable, list[int]]()
    for place, option in enumerate(options):
        families.setdefault(option.path[0], []).append(place)
    doubts = [_OVERLOOKED if each.passed_over else 1 for each in options]
    gains = {place: alone[place] * doubts[place] for place, each in enumerate(options) if len(each.path) == 1}
    needed = [place for place in families[options[chosen[0]].path[0]] if place in gains] + list(gains)[:1]
    while len(chosen) < k:
        gains.pop(chosen[-1], None)
        family = families[options[chosen[-1]].path[0]]  # Only these gain less for the last choice.
        shown = [options[place] for place in family if place in chosen]
        gains |= {place: _gain(options[place], shown) * doubts[place] for place in family if place not in chosen}
        if not gains:
            break
        waiting = [place for place in needed if place in gains]
        chosen.append(waiting[0] if waiting else max(gains, key=gains.__getitem__))
    return chosen[:1] + sorted(chosen[1:])


def _gain(option: Option, shown: Sequence[Option]) -> float:
    probability, anyway = option.probability, 0.0
    for each in shown:
        if _extends(option, each):
            anyway = max(anyway, each.saving)
        elif _extends(each, option) and not any(_extends(each, other) and _extends(other, option) for other in shown):
            probability -= each.probability
    return probability * (option.saving - anyway)


def _extends(longer: Option, shorter: Option) -> bool:
    return len(longer.path) > len(shorter.path) and longer.path[: len(shorter.path)] == shorter.path
