"""Stage 6, with --base. In: the text's model, whose vocabulary includes the base's. Out: one model with both.

This is count merging (Bacchiani and Roark, 2003): an n-gram's count is the base's plus a weight times the text's.
Kneser-Ney's discount is weighted too, or a phrase that the text has once would be taken as certain:

    P(w | h) = (base(h w) - D + weight x (text(h w) - D)) / (base(h) + weight x text(h))  +  backoff

The smoother subtracts one D. The rest is taken off here, and stored with the counts that pruning has lost.
"""

from typing import IO, NamedTuple

import numpy as np

from foretext.arrays import Array, word_type
from foretext.build.columns import count_column, fan_column
from foretext.build.pack import pack
from foretext.build.partitions import first_levels
from foretext.build.store import Stored
from foretext.build.words import LEAST_NEW_USES, base_ids
from foretext.model.base import CODES
from foretext.model.model import Model
from foretext.model.smoothing import discounted
from foretext.model.trie import counts_of, parents_of
from foretext.model.vocabulary import START
from foretext.text.blocking import withheld

_TEXT_SHARE = 0.1  # weighted, the text is this large beside the base's
_MOST_WEIGHT = 100


class _Grams(NamedTuple):
    """One model's n-grams of one order."""

    places: Array  # in the merged level
    raw: Array
    adjusted: Array
    lost: Array


def merge(base: Model, text: Model, file: IO[bytes]) -> None:
    header, base_header = text.container.header, base.container.header
    weight = int(np.clip(_TEXT_SHARE * base_header["tokens"] / header["tokens"], 1, _MOST_WEIGHT))
    ids = base_ids(base, text.vocabulary)
    whole = {name: each for name, each in text.container.arrays.items() if not name[0].isdigit()}
    whole |= {name: each for name, each in base.container.arrays.items() if name.startswith("capitals.")}
    if base.has_lexicon:
        whole[CODES] = np.full(text.vocabulary.size, 255, np.uint8)  # A new word is listed, with the least share.
        whole[CODES][ids] = base.container.arrays[CODES]
    new_words = text.vocabulary.size - len(np.union1d(ids, text.vocabulary.unknown))
    merged = {
        **header,
        "tallies": base_header["tallies"],
        "tokens": base_header["tokens"] + header["tokens"],
        "lines": base_header["lines"] + header["lines"],
        "adaptation": header["adaptation"] | {"tokens": header["tokens"], "weight": weight, "words": new_words},
        "junk": _junk(base, text),
    }
    pack(file, merged, whole, [Stored(_columns(base, text, ids, weight) | first_levels(text.vocabulary.size))])


def _junk(base: Model, text: Model) -> list[str]:
    """The words that the base has by a fault of its lexicon, less those that the text has made its own."""
    junk = withheld(base.container.header["options"]["language"]).junk if base.included else base.junk
    return sorted(key for key in junk if text.word_counts[text.vocabulary.find(key) or START] < LEAST_NEW_USES)


def _columns(base: Model, text: Model, ids: Array, weight: int) -> dict[str, Array]:
    """Level by level: an n-gram's key is its context's place in the merged level above, and then its word."""
    words, columns = text.vocabulary.size, dict[str, Array]()
    general, own, size = _grams(base, 0, np.zeros(1, np.int64)), _grams(text, 0, np.zeros(1, np.int64)), 1
    columns |= count_column(0, "raw", general.raw + weight * own.raw)
    for n in range(1, text.order + 1):
        general_keys = general.places[parents_of(base.levels, n)] * words + ids[base.levels[n].words]
        own_contexts = own.places[parents_of(text.levels, n)]
        own_keys = own_contexts * words + text.levels[n].words
        keys = np.union1d(general_keys, own_keys)
        lost = _summed(size, general.places, general.lost, own.places, weight * own.lost)
        general, own = _grams(base, n, keys.searchsorted(general_keys)), _grams(text, n, keys.searchsorted(own_keys))
        kept = np.rint(own.adjusted + (weight - 1) * discounted(text.smoothers[n - 1], own.adjusted)).astype(np.int64)
        np.add.at(lost, own_contexts, weight * own.adjusted - kept)
        columns |= fan_column(n - 1, np.bincount(keys // words, minlength=size)) | count_column(n - 1, "lost", lost)
        size = len(keys)
        columns[f"{n}.words"] = (keys % words).astype(word_type(words))
        adjusted = _summed(size, general.places, general.adjusted, own.places, kept)
        if n < text.order:
            columns |= count_column(n, "raw", _summed(size, general.places, general.raw, own.places, weight * own.raw))
        columns |= count_column(n, "adjusted" if n < text.order else "raw", adjusted)  # The top order has one count.
    return columns


def _grams(model: Model, n: int, places: Array) -> _Grams:
    level, size = model.levels[n], len(places)
    columns = level.raw, level.adjusted, level.lost
    return _Grams(places, *(counts_of(c, 0, size) if len(c.codes) else np.zeros(size, np.int64) for c in columns))


def _summed(size: int, places: Array, counts: Array, other_places: Array, other_counts: Array) -> Array:
    totals = np.zeros(size, np.int64)
    totals[places] = counts
    totals[other_places] += other_counts
    return totals
