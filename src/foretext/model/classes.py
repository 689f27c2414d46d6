"""The word-class predictor: P(word | context) = P(its class | context) x its share of the class.

The commonest words are classes of their own. P(class | context) comes from a small feed-forward network, which
sees further back than an n-gram and treats similar contexts alike.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.groups import Groups
from foretext.model.layout import require
from foretext.model.vocabulary import START

NEAR = 5  # the last words, each seen in its place
WINDOW = 20  # the words before those are seen as one average
# The network's inputs are SLOTS @ (the window's embeddings, oldest first).
SLOTS = np.eye(NEAR + 1, WINDOW, WINDOW - NEAR - 1, dtype=np.float32)
SLOTS[0, : WINDOW - NEAR] = np.linspace(0.1, 0.4, WINDOW - NEAR)
_ZERO = np.zeros((), np.float32)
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
    gated = np.maximum(both[..., :half], _ZERO) * both[..., half:]
    hidden = gated.dot(layers.hidden)
    hidden += layers.hidden_bias
    logits = hidden.dot(layers.output)
    logits += layers.output_bias
    return both, gated, hidden, logits


class ClassModel:
    def __init__(self, arrays: Mapping[str, Array], counts: Array) -> None:
        self.classes, self._inputs = arrays["classes.of_word"].astype(np.intp), arrays["classes.input_of_word"]
        self._embeddings = arrays["classes.embeddings"] * arrays["classes.embedding_scales"]
        self._layers = Layers(*(arrays[f"classes.{name}"] for name in Layers._fields))
        require(len(self.classes) == len(self._inputs) == len(counts), "classes")
        require(all(np.isfinite(each).all() for each in (self._embeddings, *self._layers)), "classes")
        self._ones = np.ones(len(self._layers.output_bias), np.float32)
        self.shares = counts / np.maximum(np.bincount(self.classes, counts), 1).take(self.classes)
        self._slots: Cache[Groups, tuple[Array, Array]] = Cache()
        self._last: tuple[tuple[int, ...] | None, ClassDistribution] = None, ClassDistribution(self, self._ones, 1)

    def given(self, context: tuple[int, ...]) -> "ClassDistribution":
        last = self._last
        if last[0] != context:  # each letter of a word has the same context
            rows = self._inputs.take((_PADDING + context)[-WINDOW:])
            odds = np.exp(forward(self._layers, SLOTS.dot(self._embeddings.take(rows, 0)).ravel())[-1])
            self._last = last = context, ClassDistribution(self, odds, float(odds.dot(self._ones)))
        return last[1]

    def in_slots(self, groups: Groups) -> tuple[Array, Array]:
        """Each slot's class, and the largest share of it among the slot's words."""
        known = self._slots.get(groups)
        if known is None:
            classes = self.classes.take(groups.members.take(groups.starts[:-1]))
            known = self._slots.keep(groups, (classes, groups.largest(self.shares)), 12 * groups.size)
        return known


class ClassDistribution:
    __slots__ = ("model", "odds", "total")

    def __init__(self, model: ClassModel, odds: Array, total: float) -> None:
        self.model, self.odds, self.total = model, odds, total  # P(class | context) = odds / total

    def probabilities(self, words: Array, weight: float = 1.0) -> Array:
        shares = self.model.shares.take(words) * (weight / self.total)
        result: Array = shares * self.odds.take(self.model.classes.take(words))
        return result

    def bounds(self, groups: Groups, weight: float) -> Array:
        classes, shares = self.model.in_slots(groups)
        result: Array = (self.odds * (weight / self.total))[classes] * shares
        return result
