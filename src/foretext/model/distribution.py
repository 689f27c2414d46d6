"""P(word | one context), from the n-grams.

Unrolled, `smoothing.blend` multiplies each row's terms by the backoff weights of all the longer contexts. An
interpolated method adds those products up. Under the others, the longest context that has a word answers alone.
"""

from foretext.arrays import Array, Words
from foretext.model.smoothing import ADD_K, KNESER_NEY, Smoother
from foretext.model.trie import find
from foretext.model.word_values import DenseValues, SparseValues


class Row:
    """The words seen after one context, their terms, and the context's backoff weight."""

    __slots__ = ("_words", "denominator", "first", "node", "order", "smoother", "terms", "weight")

    def __init__(
        self, order: int, node: int, first: int, terms: SparseValues, denominator: float, weight: float, rule: Smoother
    ) -> None:
        self.order, self.terms, self._words = order, terms, terms.ids.data
        self.node, self.first = node, first  # in the trie: the context, and its first continuation
        self.denominator, self.weight, self.smoother = denominator, weight, rule

    def place(self, word: int) -> int:
        """Where a word stands in the row, or ABSENT."""
        return find(self._words, word, 0, len(self._words))


class Distribution:
    __slots__ = ("_base", "_base_share", "_interpolated", "_shares", "chain", "scale")

    def __init__(self, chain: tuple[Row, ...], scale: float, base: DenseValues, rows: tuple[Row, ...]) -> None:
        """`rows` are those of the chain that have a say, and `base` is what they back off to at last."""
        self.chain = chain  # shortest context first
        self.scale = share = scale  # stupid backoff also pays for the contexts that the model lacks
        self._shares: list[tuple[Row, float]] = []
        for row in reversed(rows):
            self._shares.insert(0, (row, share))
            share *= row.weight
        self._base, self._base_share = base, share
        self._interpolated = chain[0].smoother.rule in (KNESER_NEY, ADD_K)

    def probabilities(self, words: Words) -> Array:
        totals: Array = self._base.values[words] * self._base_share
        kept = float(self._interpolated)
        for row, share in self._shares:
            row.terms.add_to(totals, words, share, kept)
        return totals

    def above(self, floor: float) -> list[Array]:
        """Some ids, among them all whose probability is at least `floor`."""
        if self._interpolated:  # It is an average of the base and the rows, if each is scaled to sum to 1.
            return [self._base.above(floor), *[row.terms.above(floor * (1 - row.weight)) for row, _ in self._shares]]
        rows = [row.terms.above(floor / share) for row, share in self._shares if share]
        return [self._base.above(floor / (self._base_share or 1)), *rows]
