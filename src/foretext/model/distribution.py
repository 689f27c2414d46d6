"""P(word | one context), from the n-grams."""

from foretext.arrays import Array
from foretext.model.rows import Row
from foretext.model.smoothing import blend


class Distribution:
    __slots__ = ("chain", "scale")

    def __init__(self, chain: tuple[Row, ...], scale: float = 1.0) -> None:
        self.chain = chain  # shortest context first
        self.scale = scale  # stupid backoff also pays for the contexts that the model lacks

    def probabilities(self, words: Array) -> Array:
        result: Array = 1 / self.chain[0].smoother.words  # type: ignore[assignment]
        for row in self.chain:
            result = blend(row.smoother, row.terms_of(words), row.weight, result)
        return result if self.scale == 1 else result * self.scale
