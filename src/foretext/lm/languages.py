"""Which of several models a writer is following: a hidden Markov model over their last few words."""

from collections.abc import Sequence

import numpy as np

from foretext.arrays import Array
from foretext.cache import WRITERS, Cache, Recent
from foretext.model.model import Model
from foretext.model.vocabulary import START
from foretext.text.tokens import ends_sentence, straighten

_CHUNKS = 8
_SWITCH, _SWITCH_AFTER_SENTENCE = 0.01, 0.15  # the probability that the next word's model is drawn afresh
_SPELLING = 1e-6  # an unknown word's share of the probability of all unknown words
_LARGEST_RATIO = 1e3  # one name or loan word is no more evidence than this
_OWN_ODDS = 3  # before any evidence, a model of the writer's own is this much likelier than an included one
_GENERAL = 0.15  # even on its own kind of text, it gains by leaving this share to the included model of its language


class ModelWeights:
    def __init__(self, models: Sequence[Model]) -> None:
        self._models = models
        odds = np.array([1 if each.included else _OWN_ODDS for each in models])
        self._prior, self._shares = odds / odds.sum(), _shares(models)
        self._likelihoods: Cache[tuple[str, str], Array] = Cache()
        self._weights: Recent[str, list[float]] = Recent(WRITERS)

    def after(self, before: str) -> list[float]:
        """Each model's probability of being the next word's."""
        end = before[-30 * _CHUNKS :]
        return self._weights.recall_or_make(end, lambda: self._forward(end.split()[-_CHUNKS:]))

    def _forward(self, chunks: list[str]) -> list[float]:
        weights, previous = self._prior, ""
        for chunk in chunks:
            weights = weights * self._likelihood(previous, chunk)
            ended = not chunk[-1].isalnum() and ends_sentence(straighten(chunk))
            switch = _SWITCH_AFTER_SENTENCE if ended else _SWITCH
            weights, previous = (1 - switch) * weights / weights.sum() + switch * self._prior, chunk
        found: list[float] = (weights @ self._shares).tolist()
        return found

    def _likelihood(self, previous: str, chunk: str) -> Array:
        found = self._likelihoods.get((previous, chunk))
        if found is None:
            values = np.array([_probability(model, previous, chunk) for model in self._models]) + 1e-300
            found = self._likelihoods.keep(
                (previous, chunk), np.maximum(values / values.max(), 1 / _LARGEST_RATIO), 400
            )
        return found


def _shares(models: Sequence[Model]) -> Array:
    """Row i has each model's weight while the writer follows model i. One that names no language is likely English."""
    shares = np.eye(len(models))
    codes = [each.container.header["options"].get("language") or "en" for each in models]
    included = {code: number for number, code in enumerate(codes) if models[number].included}
    for number, code in enumerate(codes):
        shares[number, number] -= _GENERAL
        shares[number, included.get(code, number)] += _GENERAL
    return shares


def _probability(model: Model, previous: str, chunk: str) -> float:
    """Of a chunk's words after the chunk before. Marks say little about a language, so they are only context."""
    reader, probability = model.reader, 1.0
    context = reader.ids(reader.words(previous)) or (START,)
    for word in reader.words(chunk)[:4]:
        [known] = reader.ids([word])
        if model.tokenizer.is_word(reader.key(word)):
            probability *= model.ngram_probability(context, known) * (_SPELLING if isinstance(word, str) else 1)
        context += (known,)
    return probability
