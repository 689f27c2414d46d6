"""Group words that follow the same words, by predictive exchange (Uszkoreit and Brants's one-sided clustering)."""

import numpy as np

from foretext.arrays import Array
from foretext.jit import kernel

_NEIGHBOURS = 4096  # only the commonest left neighbours are told apart
_ROUNDS = 6


def word_classes(tokens: Array, ranks: Array, classes: int) -> Array:
    """Each word's class. `ranks` orders words by frequency; the commonest get half of the classes, one each."""
    alone = classes // 2
    shared = classes - alone
    ranked = ranks[tokens]
    pairs, counts = np.unique(ranked[1:] << 32 | np.minimum(ranked[:-1], _NEIGHBOURS), return_counts=True)
    starts = pairs.searchsorted(np.arange(alone, max(len(ranks), alone) + 1) << 32)
    groups = np.arange(len(starts) - 1) % shared
    neighbours = pairs & 0xFFFFFFFF
    together = np.zeros((_NEIGHBOURS + 1, shared), np.int64)
    np.add.at(together, (neighbours[starts[0] :], np.repeat(groups, np.diff(starts))), counts[starts[0] :])
    sizes = together.sum(axis=0)
    n = np.arange(sizes.sum() + 1)
    for _ in range(_ROUNDS):
        _exchange(starts, neighbours, counts, groups, together, sizes, n * np.log(np.maximum(n, 1)))
    by_rank: Array = np.append(np.arange(alone), alone + groups)[: len(ranks)]
    return np.unique(by_rank, return_inverse=True)[1][ranks]


@kernel
def _exchange(
    starts: Array, neighbours: Array, counts: Array, groups: Array, together: Array, sizes: Array, n_log_n: Array
) -> None:
    """Move each word to the group that most raises sum N(v, c) log N(v, c) - sum N(c) log N(c)."""
    gains = np.empty(len(sizes))
    for word in range(len(groups)):
        own, total = groups[word], 0
        for i in range(starts[word], starts[word + 1]):
            together[neighbours[i], own] -= counts[i]
            total += counts[i]
        sizes[own] -= total
        for group in range(len(sizes)):
            gains[group] = n_log_n[sizes[group]] - n_log_n[sizes[group] + total]
        for i in range(starts[word], starts[word + 1]):
            row = together[neighbours[i]]
            for group in range(len(sizes)):
                gains[group] += n_log_n[row[group] + counts[i]] - n_log_n[row[group]]
        groups[word] = best = gains.argmax()
        sizes[best] += total
        for i in range(starts[word], starts[word + 1]):
            together[neighbours[i], best] += counts[i]
