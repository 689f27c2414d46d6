"""Words that the n-gram model has never seen, but that a dictionary has and the neural model may expect.

Tokens alone would not do: many are only the start of a word, and finishing one would take more forward passes.
"""

from bisect import bisect_left

import numpy as np

from foretext.arrays import Array
from foretext.errors import needs_extra
from foretext.lm.pretrained.model import TokenModel
from foretext.model.context import Word
from foretext.model.model import Model, open_model

_LISTED = 16
_CAPITAL = 0.1  # the weight of a word's other spelling


class NovelWords:
    def __init__(self, model: Model, tokens: TokenModel) -> None:
        with needs_extra("neural", "The neural model"):
            from spellchecker import SpellChecker

        dictionary = SpellChecker(distance=1).word_frequency
        self._keys = sorted(key for key in dictionary.dictionary if key.isalpha() and not model.vocabulary.find(key))
        self._weights = np.array([dictionary.dictionary[key] for key in self._keys]) / dictionary.total_words
        self._first = np.array(
            [tokens.first_tokens(f" {case(key)}" for key in self._keys) for case in (str, str.title)]
        )
        self._english, self._tokenizer = open_model().vocabulary, model.tokenizer
        weights = np.concatenate([self._weights, _CAPITAL * self._weights])
        self.claims = np.bincount(self._first.ravel(), weights, len(tokens.token_bytes))  # on each token

    def starting_with(self, prefix: str, per_claim: Array) -> dict[Word, float]:
        """The likeliest few, with their probabilities. `per_claim` is each token's, over all words' claims on it."""
        first, end = bisect_left(self._keys, prefix), bisect_left(self._keys, prefix + "\U0010ffff")
        lower, capital = per_claim.take(self._first[:, first:end])
        probabilities = self._weights[first:end] * (lower + _CAPITAL * capital)
        best = probabilities.argpartition(-_LISTED)[-_LISTED:].tolist() if end - first > _LISTED else range(end - first)
        return {self._keys[first + place]: float(probabilities[place]) for place in best}

    def form(self, key: str) -> str:
        word = self._english.find(key)
        return self._tokenizer.form(self._english.form(word)) if word else key
