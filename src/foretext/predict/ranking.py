"""Order a given list of words, phrases and marks by how likely each is to come next."""

from collections.abc import Sequence
from math import log

import numpy as np

from foretext.decode.decoder import Decoder
from foretext.lm.mixture import State
from foretext.lm.spelling import EDGE
from foretext.model.context import Word
from foretext.predict.key_press import Sources
from foretext.predict.letters import LEAST_UNKNOWN, alphabet_of, is_withheld

_MIXED = 6  # tokens of a candidate. Each takes a pass through the network, so the n-grams alone score any later ones.
_BATCH = 16
_LEAST = 1e-300


def rank(sources: Sources, before: str, candidates: Sequence[str], message: str) -> list[tuple[str, float]]:
    logs = np.full(len(candidates), -np.inf)
    for decoder, weight in sources.weighted(before):
        state = decoder.query(before, "", message=message).state
        batches = (candidates[first : first + _BATCH] for first in range(0, len(candidates), _BATCH))
        own = [each for batch in batches for each in _log_probabilities(decoder, state, batch)]
        logs = np.logaddexp(logs, log(weight + _LEAST) + np.array(own))
    probabilities = np.maximum(np.exp(logs - logs.max()), _LEAST)
    probabilities /= probabilities.sum()
    return [(candidates[place], probabilities.item(place)) for place in (-logs).argsort(kind="stable").tolist()]


def _log_probabilities(decoder: Decoder, state: State, candidates: Sequence[str]) -> list[float]:
    texts = [decoder.reader.chunks.of(each) or [each.strip()] for each in candidates]
    logs, states = [0.0] * len(texts), dict.fromkeys(range(len(texts)), state)
    for at in range(_MIXED):
        for number, each in states.items():
            logs[number] += _log_probability(decoder, each, texts[number][at])
        longer = [number for number in states if at + 1 < min(len(texts[number]), _MIXED)]
        advanced = decoder.mixture.advance([(states[number], texts[number][at]) for number in longer])
        states = dict(zip(longer, advanced, strict=True))
    for number, ids in enumerate(map(decoder.model.reader.ids, texts)):
        later = (decoder.model.ngram_probability(ids[:at], ids[at]) for at in range(_MIXED, len(ids)))
        logs[number] += sum(log(each + _LEAST) for each in later)
    return logs


def _log_probability(decoder: Decoder, state: State, word: Word) -> float:
    """Any word may be an unknown one that is spelt so. A withheld word is only that, so its rank tells nothing."""
    known = 0.0 if is_withheld(decoder, state, word) or decoder.is_silent(state) else state.probability(word)
    if isinstance(word, int) and known > 0:
        return log(known)
    unknown = max(state.probability(decoder.model.vocabulary.unknown), LEAST_UNKNOWN)
    spelt = alphabet_of(decoder).spelling.log_probability(decoder.model.reader.key(word) + EDGE)
    return float(np.logaddexp(log(known + _LEAST), log(unknown) + spelt))
