"""The odds that a rival was meant, against what was written.

    log odds = the coefficients . the evidence

The plain noisy channel would add the language model's gain to -cost. `python -m benchmarks.tune_proofreading` fits the
coefficients instead, for real words and for non-words apart, and writes them to data/proofreading.json.
"""

import json
import os
from functools import cache
from typing import NamedTuple

from foretext.text.language import DATA

COEFFICIENTS = os.path.join(DATA, "proofreading.json")


class Evidence(NamedTuple):
    """Gains, fits and frequencies are logarithms."""

    ngram_gain: float  # the rival's probability over that of what was written
    ngram_gain_after: float  # the same for the tokens that follow
    network_gain: float
    network_gain_after: float
    cost: float  # of the slip
    written_fit: float  # how much likelier the text is as written than its words' frequencies alone would make it
    written_frequency: float
    frequency: float
    length: float
    confused: float  # the language lists the pair
    same_sound: float
    same_letters: float  # only accents or apostrophes differ
    same_start: float
    longer: float  # the rival only adds an ending
    shorter: float
    joins: float  # it takes out a space
    splits: float
    capital_inside: float  # what was written has a capital, and opens no sentence
    capital_first: float
    lacks_capital: float  # it is a name, written with a small letter
    needs_capital: float  # the rival is a name, and no capital was written
    both_names: float
    hyphenated: float
    bias: float = 1.0


@cache
def coefficients() -> dict[str, dict[str, float]]:
    """For "word" and for "non-word": one for each field of Evidence, and one for `sloppiness`."""
    with open(COEFFICIENTS, encoding="utf-8") as file:
        found: dict[str, dict[str, float]] = json.load(file)
    return found


def log_odds(kind: str, evidence: Evidence) -> float:
    own = coefficients()[kind]
    return sum(own[name] * value for name, value in zip(evidence._fields, evidence, strict=True))
