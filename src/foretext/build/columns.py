"""A level's columns in their narrow form, as pieces that `pack` joins."""

import numpy as np

from foretext.arrays import Array
from foretext.model.trie import WIDE


def count_column(order: int, name: str, counts: Array) -> dict[str, Array]:
    wide_at = np.flatnonzero(counts >= WIDE)
    codes = counts.astype(np.uint8)
    codes[wide_at] = WIDE
    return {f"{order}.{name}.codes": codes, f"{order}.{name}.wide_at": wide_at, f"{order}.{name}.wide": counts[wide_at]}


def fan_column(order: int, fan: Array) -> dict[str, Array]:
    """How many continuations each n-gram has."""
    return {f"{order}.fan": fan.astype(np.min_scalar_type(int(fan.max(initial=0))))}
