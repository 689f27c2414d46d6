"""Which language models one model file gives, and how each is weighted. This is the only place that knows them all."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

from foretext.arrays import Array
from foretext.lm.cache import NgramCache, NovelWordCache, OfMessage, WordCache
from foretext.lm.classes import CLASSES, ClassModel
from foretext.lm.mixture import Component, Mixture, State
from foretext.lm.network import ROWS, NetworkModel
from foretext.lm.ngrams import NgramModel, NgramPrediction
from foretext.lm.prediction import ContextFree, Counted, Dense, Prediction
from foretext.lm.weights import Weights
from foretext.model.frequencies import word_frequencies
from foretext.model.model import Model
from foretext.model.smoothing import KNESER_NEY, STORED

if TYPE_CHECKING:
    from foretext.lm.pretrained.words import PretrainedModel
    from foretext.lm.user import UserWords

NGRAMS, NETWORK, TEXT, PROFILE, PRETRAINED = "n-grams", "network", "this text", "your profile", "neural model"
MESSAGE = "the message being answered"
_LEAST_WEIGHT = 0.005  # a model with less is not worth its time


class LanguageModels:
    def __init__(self, model: Model, plain: bool, weights: Weights) -> None:
        self.model, self._plain, self.weights = model, plain, weights
        self._ngrams, arrays = NgramModel(model), model.container.arrays
        self._network = NetworkModel(model, self.frequencies) if ROWS in arrays and not plain else None
        self._classes = ClassModel(model) if CLASSES in arrays and not plain else None

    @cached_property
    def frequencies(self) -> Array:
        return word_frequencies(self.model)

    def mixture(self, user: "UserWords | None" = None, pretrained: "PretrainedModel | None" = None) -> Mixture:
        """The pretrained model reads the text too, so it takes from the caches' shares, but not from the profile's."""
        user = user if user and user.uses else None
        components = self._user_phrases(user) if user else []
        if pretrained:
            components.append(Component(PRETRAINED, pretrained, self._by_length))
        if not self._plain:
            components += self._caches()
        if user and not self._network:
            uses = sum(user.uses.values())
            components.append(
                Component(PROFILE, ContextFree(user.known_words()), lambda *_: self.weights.user_words.at(uses))
            )
        # Under backoff, words that followed a context equally often tie. Interpolation tells them apart by itself.
        tie_breaks = None if self.model.smoothers[0].rule in (KNESER_NEY, STORED) else self.frequencies
        return Mixture(components + self.corpus_models(user), self.model.levels[1].words, tie_breaks)

    def corpus_models(self, user: "UserWords | None" = None) -> list[Component]:
        network, components = self._network, []
        if network:
            uses = sum(user.uses.values()) if user else 0
            if user:
                network = network.adapted(user.counts(), self.weights.adaptation)
            components.append(Component(NETWORK, network, lambda _, rest: self._network_weight(rest, uses)))
        if self._classes:
            components.append(
                Component("word classes", self._classes, lambda _, rest: self.weights.classes[self._known(rest)])
            )
        if self.model.has_lexicon and not self._plain:
            share = self.weights.lexicon.at(1e6 / self.model.container.header["tokens"])
            if share >= _LEAST_WEIGHT:
                unigrams = ContextFree(Dense(self.model.levels[1].words, self.frequencies))
                components.append(Component("word frequencies", unigrams, lambda *_: share, private=False))
        return [*components, Component(NGRAMS, self._ngrams, lambda *_: 1.0, private=False)]

    def _user_phrases(self, user: "UserWords") -> list[Component]:
        from foretext.lm.user import UserNgrams

        return [
            Component(PROFILE, UserNgrams(user, 3), lambda seen, _: self.weights.user_triples.at(_per_word(seen))),
            Component(PROFILE, UserNgrams(user, 2), lambda seen, _: self.weights.user_pairs.at(_per_word(seen))),
            Component(
                PROFILE,
                ContextFree(user.novel_words()),
                lambda seen, rest: self.weights.user_novel.at(seen.total) * self._unknown(rest),
            ),
        ]

    def _caches(self) -> list[Component]:
        model, words = self.model, WordCache(self.model, self.frequencies)
        return [
            Component(TEXT, NgramCache(model, 3), lambda seen, _: self.weights.cache_triples.at(seen.total)),
            Component(TEXT, NgramCache(model, 2), self._diluted),
            Component(MESSAGE, OfMessage(words), lambda _, rest: 0.1 * _outside(words.common, rest)),
            Component(
                MESSAGE, OfMessage(NovelWordCache(model, self.frequencies)), lambda _, rest: 0.3 * self._unknown(rest)
            ),
            Component(
                TEXT, words, lambda seen, rest: self.weights.cache_words.at(seen.total) * _outside(words.common, rest)
            ),
            Component(
                TEXT,
                NovelWordCache(model, self.frequencies),
                lambda seen, rest: self.weights.cache_novel.at(seen.total) * self._unknown(rest),
            ),
        ]

    def _known(self, rest: State) -> int:
        """How many tokens of context the n-grams know, up to 3."""
        return min(len(cast(NgramPrediction, rest.parts[-1][2]).chain) - 1, 3)

    def _network_weight(self, rest: State, uses: float) -> float:
        share = self.weights.network[self._known(rest)]
        return share + (1 - share) * self.weights.adapted_network.at(uses)

    def _unknown(self, rest: State) -> float:
        return max(rest.probability(self.model.vocabulary.unknown), self.weights.least_unknown)

    def _diluted(self, seen: Counted, rest: State) -> float:
        last = rest.context.safe_tokens[-1]
        frequency = float(self.frequencies[last]) if isinstance(last, int) else 0.0
        return self.weights.cache_pairs.at(seen.total / (1 + self.weights.cache_dilution * frequency))

    def _by_length(self, _: Prediction, rest: State) -> float:
        shares = self.weights.pretrained
        return shares[min(max(len(rest.context.tokens) - 1, 0).bit_length(), len(shares) - 1)]


def _outside(words: Array, rest: State) -> float:
    """The probability of any other word."""
    return 1 - float(rest.probabilities(words).sum())


def _per_word(seen: Counted) -> float:
    """A context's uses for each distinct word after it. A word that is not listed was used about once."""
    return seen.total / (len(seen.counts) + seen.total - sum(seen.counts.values()))
