"""How much each source of suggestions counts. `python -m benchmarks.tune` fits these on development text."""

from typing import NamedTuple

from foretext.model.classes import Adaptation


class Trust(NamedTuple):
    """A tally of n words takes the share `most` x n / (n + `half`) of what the longer contexts left."""

    most: float
    half: float

    def share(self, total: float) -> float:
        return self.most * total / (total + self.half)


class Weights(NamedTuple):
    # The word classes' share against the n-grams, by the longest context that the n-grams know: 0 to 3 or more words
    classes: tuple[float, ...] = (0.7, 0.62, 0.55, 0.45)
    # The words already in the text, after 0, 1 and 2 words of context
    own: tuple[Trust, ...] = (Trust(0.06, 40), Trust(0.3, 2), Trust(0.5, 4))
    own_fading: float = 0.995  # for each later word
    own_dilution: float = 400  # a repeat means less after a common word: `half` grows by this x its frequency
    # The writer's profile, after 1 and 2 words of context
    profile: tuple[Trust, ...] = (Trust(0.3, 30), Trust(0.2, 2.5))
    # Its single words adapt the word classes, which then take this much from the n-grams. A model without classes
    # gives the words themselves `classless` times as much.
    profile_words: Trust = Trust(0.5, 1000)
    classless: float = 0.25
    adaptation: Adaptation = Adaptation(word_prior=20, class_prior=1.5, power=0.75)
    # The neural model's share of the whole, after 0, 1, up to 3, 7 and 15 tokens of text, and after more. These
    # are fitted without a primer, as most models have none. The larger shares that fit with one rank no better.
    neural: tuple[float, ...] = (0.1, 0.3, 0.5, 0.7, 0.8, 0.85)

    def neural_step(self, tokens: int) -> int:
        return min(tokens.bit_length(), len(self.neural) - 1)
