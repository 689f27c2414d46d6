"""Offers of several words."""

from collections.abc import Sequence

from foretext.decode.phrases import grow
from foretext.decode.query import Candidate
from foretext.predict.key_press import KeyPress
from foretext.predict.reading import Offer
from foretext.predict.suggestion import Suggestion

_LEAST = 0.003  # a suggested phrase's probability, given the letters typed


def continuations(firsts: Sequence[Offer], least: float, steps: int) -> list[tuple[Offer, Candidate]]:
    """Phrases with a probability of at least `least`, each after the offer that it starts with."""
    found = []
    for reading in dict.fromkeys(each.reading for each in firsts):
        # Of two ways to write the same words, the likelier goes on.
        own = {each.candidate.words: each for each in reversed(firsts) if each.reading is reading}
        starts = [each.candidate for each in own.values()]
        for start, phrase in grow(reading.decoder, reading.query, starts, least / reading.weight, steps):
            found.append((own[start.words], phrase))
    return found


def phrases(press: KeyPress, k: int) -> list[Suggestion]:
    """For each likely word, its likeliest continuation, as far as the model is confident of it."""
    firsts = press.offers(min(k + 1, 12))
    longest: dict[str, Offer] = {}
    found = continuations(firsts, _LEAST * press.total, 2 * len(firsts))
    grown = [(first, first.reading.offer(phrase)) for first, phrase in found]
    for first, phrase in sorted(grown, key=lambda each: -each[1].probability):
        if phrase.text[-1].isalnum() and _goes_on(phrase, longest.get(first.text, first)):
            longest[first.text] = phrase
    best = sorted(longest.values(), key=lambda each: -each.probability)[:k]
    return list(map(press.suggestion, best))


def _goes_on(longer: Offer, shorter: Offer) -> bool:
    words = shorter.candidate.words
    return longer.candidate.words[: len(words)] == words
