"""In: the corpus as word ids. Out: each word's row of the network, and shuffled windows of rows to train on."""

from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.model.vocabulary import END, START

LENGTH = 128  # tokens in a window
LEAST_COUNT = 3  # a rarer word is not worth a row of its own
_JOINED = 0.35  # the share of lines that go on from the line before; the others start a document


class Batch(NamedTuple):
    inputs: Array  # [windows, LENGTH] rows
    starts: Array  # whether each input starts a document
    targets: Array


def assign_rows(counts: Array, unknown: int, most_rows: list[int]) -> tuple[Array, list[int]]:
    """Each word's row, and the number of rows in each band.

    Commoner words go in earlier bands. Within a band rows are in the order of their words, so that a prefix is a range
    of rows. The words that are left over share the row of `unknown`.
    """
    priorities = counts.astype(np.float64)
    priorities[[START, END, unknown]] = np.inf
    ranked = np.argsort(-priorities, kind="stable")[: np.count_nonzero(priorities >= LEAST_COUNT)]
    bands = [np.sort(band) for band in np.split(ranked, np.cumsum(most_rows))[:-1] if len(band)]
    words = np.concatenate(bands)
    rows = np.full(len(counts), np.flatnonzero(words == unknown)[0], np.uint16)
    rows[words] = np.arange(len(words))
    return rows, [len(band) for band in bands]


class Windows:
    """Every pass cuts the text at other places and shuffles the pieces. The order depends only on the text."""

    def __init__(self, tokens: Array, row_of_word: Array, passes: float) -> None:
        # One token stands between two lines: as a target it is END, and as an input END or START.
        stream = tokens[tokens != START]
        stream = np.concatenate([[END], np.resize(stream, max(len(stream), 2 * LENGTH))])
        self._rows, self._start, self._end = row_of_word[stream], row_of_word[START], row_of_word[END]
        each_pass = (len(stream) - 1) // LENGTH - 1
        cuts = []
        for number in range(int(np.ceil(passes))):
            generator = np.random.default_rng(number)
            cuts.append(generator.permutation(each_pass) * LENGTH + generator.integers(LENGTH))
        self._cuts = np.concatenate(cuts)[: max(round(passes * each_pass), 1)]

    def __len__(self) -> int:
        return len(self._cuts)

    def batch(self, first: int, size: int) -> Batch:
        cuts = self._cuts.take(np.arange(first, first + size), mode="wrap")
        rows = self._rows[cuts[:, None] + np.arange(LENGTH + 1)].astype(np.int64)
        inputs = rows[:, :-1]
        starts = (inputs == self._end) & (np.random.default_rng(first).random(inputs.shape) >= _JOINED)
        return Batch(np.where(starts, self._start, inputs), starts, rows[:, 1:])
