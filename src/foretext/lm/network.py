"""The model file's transformer as a language model.

Common words have a row of the network each. All the others share one row, and divide its probability by frequency.
"""

from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array, largest
from foretext.cache import WRITERS, Cache, Recent
from foretext.lm.context import Context
from foretext.lm.prediction import Prediction
from foretext.model.context import Span, Word, within
from foretext.model.layout import require
from foretext.model.model import Model
from foretext.model.transformer import Past, Transformer, softmax

ROWS = "network.row_of_word"
_ADAPTATION = 0.8  # the power of a writer's ratios, which multiply each word's odds
_LOOK_BACK = 12  # tokens; a longer paste is read afresh
_HEAVY, _LIKELY = 0.8, 0.08  # when n words are asked for, a band counts from _HEAVY / n, and a word from _LIKELY / n


class _Pass(NamedTuple):
    hidden: Array
    past: list[Past]


class NetworkModel:
    def __init__(self, model: Model, frequencies: Array) -> None:
        self.transformer, self._reader = Transformer(model.container.arrays), model.reader
        self.rows, self.size = model.container.arrays[ROWS], self.transformer.bands[-1].end
        require(self.rows.shape == frequencies.shape and self.rows.max() < self.size, "network")
        self.shared_row = int(self.rows[model.vocabulary.unknown])
        sharing, ids = self.rows == self.shared_row, model.levels[1].words
        self.sharing = ids[sharing]
        self.shares = self._shares(frequencies)
        self.owners = ids[~sharing]  # the words that have a row of their own
        self.owned_rows = self.rows.take(self.owners).astype(np.intp)
        self.word_of_row = np.full(self.size, model.vocabulary.unknown, ids.dtype)
        self.word_of_row[self.owned_rows] = self.owners
        sizes = [band.end - band.first for band in self.transformer.bands]
        self.band_of_row = np.repeat(np.arange(len(sizes), dtype=np.uint8), sizes)
        self.head_boosts: Array | float = 0.0  # added to the logits, to adapt to a writer
        self.band_boosts: list[Array | float] = [0.0] * len(self.transformer.bands)
        self._frequencies = frequencies
        self._sharers: Cache[tuple[Span, int], tuple[Array, float]] = Cache()
        # Phrases imagine many contexts for each that is typed, and must not push those out.
        self._typed: Recent[tuple[Word, ...], _Pass] = Recent(WRITERS)
        self._imagined: Recent[tuple[Word, ...], _Pass] = Recent(WRITERS // 2)

    def predict(self, context: Context) -> "NetworkPrediction | None":
        return NetworkPrediction(self, self._pass(context).hidden) if context.tokens else None

    def _pass(self, context: Context) -> _Pass:
        tokens, reach = context.tokens, self.transformer.reach
        past, known = self.transformer.start, max(len(tokens) - reach, 0)
        for end in range(len(tokens), max(len(tokens) - _LOOK_BACK, 0), -1):
            key = tuple(tokens[max(end - reach, 0) : end])
            if found := self._typed.recall(key) or self._imagined.recall(key):
                past, known = found.past, end
                break
        if not found or known < len(tokens):
            found = _Pass(*self.transformer.forward(self.rows.take(self._reader.ids(tokens[known:])).tolist(), past))
        return (self._imagined if context.imagined else self._typed).note(tuple(tokens[-reach:]), found)

    def adapted(self, ratios: Array) -> "NetworkModel":
        """For a writer who uses each word so much more than others do."""
        frequencies = self._frequencies + 1e-12
        rescaled = frequencies * ratios**_ADAPTATION
        before, after = (np.bincount(self.rows, each, self.size) + 1e-12 for each in (frequencies, rescaled))
        head, *bands = (band.rows for band in self.transformer.bands)
        whole_bands = [after[rows].sum() / before[rows].sum() for rows in bands]
        other = copy(self)
        other.head_boosts = np.log(np.append(after[head] / before[head], whole_bands), dtype=np.float32)
        other.band_boosts = [np.log(after[rows] / before[rows], dtype=np.float32) for rows in (head, *bands)]
        other.shares, other._sharers = self._shares(rescaled), Cache()
        return other

    def _shares(self, frequencies: Array) -> Array:
        """Each word's share of its row."""
        shares, shared = np.ones(len(frequencies), np.float32), frequencies.take(self.sharing)
        shares[self.sharing] = shared / (shared.sum() or 1)
        return shares

    def sharers(self, span: Span, most: int) -> tuple[Array, float]:
        """The span's words with the largest shares of the shared row, and a share that its others stay under."""
        found = self._sharers.get((span, most))
        if found is None:
            words = self.sharing[within(self.sharing, span)]
            found = self._sharers.keep((span, most), largest(words, self.shares.take(words), most), 400 + 4 * most)
        return found


class NetworkPrediction(Prediction):
    """The later bands cost as much as the layers do, so each is computed only when one of its words matters."""

    def __init__(self, network: NetworkModel, hidden: Array) -> None:
        self._network, self._hidden, self._bands = network, hidden, network.transformer.bands
        head, own = softmax(network.transformer.head_logits(hidden) + network.head_boosts), self._bands[0].end
        self._masses: list[float] = [1.0, *head[own:].tolist()]  # each band's probability
        self._pending = set(range(1, len(self._bands)))
        self._row_values = np.empty(network.size, np.float32)  # a row's probability, or while it is pending its band's
        self._row_values[:own] = head[:own]
        for number in self._pending:
            self._row_values[self._bands[number].rows] = self._masses[number]

    def _compute(self, numbers: Iterable[int]) -> None:
        for number in self._pending.intersection(numbers):
            band = self._bands[number]
            within_band = softmax(band.logits(self._hidden) + self._network.band_boosts[number])
            self._row_values[band.rows] = self._masses[number] * within_band
            self._pending.discard(number)

    def probabilities(self, words: Array) -> Array:
        if self._pending:
            self._compute(self._network.band_of_row.take(self._network.rows.take(words)).tolist())
        return self.ceilings(words)

    def ceilings(self, words: Array) -> Array:
        network = self._network
        return np.multiply(self._row_values.take(network.rows.take(words)), network.shares.take(words), dtype=float)

    def is_ceiling(self, word: int, most: int) -> bool:
        return self._masses[self._network.band_of_row.data[self._network.rows.data[word]]] < _HEAVY / most

    def likeliest(self, span: Span, most: int) -> tuple[list[Array], float]:
        network = self._network
        if span[0] == 0:  # among all words, only those of some size matter, and a light band can have none
            heavy = [number for number, mass in enumerate(self._masses) if mass >= _HEAVY / most]
            self._compute(heavy)
            bands = [self._bands[number].rows for number in heavy]
            words = [network.word_of_row[rows][self._row_values[rows] > _LIKELY / most] for rows in bands]
            bound = max([_LIKELY / most, *(mass for mass in self._masses if mass < _HEAVY / most)])
        else:
            self._compute(range(len(self._bands)))
            part = within(network.owners, span)
            best, bound = largest(network.owners[part], self._row_values.take(network.owned_rows[part]), most)
            words = [best]
        sharers, share = network.sharers(span, most)
        shared = float(self._row_values[network.shared_row])
        return [*words, sharers], max(bound, shared * share)
