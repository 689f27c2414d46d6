"""The model file's transformer as a language model.

Common words have a row of the network each. All the others share one row, and divide its probability by frequency.
"""

from copy import copy
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array, largest
from foretext.cache import Cache, Recent
from foretext.lm.context import Context
from foretext.lm.mixture import WRITERS
from foretext.lm.prediction import Prediction
from foretext.model.context import Span, Word, within
from foretext.model.layout import require
from foretext.model.model import Model
from foretext.model.transformer import Past, Transformer, softmax

ROWS = "network.row_of_word"
_LOOK_BACK = 12  # tokens; a longer paste is read afresh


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
        self.shares = np.where(sharing, frequencies / (frequencies[sharing].sum() or 1), 1).astype(np.float32)
        own = ids[~sharing]
        bands = np.searchsorted([band.end for band in self.transformer.bands], self.rows.take(own), "right")
        self.band_words = [own[bands == number] for number in range(len(self.transformer.bands))]
        self.head_boosts: Array | float = 0.0  # added to the logits, to adapt to a writer
        self.band_boosts: list[Array | float] = [0.0] * len(self.band_words)
        self._frequencies = frequencies
        self._members: Cache[tuple[Span, int], tuple[Array, Array]] = Cache()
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

    def adapted(self, uses: Array, prior: float, power: float) -> "NetworkModel":
        """For a writer who has used each word so often, by unigram rescaling (Kneser, Peters and Klakow, 1997).

        A row's odds are multiplied by ((its uses + prior) / (the uses expected + prior)) ** power.
        """
        expected = np.bincount(self.rows, self._frequencies, self.size)
        factors = ((np.bincount(self.rows, uses, self.size) + prior) / (expected * uses.sum() + prior)) ** power
        parts = [slice(band.first, band.end) for band in self.transformer.bands]
        whole_bands = [np.average(factors[part], weights=expected[part] + 1e-12) for part in parts[1:]]
        other = copy(self)
        other.head_boosts = np.log(np.append(factors[parts[0]], whole_bands), dtype=np.float32)
        other.band_boosts = [np.log(factors[part], dtype=np.float32) for part in parts]
        return other

    def members(self, span: Span, bands: int) -> tuple[Array, Array]:
        """The span's words that have a row of their own in the first few bands, and those rows."""
        found = self._members.get((span, bands))
        if found is None:
            words = np.concatenate([each[within(each, span)] for each in self.band_words[:bands]])
            found = self._members.keep((span, bands), (words, self.rows.take(words).astype(np.intp)), 12 * len(words))
        return found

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
        head = softmax(network.transformer.head_logits(hidden) + network.head_boosts)
        self._row_probabilities = np.empty(network.size, np.float32)
        self._row_probabilities[: self._bands[0].end] = head[: self._bands[0].end]
        self._masses: list[float] = [1.0, *head[self._bands[0].end :].tolist()]
        self._computed = 1

    def _compute(self, bands: int) -> None:
        for number in range(self._computed, bands):
            band = self._bands[number]
            within_band = softmax(band.logits(self._hidden) + self._network.band_boosts[number])
            self._row_probabilities[band.first : band.end] = self._masses[number] * within_band
            self._computed = max(self._computed, number + 1)

    def probabilities(self, words: Array) -> Array:
        rows = self._network.rows.take(words)
        if self._computed < len(self._bands) and len(rows):
            last = rows.max()
            self._compute(sum(band.first <= last for band in self._bands))
        return np.multiply(self._row_probabilities.take(rows), self._network.shares.take(words), dtype=np.float64)

    def likeliest(self, span: Span, most: int) -> tuple[list[Array], float]:
        bands = len(self._bands)
        if span[0] == 0:  # among all words, a band with little mass is unlikely to hold one of the best
            while self._masses[bands - 1] < 1 / most:
                bands -= 1
        self._compute(bands)
        members, rows = self._network.members(span, bands)
        words, bound = largest(members, self._row_probabilities.take(rows), most)
        sharers, share = self._network.sharers(span, most)
        shared = float(self._row_probabilities[self._network.shared_row])
        return [words, sharers], max(bound, shared * share, *self._masses[bands:])
