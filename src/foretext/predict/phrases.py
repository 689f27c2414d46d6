"""Offers of several words."""

from collections.abc import Sequence

from foretext.decode.phrases import grow
from foretext.predict.ranking import Offer, Ranking
from foretext.predict.suggestion import Suggestion

_LEAST = 0.003  # a suggested phrase's probability, given the letters typed


def continuations(ranking: Ranking, firsts: Sequence[Offer], least: float, steps: int) -> list[tuple[Offer, Offer]]:
    """Phrases with a probability of at least `least`, each after the offer that it starts with."""
    found = []
    for voice in ranking.voices:
        own = {each.candidate.words: each for each in firsts if each.voice is voice}
        starts = [each.candidate for each in own.values()]
        for phrase in grow(voice.decoder, voice.query, starts, least / voice.weight, steps):
            first = next(own[words] for words in (phrase.words[:2], phrase.words[:1]) if words in own)
            found.append((first, ranking.offer(voice, phrase)))
    return found


def phrases(ranking: Ranking, k: int, start: int) -> list[Suggestion]:
    """For each likely word, its likeliest continuation, as far as the model is confident of it."""
    firsts = ranking.best(min(k + 1, 12))
    longest: dict[str, Offer] = {}
    grown = continuations(ranking, firsts, _LEAST * ranking.total, 2 * len(firsts))
    for first, phrase in sorted(grown, key=lambda each: -each[1].probability):
        if phrase.text[-1].isalnum() and _goes_on(phrase, longest.get(first.text, first)):
            longest[first.text] = phrase
    best = sorted(longest.values(), key=lambda each: -each.probability)[:k]
    return [Suggestion(each.text, each.probability, each.order, start) for each in best]


def _goes_on(longer: Offer, shorter: Offer) -> bool:
    words = shorter.candidate.words
    return longer.candidate.words[: len(words)] == words
