"""P(typed | word), after Brill and Moore (2000): the cheapest way to rewrite a word as the typed letters.

A rewrite turns up to two letters of the word into up to two typed letters, such as "ph" into "f". A word's edges count
as letters, so a rewrite may hold only at its start or end. A cost is a negative log probability.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.spelling.keyboard import MISSED, OTHER, Keyboard
from foretext.decode.spelling.letters import EDGE, EDGE_CODE, RARE_CODE, Alphabet, with_edges
from foretext.text.language import Language

Rewrites = Mapping[str, Mapping[str, float]]  # typed letters -> the letters meant -> cost
_UNIT = 100  # costs are added as whole hundredths, so that no word's cost depends on the words beside it
_NEVER = 1000 * _UNIT
_BY_SOUND = 3.5


def read_rewrites(language: Language) -> Rewrites:
    """Each row has the letters meant, the letters typed and the cost, with tabs between.

    The fitted rows know only the words that they were fitted on, so no spelling by sound costs more than _BY_SOUND.
    """
    rewrites: dict[str, dict[str, float]] = {}
    for line in language.lines("rewrites"):
        meant, typed, cost = with_edges(line).split("\t")
        rewrites.setdefault(typed, {})[meant] = float(cost)
    for typed, others in read_respellings(language).items():
        costs = rewrites.setdefault(typed, {})
        costs |= {meant: min(costs.get(meant, _BY_SOUND), _BY_SOUND) for meant in others}
    return rewrites


def read_respellings(language: Language) -> dict[str, list[str]]:
    """For each plain way to write a sound, the other ways that words write it."""
    respellings: dict[str, list[str]] = {}
    for line in language.lines("respellings"):
        plain, others = map(str.split, line.split(":"))
        for typed in plain:
            respellings.setdefault(typed, []).extend(each for each in plain + others if each != typed)
    return respellings


class Costs(NamedTuple):
    whole: Array  # of each word
    start: Array  # of the start of each word that fits best, for a word that is half typed


class ErrorModel:
    """Fitted rewrites take the place of the keyboard's."""

    def __init__(self, alphabet: Alphabet, keyboard: Keyboard, fitted: Rewrites) -> None:
        self._alphabet, self._keyboard, self._fitted = alphabet, keyboard, fitted
        self._omissions = np.full(alphabet.size, round(MISSED * _UNIT), np.int32)  # of each letter of a word
        for meant, cost in fitted.get("", {}).items():
            self._omissions[alphabet.codes[meant]] = round(cost * _UNIT)
        self._omissions[EDGE_CODE] = _NEVER
        self._steps: Cache[str, Array] = Cache()

    def costs(self, typed: str, words: str) -> Costs:
        """For plain letters, and plain words with an EDGE between each and the next.

        The words are set end to end, and one table of dynamic programming serves them all. table[i, j] is the least
        cost of typing i symbols for a word's letters up to place j, less the cost of omitting all letters up to j.
        An omission then changes nothing, so a running minimum along the row allows any number of them.
        """
        letters = self._alphabet.encode(EDGE * 2 + words + EDGE).astype(np.intp)
        pairs, letters = letters[:-1] * self._alphabet.size + letters[1:], letters[1:]
        edges, omitted = (letters == EDGE_CODE).nonzero()[0], self._omissions.take(letters).cumsum(dtype=np.int32)
        symbols = EDGE + typed + EDGE
        padded = np.full((len(symbols) + 2, len(letters) + 2), _NEVER, np.int32)  # two more rows and columns come first
        table = padded[1:, 2:]
        padded[1, edges + 1] = _NEVER - omitted.take(edges)  # a word may start just before its edge
        # earlier[i, b, a, j] is table[i - 1 + b, j - 2 + a], where a rewrite that ends at table[i + 1, j] starts.
        row, column = padded.strides
        earlier = np.ndarray((len(symbols), 2, 3, len(letters)), np.int32, padded, 0, (row, row, column, column))
        for i in range(len(symbols)):
            last_two = symbols[max(i - 1, 0) : i + 1]
            steps = self._steps.get(last_two)
            totals = (self._make_steps(last_two) if steps is None else steps).take(pairs, axis=2)
            totals += earlier[i]
            np.minimum.accumulate(np.minimum.reduce(totals, axis=(0, 1)), out=table[i + 1])
        whole, start = (table[-1] + omitted).take(edges[1:]), np.minimum.reduceat(table[-2] + omitted, edges[:-1])
        return Costs(whole / _UNIT, start / _UNIT)

    def rewrites(self, typed: str) -> dict[str, float]:
        """The cost of each listed meaning of one or two typed symbols."""
        slips = {} if EDGE in typed else self._keyboard.slips(typed)
        return slips | dict(self._fitted.get(typed, {})) | {typed: 0.0}

    def _make_steps(self, last_two: str) -> Array:
        """steps[b, a, pair]: the cost of typing the last 2 - b symbols for the last 2 - a letters of a word's pair."""
        codes, size = self._alphabet.codes, self._alphabet.size
        steps = np.full((2, 3, size, size), _NEVER, np.int32)
        if last_two[-1] != EDGE:
            steps[1, 1, :, RARE_CODE:] = steps[1, 2] = round(OTHER * _UNIT)
        for typed in {last_two, last_two[-1]}:
            by_length = steps[2 - len(typed)]
            for meant, cost in self.rewrites(typed).items():
                if all(letter in codes for letter in meant):
                    by_length[(2 - len(meant), ..., *map(codes.get, meant))] = round(cost * _UNIT)
        steps[:, :2] -= self._omissions
        steps[:, 0] -= self._omissions[:, None]
        return self._steps.keep(last_two, steps.reshape(2, 3, -1), steps.nbytes)
