"""How much say each source has in the mixture. Each takes a share of what the sources above it have left.

The profile, the text, the message and the pretrained model all get theirs in one way, from a logistic gate:

    share = MOST x sigmoid(the gate's coefficients . the evidence)

`python -m benchmarks.tune` fits the coefficients on development text, and writes them to data/gates.json.
"""

import json
import os
from functools import cache
from math import exp
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.text.language import DATA

GATES = os.path.join(DATA, "gates.json")
MOST = 0.95


class Situation(NamedTuple):
    """The evidence that every gate sees. Counts and probabilities are logarithms."""

    text_tokens: float
    message_tokens: float
    profile_tokens: float
    known_context: float  # the tokens of context that the n-grams know
    backoff: float  # the weight that they leave to shorter contexts
    last_frequency: float  # of the last token: what followed a common word before means little
    unknown: float  # the probability, by the model file alone, of a word outside its vocabulary
    uncommon: float  # and of one that is no mark or function word
    pretrained: float  # 1 if the pretrained model has a say
    own_model: float  # 1 if the model file is not an included one
    own_record: float  # if so, how well its n-grams have predicted the last few tokens


class Support(NamedTuple):
    """What one source's prediction rests on, likewise."""

    total: float = 0.0  # the uses of the context
    distinct: float = 0.0  # the words that followed it. As in Witten-Bell smoothing, few words make it reliable.
    order: float = 0.0  # of the longest match
    confidence: float = 0.0  # the pretrained model's largest probability, or how well the message's words fit here


class Gate(NamedTuple):
    """Each list has a number for each field of Situation, and then of Support."""

    bias: float
    coefficients: list[float]
    least: list[float]  # Evidence is held within the range that the gate was fitted on.
    most: list[float]

    def share(self, logit: float, support: Support) -> float:
        """`logit` is this gate's from `situation_logits`."""
        for place, value in enumerate(support, len(Situation._fields)):
            least, most = self.least[place], self.most[place]
            logit += self.coefficients[place] * (least if value < least else most if value > most else value)
        return MOST / (1 + exp(-logit))


@cache
def gates() -> dict[str, Gate]:
    with open(GATES, encoding="utf-8") as file:
        return {name: Gate(**fields) for name, fields in json.load(file).items()}


def situation_logits(situation: Situation) -> dict[str, float]:
    """Each gate's bias, with what the situation adds to it."""
    biases, coefficients, least, most = _stacked_gates()
    logits = biases + np.vecdot(coefficients, np.minimum(np.maximum(np.array(situation), least), most))
    return dict(zip(gates(), logits.tolist(), strict=True))


@cache
def _stacked_gates() -> list[Array]:
    biases, *lists = map(np.array, zip(*gates().values(), strict=True))
    return [biases, *(each[:, : len(Situation._fields)].copy() for each in lists)]


# The models within one file have fixed shares.


class Saturating(NamedTuple):
    """A weight that grows with the evidence n, as `most` x n / (n + `half`)."""

    most: float
    half: float

    def at(self, evidence: float) -> float:
        return self.most * evidence / (evidence + self.half)


# The network, by the longest context that the n-grams know: 0 to 3 or more tokens. Likelihood alone asks for about 0.9
# throughout, but that gets the first word right less often.
NETWORK_SHARES = (0.9, 0.8, 0.75, 0.7)
CLASS_SHARES = (0.7, 0.62, 0.55, 0.45)
ADAPTED_NETWORK = Saturating(0.5, 1000)  # by the profile's tokens, it takes this much more from the n-grams
USER_WORDS = Saturating(0.125, 1000)  # with no network to adapt, the profile's words are a model of their own
LEXICON = Saturating(0.2, 4)  # its frequencies, by the reciprocal of the corpus's millions of tokens
