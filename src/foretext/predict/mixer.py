"""Weigh the sources of one query: n-grams, word classes, the text's own words, the profile and the neural model."""

from typing import TYPE_CHECKING

from foretext.model.distribution import Distribution
from foretext.model.model import Model
from foretext.predict.memory import Memory, OwnWords
from foretext.predict.query import Query, QueryReader
from foretext.predict.ranking import Mixture, Source
from foretext.predict.weights import Weights

if TYPE_CHECKING:
    from foretext.predict.neural.words import NeuralWords
    from foretext.predict.personal import Habits


class Mixer:
    def __init__(self, model: Model, queries: QueryReader, weights: Weights, plain: bool, neural: "NeuralWords | None"):
        self._queries, self.weights, self._neural = queries, weights, neural
        self._own = None if plain else OwnWords(model, weights)
        self.classes = None if plain else model.classes

    def mix(self, query: Query, ngrams: Distribution, prefix: str, habits: "Habits | None") -> tuple[Mixture, Memory]:
        weights, own, memory = self.weights, self._own, Memory()
        # The neural model reads the text too, so it takes its share from the text's own words, but not the profile's.
        neural = weights.neural[weights.neural_step(len(query.words) - 1)] if self._neural else 0.0
        if own:
            words = self._queries.repeatable(query)
            own.add_phrases(memory, words, 1 - neural)
        if habits:
            habits.add_phrases(memory, query.words, prefix)
        if own:
            own.add_words(memory, words, 1 - neural)
        mixture = Mixture(self._sources(query, ngrams, prefix, habits, memory), memory.probabilities())
        if self._neural:
            mixture = self._neural.mix(mixture, query, prefix, neural, habits.version if habits else 0)
        return mixture, memory

    def _sources(
        self, query: Query, ngrams: Distribution, prefix: str, habits: "Habits | None", memory: Memory
    ) -> list[tuple[float, Source]]:
        """They share what the tallies have left."""
        classes, personal, left = (
            habits.classes if habits else self.classes,
            habits.share if habits else 0.0,
            memory.left,
        )
        if classes:
            share, given = self.weights.classes[min(len(ngrams.chain), 4) - 1], classes.given(query.context)
            share += personal * (1 - share)
            if habits:
                memory.give(1, habits.novel(prefix), left * share * given.novel_worth())
            return [(left * (1 - share), ngrams), (left * share, given)]
        if habits and personal:
            share = personal * self.weights.classless
            memory.give(1, habits.novel(prefix), left * share * habits.word_worth)
            return [(left * (1 - share), ngrams), (left * share, habits.words)]
        return [(left, ngrams)]
