"""A lexicon's word frequencies, in a byte each: code c stands for a share of 10 ** (-c / 25), and 0 for no entry."""

import numpy as np

from foretext.arrays import Array

_STEPS = 25  # for each factor of ten
_SHARES = np.append(0, 10.0 ** (-np.arange(1, 256) / _STEPS))


def frequency_codes(frequencies: Array) -> Array:
    """From counts or shares, with NaN for a word that is not listed. A word listed with none gets the least share."""
    shares = frequencies / (np.nansum(frequencies) or 1)
    codes = np.clip(np.round(-_STEPS * np.log10(np.maximum(shares, _SHARES[-1]))), 1, 255)
    result: Array = np.nan_to_num(codes).astype(np.uint8)
    return result


def lexicon_shares(codes: Array) -> Array:
    return _SHARES.take(codes)
