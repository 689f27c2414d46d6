"""Linear interpolation of any language models.

    P(w | h) = λ1 P1(w | h) + (1 - λ1) x (λ2 P2(w | h) + (1 - λ2) x ...)

Each λ is a function of the context, of the model's own prediction, and of the mixture of the models after it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array, Words
from foretext.cache import WRITERS, Recent
from foretext.lm.context import Context
from foretext.lm.prediction import LanguageModel, Prediction
from foretext.lm.weights import Situation
from foretext.model.context import Span, Word

_ROUNDING, _EVENLY = 1 - 1e-6, 0.25


class Component(NamedTuple):
    name: str  # as an explanation shows it
    model: LanguageModel
    weight: Callable[[Any, "State"], float]  # λ, from the model's prediction and the state of those after it
    private: bool = True  # it knows the writer's words or their text, so it has no say after a label


class Term(NamedTuple):
    """One model's part in a word's probability, which is the sum of `weight` x `probability` over the terms."""

    name: str
    weight: float
    probability: float


class Mixture:
    def __init__(
        self,
        components: Sequence[Component],
        ids: Array,
        tie_breaks: Array | None = None,
        read_ahead: Callable[[list[Context]], object] | None = None,
    ) -> None:
        """The last component's model must always predict, and its weight be 1. `ids` is every word's, in order.

        Of two words with the same probability, the one with the larger of the `tie_breaks` ranks first.
        `read_ahead` is given contexts that are about to be predicted, for a model that is quicker with a batch.
        """
        self.components, self.ids, self.tie_breaks, self._read_ahead = components, ids, tie_breaks, read_ahead
        self._advanced: Recent[tuple[State, Word], State] = Recent(WRITERS)

    def advance(self, steps: Sequence[tuple["State", Word]]) -> list["State"]:
        """The state after each of some states and one more word."""
        states = {step: self._advanced.recall(step) for step in steps}
        contexts = {step: step[0].context.after(step[1]) for step, state in states.items() if state is None}
        if self._read_ahead and len(contexts) > 1:
            self._read_ahead(list(contexts.values()))
        made = {step: self._advanced.note(step, self.state(context)) for step, context in contexts.items()}
        return [states[step] or made[step] for step in steps]

    def forget(self) -> None:
        """Let go of the states that it keeps, each of which refers back to it."""
        self._advanced.clear()

    def state(self, context: Context) -> "State":
        state = State(self, context)
        for name, model, weigh, private in reversed(self.components):
            prediction = None if private and context.after_label else model.predict(context)
            if prediction is None:
                continue
            prediction = prediction.given(state.probabilities)
            if (share := weigh(prediction, state)) > 0:
                rest = [(each, weight * (1 - share), other) for each, weight, other in state.parts]
                state.parts = [(name, share, prediction), *rest]
        return state


class State:
    """The mixture's prediction after one context."""

    __slots__ = ("_scored", "_singles", "completed", "context", "logits", "mixture", "parts", "situation")

    def __init__(self, mixture: Mixture, context: Context) -> None:
        self.mixture, self.context = mixture, context
        self.parts: list[tuple[str, float, Prediction]] = []  # each model's name, weight and prediction
        self.situation: Situation | None = None  # what the gates were given
        self.logits: dict[str, float] = {}  # and what each makes of it
        self.completed: tuple[Any, int, list[Any]] = None, 0, []  # for `Decoder.completions`
        self._singles: dict[int, float] = {}  # Every letter asks again for the unknown word's probability.
        self._scored = 0, np.empty(0)  # the first id of a span that has been scored, and its probabilities

    def advance(self, word: Word) -> "State":
        return self.mixture.advance([(self, word)])[0]

    def probabilities(self, words: Words) -> Array:
        _, weight, prediction = self.parts[-1]
        totals = prediction.probabilities(words)
        if weight != 1:
            totals *= weight
        for _, weight, prediction in self.parts[:-1]:
            prediction.add_to(totals, words, weight)
        return totals

    def of_span(self, span: Span) -> Array:
        """The probabilities of a span's words. Each later letter of a word asks for a part of the same span."""
        first, scored = self._scored
        if not first <= span[0] <= span[1] <= first + len(scored):
            first, scored = span[0], self.probabilities(slice(*span))
            if first and len(scored):  # Only the whole vocabulary starts at 0, and it is too large to keep.
                self._scored = first, scored
        return scored[span[0] - first : span[1] - first]

    def above(self, floor: float) -> Array:
        """Some ids, with repeats, among them all whose probability is at least `floor`.

        The floor is divided among the models, mostly by weight and the rest evenly. A word that falls short of its
        part in each of them cannot reach it. So a light model names only its very likeliest words.
        """
        by_weight, even = floor * (_ROUNDING - _EVENLY), floor * _EVENLY / len(self.parts)
        return np.concatenate([ids for _, weight, each in self.parts for ids in each.above(by_weight + even / weight)])

    def novel(self, prefix: str, floor: float = 0.0) -> dict[str, float]:
        """The likeliest words that start with `prefix` and that the vocabulary lacks, if they pass `floor`."""
        parts = [(weight, prediction) for _, weight, prediction in self.parts if prediction.has_novel]
        if not parts or sum([weight for weight, _ in parts]) <= floor:
            return {}
        keys = dict.fromkeys([key for _, prediction in parts for key in prediction.novel_words(prefix)])
        found = [(key, sum([weight * each.novel_probability(key) for weight, each in parts])) for key in keys]
        return {key: probability for key, probability in found if probability > floor}

    def terms(self, word: Word) -> list[Term]:
        if isinstance(word, str):
            return [Term(name, weight, each.novel_probability(word)) for name, weight, each in self.parts]
        ids = slice(word, word + 1)
        return [Term(name, weight, float(each.probabilities(ids)[0])) for name, weight, each in self.parts]

    def probability(self, word: Word) -> float:
        if isinstance(word, str):
            return sum([weight * each.novel_probability(word) for _, weight, each in self.parts])
        if word not in self._singles:
            self._singles[word] = float(self.probabilities(slice(word, word + 1))[0])
        return self._singles[word]

    def order_of(self, word: Word) -> int:
        longest = 1
        for _, _, prediction in self.parts:
            longest = max(longest, prediction.order_of(word))
        return longest
