"""A span of the vocabulary cut into a few thousand slots, so that a query can bound every word's probability at once.

The commonest words have a slot each. The others share slots: by class if the model has classes, and else by id.
"""

from collections.abc import Callable

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.context import Span
from foretext.model.rows import Row

_FEWEST_ALONE, _MOST_ALONE, _SHARED = 384, 4096, 1024
_CHECKED = 48  # marks and stand-ins are among the very commonest tokens


class Groups:
    def __init__(self, span: Span, ids: Array, counts: Array, classes: Array | None, is_word: Callable[[int], bool]):
        self.span = span
        self.bounds: Cache[Row, Array] = Cache()  # of the chains that end in long rows
        ids, counts = ids[slice(*span)], counts[slice(*span)]
        alone = min(len(ids), max(_FEWEST_ALONE, min(len(ids) // 32, _MOST_ALONE)))
        ranked = (-counts).argpartition([min(_CHECKED, alone) - 1, alone - 1])
        wordy = np.array(list(map(is_word, ids[ranked[:_CHECKED]].tolist())))
        ranked[:_CHECKED] = ranked[wordy.argsort(kind="stable")]
        self.marks = len(wordy) - int(wordy.sum())  # so many of the first slots hold no word
        self.alone: list[int] = ids[ranked[:alone]].tolist()  # the token in each slot that is not shared
        rest = ranked[alone:]
        labels = (rest * _SHARED // len(ids) if classes is None else classes[ids[rest]]).astype(np.uint16)
        rest, sizes = rest[labels.argsort(kind="stable")], np.bincount(labels)
        sizes = np.append(np.ones(alone, np.intp), sizes[sizes > 0])
        places = np.append(ranked[:alone], rest)
        self.size = len(sizes)
        self.members, self.starts = ids[places], np.append(0, sizes.cumsum())  # slot s holds starts[s] to starts[s + 1]
        self.slots = np.empty(len(ids), np.intp)  # that of word span[0] + i
        self.slots[places] = np.repeat(np.arange(self.size), sizes)

    def largest(self, values: Array) -> Array:
        """For each slot, the largest of its words' values."""
        result: Array = np.maximum.reduceat(values.take(self.members), self.starts[:-1]).astype(np.float32)
        return result
