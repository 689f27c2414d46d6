"""How much each source of suggestions counts. `python -m benchmarks.tune` fits these on development text."""

from typing import NamedTuple


class Trust(NamedTuple):
    """A tally of n words takes the share `most` x n / (n + `half`) of what the longer contexts left."""

    most: float
    half: float

    def share(self, total: float) -> float:
        return self.most * total / (total + self.half)


class Weights(NamedTuple):
    # The word classes' share against the n-grams, by the longest context that the n-grams know: 0 to 3 or more words
    classes: tuple[float, ...] = (0.5, 0.5, 0.45, 0.35)
    # The words already in the text, after 0, 1 and 2 words of context
    own: tuple[Trust, ...] = (Trust(0.06, 10), Trust(0.3, 2), Trust(0.5, 2))
    own_fading: float = 0.99  # for each later word
    own_dilution: float = 200  # a repeat means less after a common word: `half` grows by this x its frequency
    # The writer's profile, likewise
    profile: tuple[Trust, ...] = (Trust(0.15, 3000), Trust(0.3, 30), Trust(0.3, 5))


# The neural model's share against the n-grams and classes, after up to this many tokens of text, and after more
NEURAL_STEPS = (0, 1, 3, 7, 15)
NEURAL = (0.1, 0.3, 0.5, 0.6, 0.7, 0.8)
