"""Linear interpolation of any language models.

    P(w | h) = λ1 P1(w | h) + (1 - λ1) x (λ2 P2(w | h) + (1 - λ2) x ...)

Each λ is a function of the context, of the model's own prediction, and of the mixture of the models after it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import WRITERS, Cache, Recent
from foretext.lm.context import Context
from foretext.lm.prediction import LanguageModel, Prediction
from foretext.lm.weights import Situation
from foretext.model.context import Span, Word

_FEW = 250  # a span this small is scored whole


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


class ScoredWords(NamedTuple):
    words: Sequence[int]  # likeliest first, with repeats
    probabilities: Sequence[Any]
    bound: float  # the span's other words stay under this
    exact: bool  # if not, some of the probabilities may be ceilings


class Mixture:
    def __init__(self, components: Sequence[Component], ids: Array, tie_breaks: Array | None = None) -> None:
        """The last component's model must always predict, and its weight be 1. `ids` is every word's, in order.

        Of two words with the same probability, the one with the larger of the `tie_breaks` ranks first.
        """
        self.components, self.ids, self.tie_breaks = components, ids, tie_breaks
        self.advanced: Recent[tuple[State, Word], State] = Recent(WRITERS)
        self.shortlists: Cache[tuple[Prediction, Span, int], ScoredWords] = Cache()

    def state(self, context: Context) -> "State":
        state = State(self, context)
        for name, model, weigh, private in reversed(self.components):
            prediction = None if private and context.after_label else model.predict(context)
            prediction = prediction and prediction.given(state.probabilities)
            if prediction is not None and (share := weigh(prediction, state)) > 0:
                rest = [(each, weight * (1 - share), other) for each, weight, other in state.parts]
                state.parts = [(name, share, prediction), *rest]
        return state


class State:
    """The mixture's prediction after one context."""

    __slots__ = ("context", "mixture", "parts", "situation")

    def __init__(self, mixture: Mixture, context: Context) -> None:
        self.mixture, self.context = mixture, context
        self.parts: list[tuple[str, float, Prediction]] = []  # each model's name, weight and prediction
        self.situation: Situation | None = None  # what the weights were given

    def advance(self, word: Word) -> "State":
        return self.mixture.advanced.recall_or_make((self, word), lambda: self.mixture.state(self.context.after(word)))

    def probabilities(self, words: Array, *, exact: bool = True) -> Array:
        """Unless `exact`, a word for which `is_ceiling` holds gets a value that its probability stays under."""
        total: Any = None
        for _, weight, prediction in self.parts:
            part = weight * (prediction.probabilities(words) if exact else prediction.ceilings(words))
            total = part if total is None else total + part
        return total  # type: ignore[no-any-return]

    def is_ceiling(self, word: int, most: int) -> bool:
        return any(prediction.is_ceiling(word, most) for _, _, prediction in self.parts)

    def shortlist(self, span: Span, most: int, *, exact: bool = True) -> ScoredWords:
        """The span's words that some model ranks among its `most` likeliest."""
        if len(self.parts) > 1:
            return self._shortlist(span, most, exact)
        key, known = (self.parts[0][2], span, most), self.mixture.shortlists  # many contexts share their n-grams
        return known.get(key) or known.keep(key, self._shortlist(span, most, True), 400 + 25 * most)

    def _shortlist(self, span: Span, most: int, exact: bool) -> ScoredWords:
        words, bound = self.mixture.ids[span[0] : span[1]], 0.0
        if len(words) <= max(most, _FEW):
            exact = True
        else:
            named = []
            for _, weight, prediction in self.parts:
                best, rest = prediction.likeliest(span, most)
                named += best
                bound += weight * rest
            words = np.concatenate(named)
        probabilities = self.probabilities(words, exact=exact)
        ties = self.mixture.tie_breaks
        order = (probabilities.argsort() if ties is None else np.lexsort((ties.take(words), probabilities)))[::-1]
        return ScoredWords(words.take(order).data, probabilities.take(order).data, bound, exact)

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
        longest = 1
        for _, _, prediction in self.parts:
            longest = max(longest, prediction.order_of(word))
        return longest
