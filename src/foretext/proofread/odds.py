"""Which rival was meant, and the odds that any was, against what was written.

    a rival's score = the ranking's coefficients . its evidence
    log odds        = the detection's coefficients . the best rival's evidence, and the writer's sloppiness

The plain noisy channel would take the language model's gain less the slip's cost for both. Instead,
`python -m benchmarks.tune_proofreading` fits them, for each kind of word, and writes data/proofreading.json.
"""

import json
import os
from functools import cache
from operator import mul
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
    confused: float  # the language lists the pair, or the word is written twice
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
    doubled: float  # it differs only in which letters are doubled
    ending: float  # its ending differs, after a stem of three letters or more
    length_gain: float  # in letters
    possessive: float  # the rival has an apostrophe and an s
    closer_variant: float  # of a British and an American spelling, it is nearer to what was written
    compound: float  # what was written is two words run together, as many a term is
    derived: float  # or a word with a beginning or an ending
    near: float  # the cost, for each letter
    bias: float = 1.0


@cache
def coefficients() -> dict[str, dict[str, float]]:
    """For "word ranking", "non-word detection" and so on: one for each field of Evidence."""
    with open(COEFFICIENTS, encoding="utf-8") as file:
        found: dict[str, dict[str, float]] = json.load(file)
    return found


def weighed(name: str, evidence: Evidence) -> float:
    return float(sum(map(mul, map(coefficients()[name].__getitem__, evidence._fields), evidence)))
