"""The n-grams as a language model."""

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.lm.context import Context
from foretext.lm.prediction import Prediction
from foretext.model.context import Span, Word
from foretext.model.distribution import Distribution
from foretext.model.model import Model
from foretext.model.rows import Row
from foretext.model.smoothing import KNESER_NEY, blend
from foretext.model.trie import ABSENT


class NgramModel:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._known: Cache[tuple[Row, float], NgramPrediction] = Cache()

    def predict(self, context: Context) -> "NgramPrediction":
        """Contexts that end in the same n-grams get the very same object."""
        distribution = self._model.distribution(self._model.reader.ids(context.line))
        key = distribution.chain[-1], distribution.scale
        return self._known.get(key) or self._known.keep(key, NgramPrediction(distribution), 300)


class NgramPrediction(Prediction):
    def __init__(self, distribution: Distribution) -> None:
        self.distribution, self.chain = distribution, distribution.chain

    def probabilities(self, words: Array) -> Array:
        return self.distribution.probabilities(words)

    def likeliest(self, span: Span, most: int) -> tuple[list[Array], float]:
        words, bound = [], 1 / self.chain[0].smoother.words
        for row in self.chain:
            best, term = row.likeliest(span, most)
            words.append(best)
            seen = blend(row.smoother, term, row.weight, bound)
            # Under backoff, a word that the row lacks may be likelier than one that it has.
            bound = seen if row.smoother.rule == KNESER_NEY else max(seen, blend(row.smoother, 0.0, row.weight, bound))
        return words, bound * self.distribution.scale

    def order_of(self, word: Word) -> int:
        if type(word) is int:
            for row in self.chain[:0:-1]:
                if row.place(word) != ABSENT:
                    return row.order
        return 1
