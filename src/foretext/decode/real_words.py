"""Corrections of what is spelt right: a real word for another ("could of"), or a word split in two ("be cause")."""

import re

import numpy as np

from foretext.decode.decoder import Decoder
from foretext.decode.query import Candidate, Query

# Likelihoods, relative to writing the word meant
_CONFUSED, _SLIPPED, _SPLIT = 0.03, 2e-3, 0.02
_MOST, _LEAST_PROBABILITY = 6, 1e-6
_WORTH_A_SLOT = 0.3  # with no words after it to tell, a rival needs this share of the probability of the word written
_WORD_BEFORE = re.compile(r"(?<![\w'’-])([^\W\d_]+) $")
_SHORTEST_PART = 3  # fewer letters are mostly the start of the next word


def other_words(decoder: Decoder, query: Query, reads_on: bool) -> list[Candidate]:
    """If words follow, any near word may fit them better. If none do, only the language's listed confusions count."""
    word = decoder.model.reader.word(query.prefix)
    if decoder.plain or isinstance(word, str) or decoder.is_silent(query.state):
        return []
    rivals, key = decoder.speller.rivals, decoder.model.reader.key
    confused = rivals.confused_with(word)
    others = rivals.of(word) if reads_on else [each for each in confused if not key(each).startswith(query.prefix)]
    if not others:
        return []
    written, *priors = query.state.probabilities(np.array([word, *others])).tolist()
    found = [
        Candidate((other,), prior, _CONFUSED if other in confused else _SLIPPED)
        for other, prior in zip(others, priors, strict=True)
        if decoder.offering.is_harmless(query.state.context, other)
    ]
    found.sort(key=lambda each: -each.probability)
    return found[:_MOST] if reads_on else [each for each in found if each.probability > _WORTH_A_SLOT * written]


def split_word(decoder: Decoder, before: str, typed: str, message: str) -> tuple[str, float] | None:
    """The word before, if the letters typed may go on with it, and what that reading's probabilities are weighed by.

    The usual reading takes the word before as given, so this one is divided by that word's probability.
    """
    if not (first := _first_part(decoder, before, typed)):
        return None
    state = decoder.query(before[: -len(first) - 1], "", message=message).state
    return first, _SPLIT / max(state.probability(decoder.model.reader.word(decoder.key(first))), _LEAST_PROBABILITY)


def _first_part(decoder: Decoder, before: str, typed: str) -> str:
    """The word before, if it and the letters typed are likelier to be one word than two, wherever they stand."""
    found = len(typed) >= _SHORTEST_PART and typed.islower() and not decoder.plain and _WORD_BEFORE.search(before[-20:])
    if not found:
        return ""
    find, frequencies = decoder.model.vocabulary.find, decoder.models.frequencies
    whole = find(decoder.key(found[1] + typed))
    if not whole:
        return ""
    first, second = find(decoder.key(found[1])), find(decoder.key(typed))
    apart = frequencies[first] * decoder.model.ngram_probability((first,), second) if first and second else 0.0
    return found[1] if _SPLIT * frequencies[whole] > max(apart, 1e-8) else ""
