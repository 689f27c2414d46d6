"""Quantisation: a level's two or three counts for each n-gram become one byte, which indexes a shared codebook."""

import numpy as np

from foretext.arrays import Array
from foretext.model.trie import WIDE

_ROUNDS = 12


def quantized_columns(order: int, counts: dict[str, Array]) -> dict[str, Array]:
    """N-grams with a count of WIDE or more stay exact."""
    wide = np.maximum.reduce(list(counts.values())) >= WIDE
    shape = (WIDE,) * len(counts)
    cells = np.ravel_multi_index([each[~wide] for each in counts.values()], shape)
    uses = np.bincount(cells)
    distinct = np.flatnonzero(uses)
    book, nearest = _codebook(np.transpose(np.unravel_index(distinct, shape)), uses[distinct])
    code_of = np.zeros(len(uses), np.uint8)
    code_of[distinct] = nearest
    codes = np.full(len(wide), WIDE, np.uint8)
    codes[~wide] = code_of[cells]
    columns: dict[str, Array] = {f"{order}.codes": codes, f"{order}.wide_at": np.flatnonzero(wide)}
    for (name, values), entries in zip(counts.items(), book.T, strict=True):
        columns[f"{order}.{name}.book"] = np.pad(entries, (0, 256 - len(entries))).astype(np.uint8)
        columns[f"{order}.{name}.wide"] = values[wide]
    return columns


def _codebook(points: Array, uses: Array) -> tuple[Array, Array]:
    """k-means on the logarithms, weighted by how often a query meets each point. Returns the book and the codes."""
    if len(points) <= WIDE:
        return points, np.arange(len(points))
    weights, logs = uses * points[:, 0], np.log1p(points, dtype=np.float32)
    book = points[np.random.default_rng(0).choice(len(points), WIDE, replace=False, p=weights / weights.sum())]
    for remaining in range(_ROUNDS, -1, -1):
        centres = np.log1p(book, dtype=np.float32)
        nearest = ((centres**2).sum(axis=1) - 2 * logs @ centres.T).argmin(axis=1)
        if remaining:
            mass = np.bincount(nearest, weights, WIDE)
            sums = np.transpose([np.bincount(nearest, weights * column, WIDE) for column in logs.T])
            book[mass > 0] = np.expm1(sums[mass > 0] / mass[mass > 0, None]).round()
    return book, nearest
