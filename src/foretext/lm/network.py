"""The model file's transformer as a language model.

Common words have a row of the network each. All the others share one row, and divide its probability by frequency.
"""

from collections.abc import Sequence
from copy import copy
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array, Words
from foretext.cache import WRITERS, Recent
from foretext.lm.context import Context
from foretext.lm.prediction import Prediction
from foretext.model.context import Word
from foretext.model.layout import require
from foretext.model.model import Model
from foretext.model.transformer import ROWS, Past, Transformer, softmax
from foretext.model.word_values import DenseValues

_ADAPTATION = 0.8  # the power of a writer's ratios, which multiply each word's odds
_LOOK_BACK = 12  # tokens; a longer paste is read afresh


class _Pass(NamedTuple):
    hidden: Array  # [1, width]
    head_logits: Array
    past: Past


class NetworkModel:
    def __init__(self, model: Model, frequencies: Array) -> None:
        self.transformer, self._reader = Transformer(model.container.arrays), model.reader
        self.rows, self.size = model.container.arrays[ROWS].astype(np.intp), self.transformer.bands[-1].rows.stop
        require(self.rows.shape == frequencies.shape and 0 <= self.rows.min() <= self.rows.max() < self.size, "network")
        self.shared_row = int(self.rows[model.vocabulary.unknown])
        self._sharing = (self.rows == self.shared_row).astype(np.float32)
        self._owning = 1 - self._sharing
        self.word_of_row = np.zeros(self.size, np.intp)
        self.word_of_row[self.rows] = np.arange(len(self.rows))
        self.word_of_row[self.shared_row] = model.vocabulary.unknown
        firsts = [band.rows.start for band in self.transformer.bands]
        bits = 1 << np.searchsorted(firsts, self.rows, "right") - 1
        self.band_bits = bits.astype(np.min_scalar_type(bits.max()))  # for each word, a bit that names its band
        self.shared_band_bit = int(self.band_bits[model.vocabulary.unknown])
        self._frequencies = (frequencies + 1e-12).astype(np.float32)
        self._row_frequencies = self._by_row(self._frequencies)
        self._share(frequencies.astype(np.float32))
        self.head_boosts: Array | float = 0.0  # added to the logits, to adapt to a writer
        self.band_boosts: list[Array | float] = [0.0] * len(firsts)
        # Phrases imagine many contexts for each that is typed, and must not push those out.
        self._typed: Recent[tuple[Word, ...], _Pass] = Recent(WRITERS)
        self._imagined: Recent[tuple[Word, ...], _Pass] = Recent(WRITERS // 4)

    def predict(self, context: Context) -> "NetworkPrediction | None":
        return NetworkPrediction(self, self.read([context])[0]) if context.tokens else None

    def read(self, contexts: Sequence[Context]) -> list[_Pass]:
        """Take some contexts through the layers, in one batch, each from the longest start of it that has been read."""
        recalled = [self._recall(each.tokens) for each in contexts]
        passes = [known for known, _ in recalled]
        if unread := [number for number, (_, rest) in enumerate(recalled) if rest]:
            texts = [[self.rows.item(each) for each in self._reader.ids(recalled[number][1])] for number in unread]
            hidden, pasts = self.transformer.forward(texts, [passes[number].past for number in unread])
            hidden = hidden[[end - 1 for end in accumulate(map(len, texts))]]
            made = map(_Pass, hidden[:, None], self.transformer.head_logits(hidden), pasts)
            for number, found in zip(unread, made, strict=True):
                passes[number] = found
        for context, found in zip(contexts, passes, strict=True):
            recent = self._imagined if context.imagined else self._typed
            recent.note(tuple(context.tokens[-self.transformer.reach :]), found)
        return passes

    def _recall(self, tokens: list[Word]) -> tuple[_Pass, list[Word]]:
        """The latest pass over a start of some tokens, and the tokens that are left to read after it."""
        reach = self.transformer.reach
        for end in range(len(tokens), max(len(tokens) - _LOOK_BACK, 0), -1):
            key = tuple(tokens[max(end - reach, 0) : end])
            if found := self._typed.recall(key) or self._imagined.recall(key):
                return found, tokens[end:]
        return _Pass(np.empty(0), np.empty(0), self.transformer.start), tokens[-reach:]

    def logarithms(self, hidden: Array, places: Array, words: Array) -> Array:
        """For each word, the logarithm of its probability after the hidden vector in its place."""
        transformer, rows = self.transformer, self.rows[words]
        head, own = softmax(transformer.head_logits(hidden)), transformer.bands[0].rows.stop
        found = head[places, np.minimum(rows, own - 1)]
        for number, band in enumerate(transformer.bands[1:]):
            if (inside := self.band_bits[words] == 2 << number).any():
                needed, at = np.unique(places[inside], return_inverse=True)
                within_band = softmax(band.logits(hidden[needed]))[at, rows[inside] - band.rows.start]
                found[inside] = head[places[inside], own + number] * within_band
        result: Array = np.log(found * self.shares[words] + 1e-20)
        return result

    def adapted(self, ratios: Array) -> "NetworkModel":
        """For a writer who uses each word so much more than others do."""
        rescaled = np.power(ratios, _ADAPTATION, dtype=np.float32)
        rescaled *= self._frequencies
        other, before, after = copy(self), self._row_frequencies, self._by_row(rescaled)
        head, *bands = (band.rows for band in self.transformer.bands)
        boosts = np.log(after / before, dtype=np.float32)
        whole_bands = np.log([after[rows].sum() / before[rows].sum() for rows in bands], dtype=np.float32)
        other.head_boosts = np.append(boosts[head], whole_bands)
        other.band_boosts = [boosts[rows] for rows in (head, *bands)]
        other._share(rescaled)
        return other

    def _by_row(self, frequencies: Array) -> Array:
        totals: Array = frequencies[self.word_of_row]
        totals[self.shared_row] = np.einsum("i,i", frequencies, self._sharing)
        return totals

    def _share(self, frequencies: Array) -> None:
        """Divide the shared row among its words, in place. The others each have a whole row."""
        frequencies *= self._sharing
        frequencies /= frequencies.sum() or 1
        self.sharers, self.shares = DenseValues(frequencies), frequencies + self._owning


class NetworkPrediction(Prediction):
    """The later bands have as many weights as the layers, so each is computed when one of its words is asked about."""

    def __init__(self, network: NetworkModel, read: _Pass) -> None:
        self._network, self._hidden, self._bands = network, read.hidden, network.transformer.bands
        head, own = softmax(read.head_logits + network.head_boosts), self._bands[0].rows
        self._masses: list[float] = [1.0, *head[own.stop :].tolist()]  # each band's probability
        self._pending = (1 << len(self._bands)) - 2  # a bit for each band that has not been computed
        self._rows = np.empty(network.size, np.float32)  # each row's probability
        self._rows[own] = head[own]

    def _compute(self, bits: int) -> None:
        for number, band in enumerate(self._bands):
            if bits & self._pending & 1 << number:
                within_band = softmax(band.logits(self._hidden)[0] + self._network.band_boosts[number])
                np.multiply(within_band, self._masses[number], out=self._rows[band.rows])
                self._pending &= ~(1 << number)

    def probabilities(self, words: Words) -> Array:
        return self._single_precision(words).astype(float)

    def add_to(self, totals: Array, words: Words, weight: float) -> None:
        found = self._single_precision(words)
        found *= weight
        totals += found

    def _single_precision(self, words: Words) -> Array:
        network = self._network
        if self._pending and (bits := self._pending & int(np.bitwise_or.reduce(network.band_bits[words]))):
            self._compute(bits)
        found: Array = self._rows.take(network.rows[words], mode="clip")  # The rows were checked as the file was read.
        found *= network.shares[words]
        return found

    def above(self, floor: float) -> list[Array]:
        network, heavy = self._network, [number for number, mass in enumerate(self._masses) if mass >= floor]
        self._compute(sum([1 << number for number in heavy]) | network.shared_band_bit)
        bands = [self._bands[number].rows for number in heavy]
        owners = [network.word_of_row[rows][self._rows[rows] >= floor] for rows in bands]
        return [*owners, network.sharers.above(floor / (self._rows.item(network.shared_row) + 1e-30))]
