"""Which words a typed prefix may stand for, and how likely each slip is.

Accents and apostrophes may be left out freely. From three letters on, there may also be one slip.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.context import Span
from foretext.model.model import Model

# P(what was typed | the word), relative to typing it right
_UNMARKED = 0.3  # an accent or an apostrophe left out
_NEIGHBOUR, _SWAPPED, _MISSED, _DOUBLED, _OTHER = 3e-3, 3e-3, 2e-3, 3e-3, 1e-4
_SHORTEST = 3
_LISTED = 48  # the commonest words that fit are always candidates; the context brings others
_LAYOUTS = (("qwertyuiop", "asdfghjkl", "zxcvbnm"), ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"))
_PLAIN = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ß": "s"}
_OPTIONAL = frozenset("'\u093c" + "".join(map(chr, range(0x64B, 0x653))))  # also Hindi's nukta and Arabic's vowels

_Branches = dict[str, list[tuple[str, float]]]  # a typed letter -> the longer prefixes it can mean, and how likely


class _States(NamedTuple):
    """The vocabulary's prefixes that some typed letters can mean."""

    clean: dict[str, float]
    slipped: dict[str, float]


class Fits(NamedTuple):
    bounds: Array  # ids from bounds[i - 1] to before bounds[i] have likelihoods[i]
    likelihoods: Array
    common: Array  # the commonest of the words that fit only with a slip or a mark left out
    complete: bool  # and there are no others

    def likelihood(self, words: Array) -> Array:
        result: Array = self.likelihoods.take(self.bounds.searchsorted(words, "right"))
        return result


class Typos:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._branches: Cache[str, _Branches] = Cache()
        self._states: Cache[str, _States] = Cache()
        self._fits: Cache[str, Fits | None] = Cache()

    def fits(self, typed: str) -> Fits | None:
        """None if only the words that start with `typed` fit."""
        try:
            return self._fits[typed]
        except KeyError:
            states = self._after(typed)
            meant = (states.slipped if len(typed) >= _SHORTEST else {}) | states.clean
            return self._fits.keep(
                typed, self._gather(meant, typed) if meant.keys() - {typed} else None, 1000 + 40 * len(meant)
            )

    def _gather(self, meant: dict[str, float], typed: str) -> Fits:
        model, root = self._model, self._model.rows.chain(())[0]
        spans: list[tuple[float, Span]] = sorted(
            (chance, model.reader.span(prefix)) for prefix, chance in meant.items()
        )
        bounds = sorted({bound for _, span in spans for bound in span})
        place = {bound: i for i, bound in enumerate(bounds, 1)}
        likelihoods = [0.0] * (len(bounds) + 1)
        for chance, (first, end) in spans:  # where spans nest, the likelier reading is written last
            likelihoods[place[first] : place[end]] = [chance] * (place[end] - place[first])
        others = [span for _, span in spans[: len(spans) - (typed in meant)]]
        common = np.concatenate([model.rows.best(root, span, 12) for span in others])
        complete = sum(end - first for first, end in others) == len(common) <= _LISTED
        fits = Fits(np.array(bounds, common.dtype), np.array(likelihoods), common, complete)
        if len(common) <= _LISTED:
            return fits
        chances = fits.likelihood(common)
        return fits._replace(common=common.take((root.terms_of(common) * chances * (chances < 1)).argsort()[-_LISTED:]))

    def _after(self, typed: str) -> _States:
        if not typed:
            return _States({"": 1.0}, {})
        states = self._states.get(typed)
        if states is not None:
            return states
        before, letter = self._after(typed[:-1]), typed[-1]
        slipped = self._follow(before.slipped, letter)

        def allow(prefixes: dict[str, float], slip: float) -> None:
            for prefix, chance in prefixes.items():
                slipped[prefix] = max(chance * slip, slipped.get(prefix, 0.0))

        beside = _neighbours().get(letter, "")
        allow(
            before.clean, _DOUBLED if typed[-2:-1] == letter else _NEIGHBOUR / 3 if typed[-2:-1] in beside else _OTHER
        )
        for prefix, chance in before.clean.items():
            for meant, longer in self._branches_of(prefix).items():
                if meant != letter:
                    options = dict(longer)
                    allow(options, chance * (_NEIGHBOUR if meant in beside else _OTHER))
                    allow(self._follow(options, letter), chance * _MISSED)
                else:
                    allow(self._follow(dict(longer), letter), chance * _MISSED)
        if len(typed) > 1:
            allow(self._follow(self._follow(self._after(typed[:-2]).clean, letter), typed[-2]), _SWAPPED)
        return self._states.keep(typed, _States(self._follow(before.clean, letter), slipped), 600 + 80 * len(slipped))

    def _follow(self, prefixes: dict[str, float], letter: str) -> dict[str, float]:
        known = self._branches
        return {
            longer: chance * step
            for prefix, chance in prefixes.items()
            for longer, step in (known.get(prefix) or self._branches_of(prefix)).get(letter, ())
        }

    def _branches_of(self, prefix: str) -> _Branches:
        branches = self._branches.get(prefix)
        if branches is not None:
            return branches
        branches = {}
        for letter in self._model.vocabulary.letters_after(prefix):
            branches.setdefault(letter, []).append((prefix + letter, 1.0))
            if letter in _OPTIONAL and prefix:
                for then, longer in self._branches_of(prefix + letter).items():
                    branches.setdefault(then, []).extend((each, step * _UNMARKED) for each, step in longer)
            elif (plain := _PLAIN.get(letter) or unicodedata.normalize("NFD", letter)[0]) != letter:
                branches.setdefault(plain, []).append((prefix + letter, _UNMARKED))
        return self._branches.keep(prefix, branches, 300 + 250 * len(branches))


@cache
def _neighbours() -> dict[str, str]:
    """The keys that touch each key. Each row sits a little to the right of the one above."""
    return {
        key: row[max(x - 1, 0) : x + 2]
        + (rows[y - 1][x : x + 2] if y else "")
        + "".join(rows[y + 1 : y + 2])[max(x - 1, 0) : x + 1]
        for rows in _LAYOUTS
        for y, row in enumerate(rows)
        for x, key in enumerate(row)
    }
