"""The word-class predictor: P(word | context) = P(its class | context) x its share of the class.

The commonest words are classes of their own. P(class | context) comes from a small feed-forward network, which
sees further back than an n-gram and treats similar contexts alike.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array, word_type
from foretext.cache import Cache
from foretext.model.context import Span
from foretext.model.layout import require
from foretext.model.vocabulary import START

NEAR = 5  # the last words, each seen in its place
WINDOW = 20  # the words before those are seen as one average
# The network's inputs are SLOTS @ (the window's embeddings, oldest first).
SLOTS = np.eye(NEAR + 1, WINDOW, WINDOW - NEAR - 1, dtype=np.float32)
SLOTS[0, : WINDOW - NEAR] = np.linspace(0.1, 0.4, WINDOW - NEAR)
_PADDING = (START,) * WINDOW


class Layers(NamedTuple):
    gate: Array
    gate_bias: Array
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array


def forward(layers: Layers, inputs: Array) -> tuple[Array, Array, Array, Array]:
    """Each layer's activations, for one input or a batch. The last are the classes' logits."""
    both = inputs.dot(layers.gate)
    both += layers.gate_bias
    half = len(layers.hidden)
    gated = np.maximum(both[..., :half], 0) * both[..., half:]
    hidden = gated.dot(layers.hidden)
    hidden += layers.hidden_bias
    logits = hidden.dot(layers.output)
    logits += layers.output_bias
    return both, gated, hidden, logits


class _Common(NamedTuple):
    """The commonest words of a span."""

    words: Array
    classes: Array
    shares: Array
    rest: Array  # for each class, the largest share among the span's other words


class ClassModel:
    def __init__(self, arrays: Mapping[str, Array], counts: Array) -> None:
        self.classes, self._inputs = arrays["classes.of_word"].astype(np.intp), arrays["classes.input_of_word"]
        self._embeddings = arrays["classes.embeddings"] * arrays["classes.embedding_scales"]
        self._layers = Layers(*(np.array(arrays[f"classes.{name}"]) for name in Layers._fields))
        require(len(self.classes) == len(self._inputs) == len(counts), "classes")
        require(all(np.isfinite(each).all() for each in (self._embeddings, *self._layers)), "classes")
        self._counts = counts
        self.shares = counts / np.maximum(np.bincount(self.classes, counts), 1).take(self.classes)
        self._common: Cache[tuple[Span, int], _Common] = Cache()

    def given(self, context: tuple[int, ...]) -> "ClassDistribution":
        rows = self._inputs.take((_PADDING + context)[-WINDOW:])
        odds = np.exp(forward(self._layers, SLOTS.dot(self._embeddings.take(rows, 0)).ravel())[-1], dtype=np.float64)
        return ClassDistribution(self, odds, float(np.add.reduce(odds)))

    def common(self, span: Span, size: int) -> _Common:
        common = self._common.get((span, size))
        if common is None:
            ranked = span[0] + (-self._counts[span[0] : span[1]]).argpartition(size)
            words, others = ranked[:size], ranked[size:]
            rest = np.zeros(len(self._layers.output_bias))
            np.maximum.at(rest, self.classes.take(others), self.shares.take(others))
            common = _Common(
                words.astype(word_type(len(self.classes))), self.classes.take(words), self.shares.take(words), rest
            )
            self._common.keep((span, size), common, rest.nbytes + 20 * size)
        return common


class ClassDistribution(NamedTuple):
    model: ClassModel
    odds: Array  # P(class | context) x total
    total: float

    def probabilities(self, words: Array) -> Array:
        result: Array = self.odds.take(self.model.classes.take(words)) * self.model.shares.take(words)
        return result / self.total

    def shortlist(self, span: Span, depth: int, found: list[Array]) -> float:
        """Add the span's best words to `found`. Returns a probability that none of its other words exceeds."""
        if span[1] - span[0] <= 4 * depth:
            found.append(np.arange(*span, dtype=word_type(len(self.model.classes))))
            return 0.0
        common = self.model.common(span, min(32 * depth, span[1] - span[0] - 1))
        scores = self.odds.take(common.classes) * common.shares
        places = scores.argpartition(-depth - 1)[-depth - 1 :]
        found.append(common.words.take(places[1:]))
        others = self.odds * common.rest
        return float(max(scores[places[0]], others[others.argmax()])) / self.total
