"""The n-grams as a language model."""

from foretext.arrays import Array, Words
from foretext.lm.context import Context
from foretext.lm.prediction import Prediction
from foretext.model.context import Word
from foretext.model.distribution import Distribution
from foretext.model.model import Model
from foretext.model.trie import ABSENT


class NgramModel:
    def __init__(self, model: Model) -> None:
        self._model = model

    def predict(self, context: Context) -> "NgramPrediction":
        return NgramPrediction(self._model.distribution(self._model.reader.ids(context.line)))


class NgramPrediction(Prediction):
    def __init__(self, distribution: Distribution) -> None:
        self.distribution, self.chain = distribution, distribution.chain

    def probabilities(self, words: Words) -> Array:
        return self.distribution.probabilities(words)

    def above(self, floor: float) -> list[Array]:
        return self.distribution.above(floor)

    def order_of(self, word: Word) -> int:
        if type(word) is int:
            for row in self.chain[:0:-1]:
                if row.place(word) != ABSENT:
                    return row.order
        return 1
