"""Words that a model has never seen, but that the English lexicon has and the pretrained model may expect.

Tokens alone would not do: many are only the start of a word, and finishing one would take more forward passes.
"""

from bisect import bisect_left

import numpy as np

from foretext.arrays import Array, largest
from foretext.lm.pretrained.model import TokenModel
from foretext.model.frequencies import word_frequencies
from foretext.model.model import Model
from foretext.opening import open_model

_LISTED = 16
_CAPITAL = 0.1  # the weight of a word's other spelling


class NovelWords:
    def __init__(self, model: Model, tokens: TokenModel) -> None:
        english, known = open_model(), set(model.vocabulary.keys())
        self._english, self._tokenizer = english.vocabulary, model.tokenizer
        novel = {key: word for word, key in enumerate(self._english.keys()) if key.isalpha() and key not in known}
        self._keys, self._weights = list(novel), word_frequencies(english)[list(novel.values())]
        self._first = np.array([tokens.first_tokens(f" {case(key)}" for key in novel) for case in (str, str.title)])
        weights = np.concatenate([self._weights, _CAPITAL * self._weights])
        self.priors = np.bincount(self._first.ravel(), weights, len(tokens.token_bytes))  # on each token

    def starting_with(self, prefix: str, per_prior: Array) -> list[str]:
        """The likeliest few. `per_prior` is each token's probability over its words' priors."""
        first, end = bisect_left(self._keys, prefix), bisect_left(self._keys, prefix + "\U0010ffff")
        best = largest(np.arange(first, end), self._probabilities(first, end, per_prior), _LISTED)
        return [self._keys[place] for place in best.tolist()]

    def probability(self, key: str, per_prior: Array) -> float:
        place = bisect_left(self._keys, key)
        return float(self._probabilities(place, place + 1, per_prior)[0]) if key in self._keys[place : place + 1] else 0

    def _probabilities(self, first: int, end: int, per_prior: Array) -> Array:
        lower, capital = per_prior.take(self._first[:, first:end])
        result: Array = self._weights[first:end] * (lower + _CAPITAL * capital)
        return result

    def form(self, key: str) -> str:
        word = self._english.find(key)
        return self._tokenizer.form(self._english.form(word)) if word else key
