"""Two words that were run together: "amhungry", or "ibwant" with a letter hit for the space bar."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.decode.query import Candidate, Query
from foretext.decode.spelling.common import CommonWords
from foretext.decode.spelling.keyboard import Keyboard
from foretext.decode.spelling.letters import plain
from foretext.decode.spelling.odds import mark_likelihood, unfinished
from foretext.model.vocabulary import Vocabulary

_NO_SPACE, _LETTER_FOR_SPACE = 2e-2, 2e-3  # relative to typing the space
_LEAST_STARTED = 3  # letters of a second word that is half typed
_MOST = 2  # each takes the language models a step further, which costs more than all the rest
_PROMISING = 0.005  # a split is scored if, by its second word's frequency, it is this likely beside the best rival


class Split(NamedTuple):
    first: int
    second: int
    likelihood: float


class Splits:
    def __init__(self, vocabulary: Vocabulary, frequencies: Array, common: CommonWords, keyboard: Keyboard) -> None:
        self._vocabulary, self._frequencies, self._common, self._keyboard = vocabulary, frequencies, common, keyboard

    def candidates(self, query: Query, rival: float) -> list[Candidate]:
        """`rival` is the probability of the best reading as one word."""
        splits = list(self._splits(query.prefix, query.whole))
        if not splits:
            return []
        firsts, seconds, likelihoods = map(np.array, zip(*splits, strict=True))
        priors = query.state.probabilities(query.state.mixture.ids.take(firsts))
        estimates = priors * self._frequencies.take(seconds) * likelihoods
        least, found = _PROMISING * max(rival, estimates.max()), []
        for place in (-estimates).argsort(kind="stable")[:_MOST].tolist():
            if estimates[place] > least:
                first, second, likelihood = splits[place]
                prior = float(priors[place]) * query.state.advance(first).probability(second)
                found.append(Candidate((first, second), prior, likelihood))
        return found

    def _splits(self, typed: str, finished: bool) -> Iterator[Split]:
        """At least one word of each is common."""
        letters, key = plain(typed), self._vocabulary.key
        for cut in range(1, len(letters)):
            left, rights = letters[:cut], {letters[cut:]: _NO_SPACE}
            if letters[cut] in self._keyboard.above_space:
                rights[letters[cut + 1 :]] = _LETTER_FOR_SPACE
            for right, slip in rights.items():
                if left not in self._common.spelt and right not in self._common.spelt:
                    continue
                seconds = dict.fromkeys(self._words(right), 1.0)
                if len(right) >= _LEAST_STARTED and right in self._common.started:
                    seconds[self._common.started[right]] = unfinished(finished)
                for first in self._words(left) if seconds else ():
                    elided = key(first).endswith("'") and left + right == letters  # "l'homme" has no space
                    for second, share in seconds.items():
                        marks = mark_likelihood(typed, key(first) + key(second))
                        yield Split(first, second, (1.0 if elided else slip) * share * marks)

    def _words(self, letters: str) -> list[int]:
        return self._common.spelt.get(letters) or ([word] if (word := self._vocabulary.find(letters)) else [])
