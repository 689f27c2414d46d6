"""The array type used in annotations, and the choice of integer widths."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


def index_type(largest: int) -> np.dtype[Any]:
    """The type for offsets and counts up to `largest`."""
    return np.dtype("<u4" if largest < 2**32 else "<u8")


def word_type(vocabulary_size: int) -> np.dtype[Any]:
    return np.dtype("<u2" if vocabulary_size < 2**16 else "<u4")
