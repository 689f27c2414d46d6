"""The word-class predictor: P(word | context) = P(its class | context) x its share of the class.

The commonest words are classes of their own. P(class | context) comes from a small feed-forward network, which
sees further back than an n-gram and treats similar contexts alike.
"""

from collections.abc import Mapping
from copy import copy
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


class Adaptation(NamedTuple):
    """How far a writer's own counts move the model. A prior is a number of imagined uses that agree with the model."""

    word_prior: float
    class_prior: float
    power: float  # a class's odds are multiplied by (the writer's uses of it / those expected) to this power


class ClassModel:
    def __init__(self, arrays: Mapping[str, Array], frequencies: Array, unknown: int) -> None:
        self._frequencies, self.unknown = frequencies, unknown
        self.novel_share = 0.0  # of the unknown word's class, for each of a writer's uses of a word that is not listed
        self.classes, self._inputs = arrays["classes.of_word"].astype(np.intp), arrays["classes.input_of_word"]
        self._embeddings = arrays["classes.embeddings"] * arrays["classes.embedding_scales"]
        self._layers = Layers(*(arrays[f"classes.{name}"] for name in Layers._fields))
        require(len(self.classes) == len(self._inputs) == len(frequencies), "classes")
        require(all(np.isfinite(each).all() for each in (self._embeddings, *self._layers)), "classes")
        self._ones = np.ones(len(self._layers.output_bias), np.float32)
        self.shares = frequencies / np.maximum(np.bincount(self.classes, frequencies), 1e-30).take(self.classes)
        self._slots: Cache[Groups, tuple[Array, Array]] = Cache()
        self._last: tuple[tuple[int, ...] | None, ClassDistribution] = None, ClassDistribution(self, self._ones, 1)

    def given(self, context: tuple[int, ...]) -> "ClassDistribution":
        last = self._last
        if last[0] != context:  # each letter of a word has the same context
            rows = self._inputs.take((_PADDING + context)[-WINDOW:])
            odds = np.exp(forward(self._layers, SLOTS.dot(self._embeddings.take(rows, 0)).ravel())[-1])
            self._last = last = context, ClassDistribution(self, odds, float(odds.dot(self._ones)))
        return last[1]

    def adapted(self, uses: Array, novel_uses: int, adaptation: Adaptation) -> "ClassModel":
        """For a writer who has used each word so often, and used others that the vocabulary lacks."""
        by_class = np.bincount(self.classes, uses)
        by_class[self.classes[self.unknown]] += novel_uses
        expected = by_class.sum() * np.bincount(self.classes, self._frequencies)
        ratios = (by_class + adaptation.class_prior) / (expected + adaptation.class_prior)
        totals = by_class.take(self.classes) + adaptation.word_prior
        other = copy(self)
        other.shares = (uses + adaptation.word_prior * self.shares) / totals
        other.novel_share = 1 / float(totals[self.unknown])
        bias = self._layers.output_bias + adaptation.power * np.log(ratios, dtype=np.float32)
        other._layers, other._slots, other._last = (
            self._layers._replace(output_bias=bias),
            Cache(),
            (None, self._last[1]),
        )
        return other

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

    def novel_worth(self) -> float:
        """The probability, for each of its uses, of a writer's word that the vocabulary lacks."""
        return float(self.odds[self.model.classes[self.model.unknown]]) / self.total * self.model.novel_share

    def bounds(self, groups: Groups, weight: float) -> Array:
        classes, shares = self.model.in_slots(groups)
        result: Array = (self.odds * (weight / self.total))[classes] * shares
        return result
