"""Pruning scores: what each n-gram contributes to a model, so that the best can be kept."""

from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.model.baking import bake
from foretext.model.base import CODES
from foretext.model.model import Model
from foretext.model.smoothing import DEFAULT
from foretext.model.trie import counts_of, parents_of
from foretext.model.vocabulary import FIRST_WORD

_DISCOUNT = 0.95  # an n-gram recurs less often in new text than its count says; fitted on development text
_WORD_GAIN = 8.0  # a missing word cannot even be completed; this many nats is the price put on that


class Unpacked(NamedTuple):
    """One level, unpacked."""

    parents: Array
    suffixes: Array
    raw: Array
    adjusted: Array
    lost: Array
    gain: Array  # the log likelihood of new text that would be lost with this n-gram alone


def unpack(model: Model) -> list[Unpacked]:
    """Levels 0 and up."""
    nothing = np.zeros(1, np.int64)
    unpacked = [Unpacked(nothing, nothing, counts_of(model.levels[0].raw, 0, 1), nothing, nothing, nothing)]
    shorter = np.ones(1, np.float32)
    for n, baked in enumerate(bake(model.with_method(DEFAULT)), 1):
        level, size = model.levels[n], len(model.levels[n].words)
        parents = parents_of(model.levels, n, baked.suffixes.dtype)
        raw, adjusted = counts_of(level.raw, 0, size), counts_of(level.adjusted, 0, size)
        lost = counts_of(level.lost, 0, size) if len(level.lost.codes) else np.zeros(size, np.int64)
        if n == 1:
            nats = np.full(size, _WORD_GAIN, np.float32)
        else:
            # Pruned, its count would join the backoff weight, and its probability would fall to this share.
            weights = (
                baked.weights[parents] + adjusted.astype(np.float32) / baked.denominators.astype(np.float32)[parents]
            )
            share = weights * shorter[baked.suffixes] / baked.probabilities
            nats = share - 1 - np.log(share)  # relative entropy, with what the other words gain
        gain = np.maximum((raw - _DISCOUNT).astype(np.float32) * nats, 1e-12)
        unpacked.append(Unpacked(parents, baked.suffixes, raw, adjusted, lost, gain))
        shorter = baked.probabilities
    return unpacked


def pruning_scores(
    model: Model, unpacked: list[Unpacked], words: int, best: int | None, word_bytes: Array
) -> list[Array]:
    """For orders 1 and up: 0 for an n-gram that must go, and never more than its prefix's or its suffix's score."""
    scores = [grams.gain.copy() for grams in unpacked[1:]]
    scores[0] *= 8 / word_bytes  # a word takes more room than an n-gram
    scores[0][[*range(FIRST_WORD), model.vocabulary.unknown]] = np.inf
    if (codes := model.container.arrays.get(CODES)) is not None:
        scores[0][codes > 0] = np.inf
    allowed = np.zeros(len(scores[0]), bool)
    allowed[np.argsort(-scores[0], kind="stable")[:words]] = True
    scores[0] *= allowed
    is_word = np.array(list(map(model.tokenizer.is_word, model.vocabulary.keys())) if best else [])
    for n in range(2, len(unpacked)):
        allowed = allowed[unpacked[n].parents] & allowed[unpacked[n].suffixes]
        scores[n - 1] *= allowed
        if best:
            scores[n - 1] *= _among_best(unpacked[n], is_word[model.levels[n].words], best)
    for n in range(len(unpacked) - 1, 1, -1):
        np.maximum.at(scores[n - 2], unpacked[n].parents, scores[n - 1])
        np.maximum.at(scores[n - 2], unpacked[n].suffixes, scores[n - 1])
    return scores


def _among_best(grams: Unpacked, is_word: Array, best: int) -> Array:
    ranked = np.lexsort((-grams.raw * is_word, grams.parents))
    among = np.zeros(len(ranked), bool)
    among[ranked] = np.arange(len(ranked)) - grams.parents.searchsorted(grams.parents) < best
    result: Array = among & is_word
    return result
