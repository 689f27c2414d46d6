"""Which language models one model file gives, and how each is weighted. This is the only place that knows them all."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

from foretext.arrays import Array
from foretext.lm.cache import NgramCache, NovelWordCache, OfMessage, WordCache
from foretext.lm.classes import CLASSES, ClassModel
from foretext.lm.evidence import Gated, Observer
from foretext.lm.mixture import Component, Mixture, State
from foretext.lm.network import NetworkModel
from foretext.lm.ngrams import NgramModel, NgramPrediction
from foretext.lm.prediction import ContextFree, Dense, LanguageModel
from foretext.lm.weights import ADAPTED_NETWORK, CLASS_SHARES, LEXICON, NETWORK_SHARES, USER_WORDS
from foretext.model.frequencies import word_frequencies
from foretext.model.model import Model
from foretext.model.smoothing import KNESER_NEY, STORED
from foretext.model.transformer import ROWS
from foretext.model.vocabulary import FIRST_WORD

if TYPE_CHECKING:
    from foretext.lm.pretrained.words import PretrainedModel
    from foretext.lm.user import UserWords

NGRAMS, NETWORK, TEXT, PROFILE, PRETRAINED = "n-grams", "network", "this text", "your profile", "neural model"
MESSAGE = "the message being answered"
_FREQUENT = 1e-3  # a word this common is no likelier for having been used
_LEAST_WEIGHT = 0.005  # a model with less is not worth its time


class LanguageModels:
    def __init__(self, model: Model, plain: bool) -> None:
        self.model, self.plain = model, plain
        self.ids = np.arange(model.vocabulary.size)
        self._ngrams, arrays = NgramModel(model), model.container.arrays
        self.network = NetworkModel(model, self.frequencies) if ROWS in arrays and not plain else None
        self._classes = ClassModel(model) if CLASSES in arrays and not plain else None

    @cached_property
    def frequencies(self) -> Array:
        return word_frequencies(self.model)

    def mixture(self, user: "UserWords | None" = None, pretrained: "PretrainedModel | None" = None) -> Mixture:
        """Each source stands under the name of its gate, and takes its share before those below it."""
        user = user if user and user.uses else None
        uses, sources = user.total if user else 0, dict[str, tuple[str, LanguageModel]]()
        if user:
            from foretext.lm.user import UserNgrams, UserRepeats

            sources["profile repeats"] = PROFILE, UserRepeats(user)
            sources["profile triples"] = PROFILE, UserNgrams(user, 3)
            sources["profile pairs"] = PROFILE, UserNgrams(user, 2)
            sources["profile novel words"] = PROFILE, ContextFree(user.novel_words())
        if pretrained:
            sources["pretrained"] = PRETRAINED, pretrained.adapted(user.ratios) if user else pretrained
        if not self.plain:
            sources |= self._caches
        components = [
            Component(name, model, Gated(gate, self._observer, uses, pretrained is not None))
            for gate, (name, model) in sources.items()
        ]
        if user and not self.network:
            components.append(Component(PROFILE, ContextFree(user.known_words()), lambda *_: USER_WORDS.at(uses)))
        # Under backoff, words that followed a context equally often tie. Interpolation tells them apart by itself.
        tie_breaks = None if self.model.smoothers[0].rule in (KNESER_NEY, STORED) else self.frequencies
        read_ahead = self.network.read if self.network else None
        return Mixture(components + self.corpus_models(user), self.ids, tie_breaks, read_ahead)

    def corpus_models(self, user: "UserWords | None" = None) -> list[Component]:
        network, components = self.network, []
        if network:
            uses = user.total if user else 0
            if user:
                network = network.adapted(user.ratios)
            components.append(Component(NETWORK, network, lambda _, rest: self._network_weight(rest, uses)))
        if self._classes:
            components.append(Component("word classes", self._classes, lambda _, rest: CLASS_SHARES[self._known(rest)]))
        if self.model.has_lexicon and not self.plain:
            share = LEXICON.at(1e6 / self.model.container.header["tokens"])
            if share >= _LEAST_WEIGHT:
                unigrams = ContextFree(Dense(self.frequencies))
                components.append(Component("word frequencies", unigrams, lambda *_: share, private=False))
        return [*components, Component(NGRAMS, self._ngrams, lambda *_: 1.0, private=False)]

    @cached_property
    def _caches(self) -> dict[str, tuple[str, LanguageModel]]:
        words, novel = WordCache(self.model, self._common), NovelWordCache(self.model, self._common)
        return {
            "text triples": (TEXT, NgramCache(3)),
            "text pairs": (TEXT, NgramCache(2)),
            "message words": (MESSAGE, OfMessage(words, self.frequencies)),
            "text words": (TEXT, words),
            "message novel words": (MESSAGE, OfMessage(novel, self.frequencies)),
            "text novel words": (TEXT, novel),
        }

    @cached_property
    def _common(self) -> Array:
        """The ids of the markers, the marks and the function words."""
        common = self.frequencies > _FREQUENT
        common[:FIRST_WORD], common[self.model.vocabulary.unknown] = True, False
        return np.flatnonzero(common)

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self.model, self.frequencies, self._common)

    def _known(self, rest: State) -> int:
        """How many tokens of context the n-grams know, up to 3."""
        return min(len(cast(NgramPrediction, rest.parts[-1][2]).chain) - 1, 3)

    def _network_weight(self, rest: State, uses: float) -> float:
        share = NETWORK_SHARES[self._known(rest)]
        return share + (1 - share) * ADAPTED_NETWORK.at(uses)
