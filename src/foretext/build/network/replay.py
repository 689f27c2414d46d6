"""Random text from the base's network. Fine-tuning rehearses it, so that the network does not forget.

This is pseudo-rehearsal (Robins, 1995). It stands in for the base's own corpus, which its file does not hold.
"""

import numpy as np

from foretext.arrays import Array
from foretext.build.progress import Progress
from foretext.model.model import Model
from foretext.model.transformer import ROWS, Transformer, softmax
from foretext.model.vocabulary import END, START

_STREAMS, _LEAST_LENGTH = 32, 256  # So many texts are drawn side by side, if each then has this many tokens.


def sample_text(base: Model, tokens: int, generator: np.random.Generator, progress: Progress) -> Array:
    """About so many of the base's word ids, with END after each line. The shared row is read as the unknown word."""
    network, row_of_word = Transformer(base.container.arrays), base.container.arrays[ROWS]
    start, end, unknown = int(row_of_word[START]), int(row_of_word[END]), base.vocabulary.unknown
    streams = int(np.clip(tokens // _LEAST_LENGTH, 1, _STREAMS))
    drawn = np.empty((streams, -(-tokens // streams)), np.intp)
    inputs, pasts = [start] * streams, [network.start] * streams
    for place in progress(range(drawn.shape[1]), "Drawing general text from the base", drawn.shape[1]):
        hidden, pasts = network.forward([[row] for row in inputs], pasts)
        drawn[:, place] = _next_rows(network, hidden, generator)
        inputs = [start if row == end else row for row in drawn[:, place].tolist()]
        pasts = [network.start if row == start else past for row, past in zip(inputs, pasts, strict=True)]
    word_of_row = np.full(network.bands[-1].rows.stop, unknown)
    word_of_row[row_of_word] = np.arange(len(row_of_word))
    word_of_row[row_of_word[unknown]] = unknown
    words: Array = word_of_row[drawn.ravel()]
    return words


def _next_rows(network: Transformer, hidden: Array, generator: np.random.Generator) -> Array:
    """The first softmax chooses one of its own rows, or else a later band, whose softmax then chooses the row."""
    chosen = _draw(network.head_logits(hidden), generator)
    rows = chosen.copy()
    for number, band in enumerate(network.bands[1:], network.bands[0].rows.stop):
        if (inside := chosen == number).any():
            rows[inside] = band.rows.start + _draw(band.logits(hidden[inside]), generator)
    return rows


def _draw(logits: Array, generator: np.random.Generator) -> Array:
    cumulative = softmax(logits).cumsum(1)
    places: Array = (cumulative < generator.random((len(logits), 1)) * cumulative[:, -1:]).sum(1)
    return places
