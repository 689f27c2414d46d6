"""Linear interpolation of any language models.

    P(w | h) = λ1 P1(w | h) + (1 - λ1) x (λ2 P2(w | h) + (1 - λ2) x ...)

Each λ is a function of the context, of the model's own prediction, and of the mixture of the models after it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Recent
from foretext.lm.context import Context
from foretext.lm.prediction import LanguageModel, Prediction
from foretext.model.context import Span, Word

WRITERS = 128  # this many can type at once and each keep their state


class Component(NamedTuple):
    name: str  # as an explanation shows it
    model: LanguageModel
    weight: Callable[[Any, "State"], float]  # λ, from the model's prediction and the state of those after it


class Term(NamedTuple):
    """One model's part in a word's probability, which is the sum of `weight` x `probability` over the terms."""

    name: str
    weight: float
    probability: float


class Mixture:
    def __init__(self, components: Sequence[Component], ids: Array) -> None:
        """The last component's model must always predict, and its weight be 1. `ids` is every word's, in order."""
        self.components, self.ids = components, ids
        self.advanced: Recent[tuple[State, Word], State] = Recent(WRITERS)

    def state(self, context: Context) -> "State":
        state = State(self, context)
        for name, model, weigh in reversed(self.components):
            prediction = model.predict(context)
            if prediction is not None and (share := weigh(prediction, state)) > 0:
                rest = [(each, weight * (1 - share), other) for each, weight, other in state.parts]
                state.parts = [(name, share, prediction), *rest]
        return state


class State:
    """The mixture's prediction after one context."""

    __slots__ = ("context", "mixture", "parts")

    def __init__(self, mixture: Mixture, context: Context) -> None:
        self.mixture, self.context = mixture, context
        self.parts: list[tuple[str, float, Prediction]] = []  # each model's name, weight and prediction

    def advance(self, word: Word) -> "State":
        known = self.mixture.advanced
        return known.recall((self, word)) or known.note((self, word), self.mixture.state(self.context.after(word)))

    def probabilities(self, words: Array) -> Array:
        (_, weight, prediction), *others = self.parts
        total: Array = weight * prediction.probabilities(words)
        for _, weight, prediction in others:
            total += weight * prediction.probabilities(words)
        return total

    def likeliest(self, span: Span, most: int) -> tuple[Array, float]:
        """The words that some model ranks high, with repeats, and a probability that the span's others stay under."""
        words, bound = [], 0.0
        for _, weight, prediction in self.parts:
            best, rest = prediction.likeliest(span, most)
            words += best
            bound += weight * rest
        return np.concatenate(words), bound

    def novel(self, prefix: str) -> dict[str, float]:
        """The likeliest words that start with `prefix` and that the vocabulary lacks, with their probabilities."""
        parts = [(weight, prediction) for _, weight, prediction in self.parts if prediction.has_novel]
        return {
            key: sum([weight * each.novel_probability(key) for weight, each in parts])
            for _, prediction in parts
            for key in prediction.novel_words(prefix)
        }

    def terms(self, word: Word) -> list[Term]:
        if isinstance(word, str):
            return [Term(name, weight, each.novel_probability(word)) for name, weight, each in self.parts]
        ids = self.mixture.ids[word : word + 1]
        return [Term(name, weight, float(each.probabilities(ids)[0])) for name, weight, each in self.parts]

    def probability(self, word: Word) -> float:
        return sum([term.weight * term.probability for term in self.terms(word)])

    def order_of(self, word: Word) -> int:
        return max([prediction.order_of(word) for _, _, prediction in self.parts])
