"""Two words that were run together: "amhungry", "estce", or "ibwant" with a letter hit for the space bar."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.decode.query import Candidate, Query
from foretext.decode.spelling.common import CommonWords
from foretext.decode.spelling.keyboard import Keyboard
from foretext.decode.spelling.letters import plain
from foretext.decode.spelling.odds import UNMARKED, mark_likelihood, unfinished
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.trie import ABSENT
from foretext.text.language import Language

_NO_SPACE, _LETTER_FOR_SPACE = 2e-2, 2e-3  # relative to typing the space
_LEAST_STARTED = 3  # letters of a second word that is half typed
_MOST = 2  # each takes the language models a step further, which costs more than all the rest
_PROMISING = 0.005  # a split is scored if, by its second word's frequency, it is this likely beside the best rival


class Split(NamedTuple):
    first: int
    second: int
    likelihood: float
    hyphen: str  # what stands between them in place of a space, if anything


class Splits:
    def __init__(
        self, model: Model, frequencies: Array, common: CommonWords, keyboard: Keyboard, language: Language
    ) -> None:
        self._model, self._vocabulary, self._frequencies = model, model.vocabulary, frequencies
        self._common, self._keyboard, self._language = common, keyboard, language

    def candidates(self, query: Query, rival: float) -> list[Candidate]:
        """`rival` is the probability of the best reading as one word."""
        splits = list(filter(self._is_idiomatic, self._splits(query.prefix, query.whole)))
        if not splits:
            return []
        firsts, seconds, likelihoods, _ = map(np.array, zip(*splits, strict=True))
        priors = query.state.probabilities(query.state.mixture.ids.take(firsts))
        estimates = priors * self._frequencies.take(seconds) * likelihoods
        least, found = _PROMISING * max(rival, estimates.max()), []
        for place in (-estimates).argsort(kind="stable")[:_MOST].tolist():
            if estimates[place] > least:
                words, state, prior = self._tokens(splits[place]), query.state, float(priors[place])
                for previous, word in pairwise(words):
                    state = state.advance(previous)
                    prior *= state.probability(word)
                found.append(Candidate(words, prior, splits[place].likelihood))
        return found

    def _tokens(self, split: Split) -> tuple[Word, ...]:
        return (split.first, *self._model.reader.words(split.hyphen), split.second)

    def _is_idiomatic(self, split: Split) -> bool:
        """A hyphen needs the corpus's word for it. So does a space, where the letters could be a compound instead."""
        compounding = bool(self._language.compound_links)
        if compounding and all(self._vocabulary.form(word).istitle() for word in split[:2]):
            return False
        if not (compounding or split.hyphen):
            return True
        *context, last = self._model.reader.ids(self._tokens(split))
        longest = self._model.distribution(tuple(context)).chain[-1]
        return longest.order > min(len(context), 2) and longest.place(last) != ABSENT

    def _splits(self, typed: str, finished: bool) -> Iterator[Split]:
        """At least one word of each is common."""
        letters, key = plain(typed), self._vocabulary.key
        for cut in range(1, len(letters)):
            left = letters[:cut]
            for right, slip, hyphen in self._gaps(letters[cut:]):
                if left not in self._common.spelt and right not in self._common.spelt:
                    continue
                seconds = dict.fromkeys(self._words(right), 1.0)
                if len(right) >= _LEAST_STARTED and right in self._common.started:
                    seconds[self._common.started[right]] = unfinished(finished)
                for first in self._words(left) if seconds else ():
                    elided = key(first).endswith("'") and left + right == letters  # "l'homme" has no space
                    for second, share in seconds.items():
                        marks = mark_likelihood(typed, key(first) + key(second))
                        yield Split(first, second, (1.0 if elided else slip) * share * marks, hyphen)

    def _gaps(self, rest: str) -> Iterator[tuple[str, float, str]]:
        """Each way to read what follows a first word: the second's letters, the slip's likelihood, and any hyphen."""
        yield rest, _NO_SPACE, ""
        if rest[0] in self._keyboard.above_space:
            yield rest[1:], _LETTER_FOR_SPACE, ""
        for hyphen in self._language.hyphens:
            if rest.startswith(hyphen.strip("-")):
                yield rest.removeprefix(hyphen.strip("-")), UNMARKED, hyphen

    def _words(self, letters: str) -> list[int]:
        return self._common.spelt.get(letters) or ([word] if (word := self._vocabulary.find(letters)) else [])
