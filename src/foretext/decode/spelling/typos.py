"""Which words a typed prefix may stand for, and how likely each slip is.

Accents and apostrophes may be left out freely. From three letters on, there may also be one slip. The vocabulary is
walked as a tree of letters, and each key press extends the walks that the last one left alive.
"""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.spelling.keyboard import OPTIONAL, alike, beside, unaccented
from foretext.model.context import Span
from foretext.model.model import Model
from foretext.text.tokens import LONGEST_WORD

# P(what was typed | the word), relative to typing it right
_UNMARKED = 0.3  # an accent or an apostrophe left out
_BESIDE, _ALIKE, _SWAPPED, _MISSED, _DOUBLED, _BRUSHED, _OTHER = 3e-3, 1e-3, 3e-3, 2e-3, 3e-3, 1e-3, 1e-4
_SHORTEST = 3
_STRAY = 1e-3
_LISTED, _LISTED_EACH = 48, 12  # the commonest words that fit are always candidates; the context brings others

# A prefix of the vocabulary's keys is known by its span of ids and its text; a walk holds how likely each is.
_Prefix = tuple[Span, str]
_Walks = dict[_Prefix, float]
_Branches = dict[str, list[tuple[_Prefix, float]]]  # a typed letter -> the longer prefixes that it can mean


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
        self._walks: Cache[str, tuple[_Walks, _Walks]] = Cache()
        self._fits: Cache[str, Fits | None] = Cache()
        self._common: Cache[Span, list[int]] = Cache()

    def fits(self, typed: str) -> Fits | None:
        """None if only the words that start with `typed` fit."""
        try:
            return self._fits[typed]
        except KeyError:
            clean, slipped = self._after(typed)
            meant = slipped | clean if len(typed) >= _SHORTEST else self._without_strays(clean)
            return self._fits.keep(typed, self._gather(meant), 1000 + 40 * len(meant))

    def _without_strays(self, walks: _Walks) -> _Walks:
        """Drop the readings of a short prefix that only a few stray words have, such as "à" for "a" in English."""
        uses = {prefix: self._model.frequencies[slice(*prefix[0])].sum() for prefix in walks}
        return {
            prefix: chance
            for prefix, chance in walks.items()
            if uses[prefix] >= _STRAY * max(uses.values()) or chance == 1
        }

    def _gather(self, meant: _Walks) -> Fits | None:
        spans = sorted([(chance, span) for (span, _), chance in meant.items()])
        others = [span for chance, span in spans if chance < 1]
        if not others:
            return None
        bounds = sorted({bound for _, span in spans for bound in span})
        likelihoods = [0.0] * (len(bounds) + 1)
        for chance, (first, end) in spans:  # where spans nest, the likelier reading is written last
            low, high = bisect_right(bounds, first), bisect_right(bounds, end)
            likelihoods[low:high] = [chance] * (high - low)
        words: list[int] = []
        for span in others:
            words += (
                range(*span) if span[1] - span[0] <= _LISTED_EACH else self._common.get(span) or self._commonest(span)
            )
        common = np.array(words, self._model.levels[1].words.dtype)
        complete = sum(end - first for first, end in others) == len(common) <= _LISTED
        fits = Fits(np.array(bounds, common.dtype), np.array(likelihoods), common, complete)
        if len(common) <= _LISTED:
            return fits
        chances = fits.likelihood(common)
        chances[chances == 1] = 0.0
        return Fits(
            *fits[:2], common.take((self._model.frequencies.take(common) * chances).argsort()[-_LISTED:]), False
        )

    def _commonest(self, span: Span) -> list[int]:
        best = self._model.frequencies[slice(*span)].argpartition(-_LISTED_EACH)[-_LISTED_EACH:]
        return self._common.keep(span, (best + span[0]).tolist(), 700)

    def _after(self, typed: str) -> tuple[_Walks, _Walks]:
        """The prefixes that some letters can mean with no slip, and with one."""
        if not typed:
            return {(self._model.reader.span(""), ""): 1.0}, {}
        known = self._walks.get(typed)
        if known is not None:
            return known
        (clean, slipped), letter, last = self._after(typed[:-1]), typed[-1], typed[-2:-1]
        slipped, near = self._follow(slipped, letter, {}), beside().get(letter, "")
        if clean:
            extra = _DOUBLED if last == letter else _BRUSHED if last in near else _OTHER
            for prefix, chance in clean.items():
                slipped[prefix] = max(chance * extra, slipped.get(prefix, 0.0))
            branches = [(chance, self._branches_of(text)) for (_, text), chance in clean.items()]
            # Off the known keyboards, any letter may have been meant.
            others = dict.fromkeys(alike(letter), _ALIKE) | dict.fromkeys(near, _BESIDE)
            for meant, slip in (others or {each: _OTHER for _, options in branches for each in options}).items():
                self._follow(clean, meant, slipped, slip)
            skipped = {
                longer: chance * step
                for chance, options in branches
                for each in options.values()
                for longer, step in each
            }
            self._follow(skipped, letter, slipped, _MISSED)
        if last:
            self._follow(self._follow(self._after(typed[:-2])[0], letter, {}), last, slipped, _SWAPPED)
        return self._walks.keep(typed, (self._follow(clean, letter, {}), slipped), 600 + 80 * len(slipped))

    def _follow(self, walks: _Walks, letter: str, found: _Walks, slip: float = 1.0) -> _Walks:
        """Extend the walks by a letter, into `found`."""
        known = self._branches
        for (_, text), chance in walks.items():
            for longer, step in (known.get(text) or self._branches_of(text)).get(letter, ()):
                if chance * step * slip > found.get(longer, 0.0):
                    found[longer] = chance * step * slip
        return found

    def _branches_of(self, text: str) -> _Branches:
        branches = self._branches.get(text)
        if branches is not None:
            return branches
        branches = {}
        for longer, span in self._model.vocabulary.extensions(text):
            letter = longer[-1]
            branches.setdefault(letter, []).append(((span, longer), 1.0))
            if letter in OPTIONAL and text and len(text) < LONGEST_WORD:
                for then, options in self._branches_of(longer).items():
                    branches.setdefault(then, []).extend((each, step * _UNMARKED) for each, step in options)
            elif (plain := unaccented(letter)) != letter:
                branches.setdefault(plain, []).append(((span, longer), _UNMARKED))
        return self._branches.keep(text, branches, 300 + 400 * len(branches))
