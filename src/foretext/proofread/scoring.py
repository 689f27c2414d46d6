"""How well each way to write a place in a sentence fits the words around it, for many places at once."""

from collections.abc import Sequence
from itertools import accumulate
from math import log
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.lm.network import NetworkModel
from foretext.model.model import Model
from foretext.model.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from foretext.lm.pretrained import TokenModel

BEFORE, AFTER = 12, 4  # tokens
GAP = UNKNOWN  # between sentences; no n-gram reaches across it
_SCREENED = np.arange(-3, 3)  # the screen's window about a word. Its first place is made a gap.
_BATCH = 12  # places; each version has a past of its own, and these should stay in the processor's cache


class Place(NamedTuple):
    before: list[int]
    versions: list[tuple[int, ...]]  # the first is as written
    after: list[int]


def screened(model: Model, tokens: Array, places: Array, words: Array) -> Array:
    """The log probability by trigrams of each word in its place, with the two tokens after it."""
    windows = tokens[places[:, None] + _SCREENED]
    windows[:, 0], windows[:, 3] = GAP, words
    logs = model.bulk.logarithms(windows.ravel()).reshape(windows.shape)
    result: Array = (logs[:, 3:] * (windows[:, 3:] != GAP)).sum(1)
    return result


def by_ngrams(model: Model, places: Sequence[Place]) -> Array:
    """For each version of each place, two log probabilities: of its own words, and of those after it."""
    tokens, bounds = list[int](), list[int]()
    for before, versions, after in places:
        for version in versions:
            tokens += GAP, *before[1 - model.order :]
            bounds += len(tokens), len(tokens) + len(version), len(tokens) + len(version) + len(after)
            tokens += *version, *after
    logs = np.maximum(model.bulk.logarithms(np.array(tokens, np.uint32)), -50)
    return _sums(logs, bounds)


def by_network(network: NetworkModel, places: Sequence[Place]) -> Array:
    """As `by_ngrams`."""
    batches = [_by_network(network, places[first : first + _BATCH]) for first in range(0, len(places), _BATCH)]
    return np.concatenate(batches)


def _by_network(network: NetworkModel, places: Sequence[Place]) -> Array:
    transformer, rows = network.transformer, network.rows
    starts = [rows[each.before].tolist() for each in places]
    hidden, pasts = transformer.forward(starts, [transformer.start] * len(places))
    lasts = [end - 1 for end in accumulate(map(len, starts))]
    endings = [(number, version) for number, each in enumerate(places) for version in each.versions]
    texts = [[*version, *places[number].after] for number, version in endings]
    later, _ = transformer.forward([rows[text[:-1]].tolist() for text in texts], [pasts[each] for each, _ in endings])
    # Each word is predicted by the vector of the one before it. The versions of a place share their first.
    vectors, bounds, at = list[int](), list[int](), len(places)
    for (number, version), text in zip(endings, texts, strict=True):
        bounds += len(vectors), len(vectors) + len(version), len(vectors) + len(text)
        vectors += number, *range(at, at + len(text) - 1)
        at += len(text) - 1
    logs = network.logarithms(np.concatenate([hidden[lasts], later]), np.array(vectors), np.concatenate(texts))
    return _sums(logs, bounds)


def _sums(logs: Array, bounds: list[int]) -> Array:
    """Each three bounds mark off two runs of logarithms."""
    return np.diff(np.append(0, logs.cumsum())[bounds].reshape(-1, 3))


def by_pretrained(model: "TokenModel", before: str, ending: str) -> float:
    """The log probability of some text after another."""
    known, whole = model.window(before), model.window(before + ending)
    shared = next((at for at, pair in enumerate(zip(known, whole, strict=False)) if pair[0] != pair[1]), len(known))
    return sum(log(model.distribution(whole[:at])[whole[at]] + 1e-30) for at in range(max(shared, 1), len(whole)))
