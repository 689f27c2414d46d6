"""Compound nouns that the vocabulary lacks, made of their parts: "Wasserkanis" is "Wasser" and the start of "Kanister".

P(compound | h) = P(an unknown word | h) x the share of those that are compounds x P(first part) x P(last part)
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from foretext.arrays import Array, largest
from foretext.decode.query import Candidate, Query
from foretext.model.model import Model
from foretext.text.blocking import withheld
from foretext.text.language import Language

_LEAST_FIRST, _LEAST_TYPED, _LEAST_LAST = 3, 2, 4  # letters: of the first part, typed of the last, and of the last
_COMPOUNDS = 0.3  # the share of unknown words
_LOOKED_AT, _MOST = 24, 5  # words that start as the last part does, and compounds in all
_SIMPLE, _EACH_FURTHER = 8, 0.5  # a last part with more letters is likely to be a compound itself, and so is rarer
_RARE = 3e-7  # the frequency of a noun that only the language's list has
# Compounds favour rare words more than running text does, so a part's probability is _SCALE x √(its frequency).
_SCALE = 0.02


class Compounds:
    def __init__(self, model: Model, frequencies: Array, language: Language) -> None:
        self._model, self._vocabulary, self._frequencies = model, model.vocabulary, frequencies
        self._language, self._function_words = language, frozenset(language.words("stop-words"))

    def candidates(self, query: Query) -> list[Candidate]:
        typed, found = query.prefix, dict[str, float]()
        for cut in range(_LEAST_FIRST, len(typed) - _LEAST_TYPED + 1):
            if first := self._first_part(typed[:cut]):
                for last, frequency in self._nouns(typed[cut:]):
                    key, probability = typed[:cut] + last, _COMPOUNDS * _SCALE**2 * (first * frequency) ** 0.5
                    probability *= _EACH_FURTHER ** max(len(last) - _SIMPLE, 0)
                    if not (self._vocabulary.find(key) or (query.whole and key != typed) or self._is_withheld(last)):
                        found[key] = max(found.get(key, 0.0), probability)
        unknown = query.state.probability(self._vocabulary.unknown)
        best = sorted(found, key=found.__getitem__, reverse=True)[:_MOST]
        return [Candidate((key,), unknown * found[key], form=key.capitalize()) for key in best]

    def _is_withheld(self, last: str) -> bool:
        lists = withheld(self._language.code)
        return lists.is_offensive(last) or lists.is_sensitive(last)

    def _first_part(self, letters: str) -> float:
        """The frequency of the word that is written so at a compound's start: "Arbeit" for "Arbeits", or else 0."""
        best = 0.0
        for written, ending in self._language.compound_links:
            key = letters.removesuffix(written) + ending
            word = letters.endswith(written) and len(key) >= _LEAST_FIRST and self._vocabulary.find(key)
            if word and key not in self._function_words:
                best = max(best, float(self._frequencies[word]))
        return best

    def _nouns(self, start: str) -> Iterator[tuple[str, float]]:
        span = slice(*self._model.reader.span(start))
        for word in largest(self._model.levels[1].words[span], self._frequencies[span], _LOOKED_AT).tolist():
            form = self._vocabulary.form(word)
            if form.istitle() and len(form) >= _LEAST_LAST:
                yield self._vocabulary.key(word), float(self._frequencies[word])
        first = bisect_left(self._listed, start)
        yield from ((key, _RARE) for key in self._listed[first : first + _MOST] if key.startswith(start))

    @cached_property
    def _listed(self) -> list[str]:
        return sorted(map(str.lower, self._language.words("nouns")))
