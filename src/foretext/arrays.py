"""The array type used in annotations, the choice of integer widths, and the choice of the largest few."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
Words = Array | slice  # word ids: an array of np.intp, or a range with both its ends


def index_type(largest: int) -> np.dtype[Any]:
    """The type for offsets and counts up to `largest`."""
    return np.dtype("<u4" if largest < 2**32 else "<u8")


def word_type(vocabulary_size: int) -> np.dtype[Any]:
    return np.dtype("<u2" if vocabulary_size < 2**16 else "<u4")


def largest(keys: Array, values: Array, most: int) -> Array:
    """The keys of the `most` largest values, in no order."""
    return keys if len(values) <= most else keys.take(values.argpartition(-most)[-most:])
