"""Collect a partition's records from every block. One that is too large has its equal records merged as they come."""

from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.build.store import Stored
from foretext.errors import ForetextError
from foretext.model.vocabulary import END


class Slice(NamedTuple):
    records: Stored
    first: int
    end: int


def gather(slices: list[Slice], order: int, min_lines: int, most: int) -> tuple[Array, Array]:
    """At most `most` records in the text's order, and how many each stands for (empty if each is one)."""
    if sum(end - first for _, first, end in slices) <= most:
        return np.concatenate([each.records.read("records", *each[1:]) for each in slices]), np.zeros(0, np.int64)
    parts: list[Array] = []
    weights: list[Array] = []
    held, stride = 0, max(most // 8, 1)
    for stored, first, end in slices:
        for start in range(first, end, stride):
            parts.append(stored.read("records", start, min(start + stride, end)))
            weights.append(np.ones(len(parts[-1]), np.int64))
            held += len(parts[-1])
            if held > most - stride:
                merged, weight = _merge(np.concatenate(parts), np.concatenate(weights), order, min_lines)
                parts, weights, held = [merged], [weight], len(merged)
                if held > most - 2 * stride:
                    raise ForetextError(
                        f"One pair of words has over {held:,} different continuations, too many for this much memory. "
                        "Raise --memory, or lower --order or --vocabulary-size."
                    )
    return np.concatenate(parts), np.concatenate(weights)


def _merge(records: Array, weights: Array, order: int, min_lines: int) -> tuple[Array, Array]:
    """Equal records become one, or one for each of their first `min_lines` lines."""
    for n in range(2, order + 1):  # what follows </s> belongs to another sentence
        records[records[:, n - 1] == END, n] = END
    places = np.lexsort(records[:, : order + 1].T)
    records, weights = records[places], weights[places]
    differs = np.append(True, (records[1:, : order + 1] != records[:-1, : order + 1]).any(axis=1))
    if min_lines > 1:
        new_line = differs | np.append(True, records[1:, -1] != records[:-1, -1])
        seen = new_line.cumsum()
        differs = new_line & (seen - np.maximum.accumulate(seen * differs) < min_lines)
    starts = np.flatnonzero(differs)
    by_text = places[starts].argsort()
    return records[starts[by_text]], np.add.reduceat(weights, starts)[by_text]
