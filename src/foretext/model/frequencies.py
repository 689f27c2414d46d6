"""How common each word is, by the corpus and by the lexicon, if the model has one.

A lexicon's frequency takes a byte: code c stands for a share of 10 ** (-c / 25), and 0 for a word that is not listed.
"""

import numpy as np

from foretext.arrays import Array
from foretext.model.base import CODES, BackoffModel
from foretext.model.layout import require

_STEPS = 25  # for each factor of ten
_SHARES = np.append(0, 10.0 ** (-np.arange(1, 256) / _STEPS))
_LEXICON_TOKENS = 10_000_000  # a lexicon's frequencies count as a corpus of this size


def frequency_codes(frequencies: Array) -> Array:
    """From counts or shares, with NaN for a word that is not listed. A word listed with none gets the least share."""
    shares = frequencies / (np.nansum(frequencies) or 1)
    codes = np.clip(np.round(-_STEPS * np.log10(np.maximum(shares, _SHARES[-1]))), 1, 255)
    result: Array = np.nan_to_num(codes).astype(np.uint8)
    return result


def word_frequencies(model: BackoffModel) -> Array:
    """Each word's share of running text."""
    codes = model.container.arrays.get(CODES)
    if codes is None:
        return model.frequencies
    require(codes.shape == (model.vocabulary.size,), "lexicon")
    counts: Array = model.word_counts + (_LEXICON_TOKENS * _SHARES).take(codes)
    counts /= counts.sum()
    return counts
