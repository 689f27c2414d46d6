"""The interpolation weights. `python -m benchmarks.tune` fits them on development text.

Each is a share of what the models before it in `LanguageModels.mixture` have left.
"""

from typing import NamedTuple


class Saturating(NamedTuple):
    """A weight that grows with the evidence n, as `most` x n / (n + `half`)."""

    most: float
    half: float

    def at(self, evidence: float) -> float:
        return self.most * evidence / (evidence + self.half)


class Adaptation(NamedTuple):
    """A word's odds are multiplied by ((the writer's uses + a) / (the uses expected + a)) ** `power`.

    Here a is `prior` for a word with a frequency of 1e-4, and grows as the frequency to the power `prior_growth`,
    since writers differ more in their rare words than in their common ones.
    """

    prior: float
    prior_growth: float
    power: float


class Weights(NamedTuple):
    # The profile's triples and pairs. As in Witten-Bell smoothing, the evidence is the uses of the context for each
    # distinct word after it.
    user_triples: Saturating = Saturating(0.85, 5)
    user_pairs: Saturating = Saturating(0.8, 8)
    # The profile's novel words take a share of the probability of an unknown word, which grows with their uses.
    user_novel: Saturating = Saturating(0.7, 20)
    # Its other words adapt the network, or if there is none, are a model of their own.
    adaptation: Adaptation = Adaptation(prior=0.5, prior_growth=0.6, power=0.8)
    adapted_network: Saturating = Saturating(0.5, 1000)  # it then takes this much more from the n-grams
    user_words: Saturating = Saturating(0.125, 1000)
    # The pretrained model, after 0, 1, up to 3, 7 and 15 tokens of text, and after more. These are fitted without a
    # primer, as most models have none.
    pretrained: tuple[float, ...] = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9)
    # The text's own triples, pairs, words and novel words, by how many it has
    cache_triples: Saturating = Saturating(0.4, 4)
    cache_pairs: Saturating = Saturating(0.2, 2)
    cache_dilution: float = 400  # a pair means less after a common word: its count is divided by 1 + this x frequency
    # Its words take a share of the probability that an uncommon word comes, and its novel words of an unknown one.
    cache_words: Saturating = Saturating(0.15, 100)
    cache_novel: Saturating = Saturating(0.6, 2)
    least_unknown: float = 0.002  # a model that kept every word has not learned how often a new one comes
    # The network, by the longest context that the n-grams know: 0 to 3 or more tokens. Likelihood alone asks for
    # about 0.9 throughout, but that gets the first word right less often.
    network: tuple[float, ...] = (0.9, 0.8, 0.75, 0.7)
    classes: tuple[float, ...] = (0.7, 0.62, 0.55, 0.45)
    # The lexicon's frequencies, by the reciprocal of the corpus's millions of tokens
    lexicon: Saturating = Saturating(0.2, 4)
