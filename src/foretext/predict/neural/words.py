"""From the next token's probabilities to whole words', with one forward pass a word.

    P(word) = sum over its spellings of P(the spelling's first token) x the word's share of that token

Words that start with the same token share it as the n-gram model would. Typed letters only filter the result.
"""

import os
from functools import cache

import numpy as np

from foretext.arrays import Array
from foretext.atomic import StrPath
from foretext.cache import Cache
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD
from foretext.predict.memory import Memory
from foretext.predict.neural.model import DEFAULT_MODEL, TokenModel
from foretext.predict.neural.novel import NovelWords
from foretext.predict.ranking import Dense, Sources, mixed
from foretext.predict.secrets import without_secret_words

_MOST_WORDS = 100_000  # the commonest; rarer ones keep only their n-gram probability
_SPELLINGS = np.array([[1.0], [0.1], [0.01]])  # how a word's weight is split: as usual, first letter flipped, capitals
_UNKNOWN = 1e-7  # the weight, under each token, of words that the vocabulary lacks
_TIGHT = "\n\r([{\"'“‘’-–—/*_"  # a word follows these with no space


@cache
def shared_token_model(name: str) -> TokenModel:
    """One for each name, so that every predictor in a process shares its weights and its cache."""
    return TokenModel(name)


class NeuralWords:
    def __init__(self, model: Model, tokens: StrPath | TokenModel | None = None) -> None:
        self.tokens = (
            tokens if isinstance(tokens, TokenModel) else shared_token_model(os.fspath(tokens or DEFAULT_MODEL))
        )
        self._ids = model.levels[1].words
        common = np.sort(np.argsort(-model.word_counts, kind="stable")[:_MOST_WORDS]).tolist()
        words = [word for word in common if word >= FIRST_WORD and model.reading.is_word(model.vocabulary.key(word))]
        self._words = np.array(words, self._ids.dtype)
        forms = [model.vocabulary.form(word) for word in words]
        spellings = (str, lambda form: form[0].swapcase() + form[1:], str.upper)
        self._first_tokens = {
            spaced: np.array(
                [self.tokens.first_tokens(" " * spaced + spell(form) for form in forms) for spell in spellings]
            )
            for spaced in (False, True)
        }
        self._novel = NovelWords(model, self.tokens)
        self._bytes = 8 * (len(self._ids) + len(self.tokens.token_bytes))
        self._known: Cache[tuple[str, int], tuple[Dense, Array]] = Cache()

    def mix(self, sources: Sources, memory: Memory, before: str, prefix: str, share: float, version: int) -> Sources:
        """Give the neural model a share of what the sources have. They are the same for the same text and `version`."""
        spaced, weight = bool(before) and before[-1] not in _TIGHT, share * sum(each for each, _ in sources)
        known = self._known.get((before, version))
        words, per_claim = known or self._known.keep(
            (before, version), self._predict(sources, before, spaced), self._bytes
        )
        if prefix and spaced:
            memory.give(self._novel.starting_with(prefix, per_claim), weight)
        return [*((each * (1 - share), source) for each, source in sources), (weight, words)]

    def _predict(self, sources: Sources, before: str, spaced: bool) -> tuple[Dense, Array]:
        next_token = self.tokens.distribution(self.tokens.window(without_secret_words(before).rstrip(" ")))
        first = self._first_tokens[spaced]
        base = mixed(sources, self._words) / sum(weight for weight, _ in sources)
        claims = np.bincount(first.ravel(), (base * _SPELLINGS).ravel(), len(next_token)) + _UNKNOWN
        per_claim = next_token / (claims + self._novel.claims if spaced else claims)
        values = np.zeros(len(self._ids))
        values[self._words] = base * (per_claim.take(first) * _SPELLINGS).sum(axis=0)
        return Dense(values), per_claim

    def form(self, key: str) -> str:
        """How to write a word that the vocabulary lacks."""
        return self._novel.form(key)
