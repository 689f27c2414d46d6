"""From the next token's probabilities to whole words', with one forward pass a word.

    P(word) = sum over its spellings of P(the spelling's first token) x the word's share of that token

Words that start with the same token share it by their claims: what the n-gram model gives them, and more if the text
has used them. Typed letters only filter the result.
"""

import os
from functools import cache
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.atomic import StrPath
from foretext.cache import Cache
from foretext.lm.pretrained.model import DEFAULT_MODEL, TokenModel
from foretext.lm.pretrained.novel import NovelWords
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD
from foretext.predict.memory import Memory
from foretext.predict.query import Passage
from foretext.predict.ranking import Dense, Sources, mixed
from foretext.text.secrets import without_secret_words

_MOST_WORDS = 100_000  # the commonest; rarer ones keep only their n-gram probability
_SPELLINGS = np.array([[1.0], [0.1], [0.01]])  # how a claim is split: as usual, first letter flipped, in capitals
_UNKNOWN = 1e-7  # the claim, on each token, of words that no source lists
_USED, _RARE = 2e-3, 1e-4  # the claim of a word that the text has used, if its frequency is below _RARE
_TIGHT = "\n\r([{\"'“‘’-–—/*_"  # a word follows these with no space


class _Prediction(NamedTuple):
    words: Dense
    own: dict[Word, float]  # the text's words that the vocabulary lacks
    per_claim: Array  # each token's probability, over all the claims on it


@cache
def shared_token_model(name: str) -> TokenModel:
    """One for each name, so that every predictor in a process shares its weights and its cache."""
    return TokenModel(name)


class NeuralWords:
    def __init__(self, model: Model, tokens: StrPath | TokenModel | None = None) -> None:
        self.tokens = (
            tokens if isinstance(tokens, TokenModel) else shared_token_model(os.fspath(tokens or DEFAULT_MODEL))
        )
        self._model = model
        common = np.sort(np.argsort(-model.word_counts, kind="stable")[:_MOST_WORDS]).tolist()
        words = [word for word in common if word >= FIRST_WORD and model.tokenizer.is_word(model.vocabulary.key(word))]
        self._words = np.array(words, model.levels[1].words.dtype)
        forms = [model.vocabulary.form(word) for word in words]
        spellings = (str, lambda form: form[0].swapcase() + form[1:], str.upper)
        self._first_tokens = {
            space: np.array([self.tokens.first_tokens(space + spell(form) for form in forms) for spell in spellings])
            for space in ("", " ")
        }
        self._novel = NovelWords(model, self.tokens)
        self._bytes = 8 * (model.vocabulary.size + len(self.tokens.token_bytes))
        self._known: Cache[tuple[str, int], _Prediction] = Cache()

    def mix(
        self, sources: Sources, memory: Memory, passage: Passage, prefix: str, share: float, version: int
    ) -> Sources:
        """Give the neural model a share of what the sources have. They are the same for the same text and `version`."""
        key, weight = (passage.text, version), share * sum(each for each, _ in sources)
        space = " " if passage.text and passage.text[-1] not in _TIGHT else ""
        found = self._known.get(key) or self._known.keep(key, self._predict(sources, passage, space), self._bytes)
        memory.give(found.own, weight)
        if prefix and space:
            memory.give(self._novel.starting_with(prefix, found.per_claim), weight)
        return [*((each * (1 - share), source) for each, source in sources), (weight, found.words)]

    def _predict(self, sources: Sources, passage: Passage, space: str) -> _Prediction:
        next_token = self.tokens.distribution(self.tokens.window(without_secret_words(passage.text).rstrip(" ")))
        # Just after a stop or a comma, the next word may come with a space or without: "U.S."
        spaces = ("", " ") if space and not passage.text[-1].isspace() else (space,)
        first, used = np.array([self._first_tokens[each] for each in spaces]), dict.fromkeys(passage.repeatable)
        values, frequencies = np.zeros(self._model.vocabulary.size), self._model.frequencies
        values[[word for word in used if isinstance(word, int) and frequencies[word] < _RARE]] = _USED
        base = mixed(sources, self._words) / sum(weight for weight, _ in sources) + values.take(self._words)
        claims = (
            np.bincount(first.ravel(), np.tile((base * _SPELLINGS).ravel(), len(spaces)), len(next_token)) + _UNKNOWN
        )
        own = [word for word in used if isinstance(word, str) and self._model.tokenizer.is_word(word)]
        own_first = self.tokens.first_tokens(space + passage.written(word) for word in own)
        np.add.at(claims, own_first, _USED)
        per_claim = next_token / (claims + self._novel.claims if space else claims)
        values[:] = 0
        values[self._words] = base * (per_claim.take(first) * _SPELLINGS).sum(axis=(0, 1))
        return _Prediction(
            Dense(values), dict(zip(own, (_USED * per_claim[own_first]).tolist(), strict=True)), per_claim
        )

    def form(self, key: str) -> str:
        """How to write a word that the vocabulary lacks."""
        return self._novel.form(key)
