"""Gather the evidence from which `weights.py` gives each source its share."""

from dataclasses import dataclass
from math import exp, log
from typing import cast

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.lm.mixture import State
from foretext.lm.ngrams import NgramPrediction
from foretext.lm.prediction import Prediction
from foretext.lm.weights import Situation, Support, gates, situation_logits
from foretext.model.model import Model
from foretext.model.vocabulary import END, START

_RECORD = 12  # tokens
_USUAL, _WORST = -5.0, -12.0  # a token's log probability
_PRIOR_TOKENS = 3  # a record starts with this many of the usual kind
_LEAST_UNKNOWN = 0.002  # a model that kept every word has not learned how often a new one comes
# The gates were fitted on large models. To one of a few lines nearly every word is novel, and those must not crowd out
# its own, so they get at most this many times the probability of an unknown word.
_MOST_NOVEL = 2
_WHOLE_MESSAGE = 16  # words, less the commonest


class Observer:
    """Describes the situation, for one model file."""

    def __init__(self, model: Model, frequencies: Array, common: Array) -> None:
        self._model, self._frequencies = model, frequencies
        self._asked = np.append(common, model.vocabulary.unknown)
        self._scores: Cache[tuple[int, ...], float] = Cache()

    def situation(self, state: State, profile_tokens: float, pretrained: bool) -> Situation:
        """`state` holds the model file's own models so far."""
        context, chain = state.context, cast(NgramPrediction, state.parts[-1][2]).chain
        last, own = context.line[-1] if context.line else START, not self._model.included
        asked = state.probabilities(self._asked)
        unknown, common = asked.item(-1), float(np.add.reduce(asked[:-1]))
        return Situation(
            text_tokens=log(1 + len(context.tokens)),
            message_tokens=log(1 + len(context.message.tokens)) if context.message else 0.0,
            profile_tokens=log(1 + profile_tokens),
            known_context=len(chain) - 1,
            backoff=log(0.01 + max(chain[-1].weight, 0)),
            last_frequency=log(1e-6 + (self._frequencies[last] if isinstance(last, int) else 0)),
            unknown=log(max(unknown, _LEAST_UNKNOWN)),
            uncommon=log(max(1 - common, 1e-3)),
            pretrained=pretrained and not context.imagined,
            own_model=own,
            own_record=self._record(self._model.reader.ids(context.tokens[-_RECORD - 1 :])) if own else 0.0,
        )

    def _record(self, ids: tuple[int, ...]) -> float:
        """By how much some tokens' mean log probability is above the usual."""
        scores, line = [], ids[:1]
        for word in ids[1:]:
            line = (*line, word)[-self._model.order :]
            scores.append(self._scores.get(line) or self._scores.keep(line, self._score(line), 200))
            line = (START,) if word == END else line
        return (sum(scores) - _USUAL * len(scores)) / (len(scores) + _PRIOR_TOKENS)

    def _score(self, ngram: tuple[int, ...]) -> float:
        *context, word = ngram
        if word == self._model.vocabulary.unknown:
            return _WORST
        return max(log(max(self._model.ngram_probability(tuple(context), word), 1e-30)), _WORST)


def _trust(support: Support) -> float:
    """The gate was fitted on whole messages. A short one must not divide as large a share among its few words.

    It counts for as much of a whole message as it has words, and for less if they fit here worse than in most places.
    """
    missing = min(support.total - log(_WHOLE_MESSAGE), 0.0)
    return exp(missing + min(support.confidence, 0.0)) if missing else 1.0


@dataclass
class Gated:
    """A component's weight function."""

    gate: str
    observer: Observer
    profile_tokens: float
    pretrained: bool

    def situation(self, rest: State) -> Situation:
        if rest.situation is None:  # The lowest gate asks first, so the state is still the model file's alone.
            rest.situation = self.observer.situation(rest, self.profile_tokens, self.pretrained)
            rest.logits = situation_logits(rest.situation)
        return rest.situation

    def __call__(self, prediction: Prediction, rest: State) -> float:
        situation = self.situation(rest)
        share = gates()[self.gate].share(rest.logits[self.gate], prediction.support())
        if self.gate == "message words":
            return share * _trust(prediction.support())
        if situation.own_model and self.gate.endswith("novel words"):
            return min(share, _MOST_NOVEL * exp(situation.unknown))
        return share
