"""The array type used in annotations, the choice of integer widths, and two look-ups that queries share."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


def index_type(largest: int) -> np.dtype[Any]:
    """The type for offsets and counts up to `largest`."""
    return np.dtype("<u4" if largest < 2**32 else "<u8")


def word_type(vocabulary_size: int) -> np.dtype[Any]:
    return np.dtype("<u2" if vocabulary_size < 2**16 else "<u4")


def looked_up(keys: Array, values: Array, wanted: Array) -> Array:
    """The value of each wanted key, or 0 where the sorted `keys` lack it."""
    if not len(keys):
        return np.zeros(len(wanted))
    places = keys.searchsorted(wanted)
    found: Array = values.take(places, None, None, "clip")
    found[keys.take(places, None, None, "clip") != wanted] = 0.0
    return found


def largest(keys: Array, values: Array, most: int) -> tuple[Array, float]:
    """The keys of the `most` largest values, in no order, and a value that none of the others exceeds."""
    if len(values) <= most:
        return keys, 0.0
    places = values.argpartition(-most - 1)[-most - 1 :]
    return keys.take(places[1:]), float(values[places[0]])
