"""Weigh the sources of one query: n-grams, word classes, the text's own words, the profile and the neural model."""

from typing import TYPE_CHECKING

from foretext.model.distribution import Distribution
from foretext.model.model import Model
from foretext.predict.memory import Memory, OwnWords
from foretext.predict.query import Passage
from foretext.predict.ranking import Sources
from foretext.predict.weights import Weights

if TYPE_CHECKING:
    from foretext.lm.pretrained.words import NeuralWords
    from foretext.predict.personal import Habits


class Mixer:
    def __init__(self, model: Model, weights: Weights, plain: bool, neural: "NeuralWords | None") -> None:
        self._span, self.weights, self._neural = model.reader.span, weights, neural
        self._own = None if plain else OwnWords(model, weights)
        self.classes = None if plain else model.classes

    def mix(
        self, passage: Passage, ngrams: Distribution, prefix: str, habits: "Habits | None"
    ) -> tuple[Sources, Memory]:
        """A word's probability is the sum of what the sources and the memory give it."""
        weights, own, memory = self.weights, self._own, Memory(prefix, self._span(prefix))
        # The neural model reads the text too, so it takes its share from the text's own words, but not the profile's.
        neural = weights.neural[weights.neural_step(len(passage.words) - 1)] if self._neural else 0.0
        if own:
            own.add_phrases(memory, passage, 1 - neural)
        if habits:
            habits.add_phrases(memory, passage.words, prefix)
        if own:
            own.add_words(memory, passage, 1 - neural, prefix != "")
        classes, personal = (habits.classes, habits.share) if habits else (self.classes, 0.0)
        left = memory.left
        sources: Sources = [(left, ngrams)]
        if classes:
            share, given = weights.classes[min(len(ngrams.chain), 4) - 1], classes.given(passage.context)
            share += personal * (1 - share)
            sources = [(left * (1 - share), ngrams), (left * share, given)]
            if habits:
                memory.give(habits.novel(prefix), left * share * given.novel_worth())
        elif habits and personal:
            share = personal * weights.classless
            sources = [(left * (1 - share), ngrams), (left * share, habits.words)]
            memory.give(habits.novel(prefix), left * share * habits.word_worth)
        if self._neural:
            sources = self._neural.mix(sources, memory, passage, prefix, neural, habits.version if habits else 0)
        return sources, memory
