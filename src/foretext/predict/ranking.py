"""Ask each model's decoder about one place in a text, and rank their candidates together, as text."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from foretext.decode.casing import Place
from foretext.decode.completion import prefix_mass
from foretext.decode.decoder import Decoder
from foretext.decode.query import Candidate, Query
from foretext.model.context import Word
from foretext.text.tokens import straighten

_EACH_LETTER = 1 / 26  # the probability of each letter of a word that no model knows
_FOLLOWED = 0.05
_WHOLE = 20  # the readings of a finished word that count toward its total


class Voice(NamedTuple):
    """One model's view of the place."""

    decoder: Decoder
    weight: float  # its probability of being the model that the writer follows
    query: Query
    place: Place | None

    def candidates(self, k: int) -> list[Candidate]:
        """To a model that the writer is not following, nearly every word looks misspelt, so it corrects none."""
        return self.decoder.candidates(self.query, k, correct=self.weight >= _FOLLOWED)

    def word(self, text: str) -> Word:
        model = self.decoder.model
        return model.reader.word(self.decoder.key(text if model.tokenizer.pretokenized else straighten(text)))

    def completion(self, text: str) -> Candidate | None:
        """A word as a completion of the letters typed, if this model would offer it as one."""
        decoder, query, word = self.decoder, self.query, self.word(text)
        fits = decoder.model.reader.key(word).startswith(query.prefix) and (query.span[1] or query.prefix)
        if fits and decoder.offering.completes(query, word):
            return Candidate((word,), query.state.probability(word))
        return None


class Offer(NamedTuple):
    text: str
    probability: float  # the sum, over its supports, of the voice's weight x the candidate's probability
    supports: list[tuple[Voice, Candidate]]  # the weightiest first

    @property
    def voice(self) -> Voice:
        return self.supports[0][0]

    @property
    def candidate(self) -> Candidate:
        return self.supports[0][1]

    @property
    def order(self) -> int:
        voice, candidate = self.supports[0]
        return voice.query.state.order_of(candidate.words[0])


class Ranking:
    def __init__(
        self,
        decoders: Sequence[Decoder],
        weights: Sequence[float],
        before: str,
        typed: str,
        *,
        whole: bool = False,
        correcting: bool = False,
    ) -> None:
        """`whole` is the query's. With `correcting`, a sentence's first word gets a capital that was not typed."""
        self.typed, self.voices = typed, list[Voice]()
        for decoder, weight in zip(decoders, weights, strict=True):
            query = decoder.query(before, typed, whole)
            place = decoder.casing.at(query.state.context.text, typed, correcting=correcting)
            self.voices.append(Voice(decoder, weight, query, place))

    def best(self, k: int) -> list[Offer]:
        if len(self.voices) > 1:
            return self._merged(k)
        [voice], offers = self.voices, dict[str, Offer]()
        for candidate in voice.candidates(k):
            offer = self.offer(voice, candidate)
            offers.setdefault(offer.text, offer)  # capitals can make two words one: "straße" and "strasse"
            if len(offers) == k:
                break
        return list(offers.values())

    def offer(self, voice: Voice, candidate: Candidate) -> Offer:
        text = voice.decoder.write(voice.query, candidate.words, voice.place)
        return Offer(text, voice.weight * candidate.probability, [(voice, candidate)])

    def _merged(self, k: int) -> list[Offer]:
        """A word that two models know takes one slot, with the sum of their probabilities."""
        proposed: dict[str, dict[int, Offer]] = {}
        for number, voice in enumerate(self.voices):
            for candidate in voice.candidates(k):
                offer = self.offer(voice, candidate)
                proposed.setdefault(offer.text.casefold(), {}).setdefault(number, offer)
        merged = [self._summed(next(iter(each.values())).text, each) for each in proposed.values()]
        return sorted(merged, key=lambda each: -each.probability)[:k]

    def completion(self, text: str) -> Offer:
        """Any one word, as a completion of the letters typed. Its probability is 0 if it is not offered as one."""
        return self._summed(text, {})

    def _summed(self, text: str, proposed: dict[int, Offer]) -> Offer:
        offers = list(proposed.values())
        for number, voice in enumerate(self.voices):
            if number not in proposed and (candidate := voice.completion(text)):
                offers.append(self.offer(voice, candidate))
        offers.sort(key=lambda each: -each.probability)
        supports = [each.supports[0] for each in offers]
        return Offer(offers[0].text if offers else text, sum(each.probability for each in offers), supports)

    @cached_property
    def total(self) -> float:
        """The probability of the letters typed. Dividing by it gives an offer's probability given those letters."""
        if not self.typed:
            return 1.0
        total = 0.0
        for voice in self.voices:
            decoder, weight, query, _ = voice
            readings = voice.candidates(_WHOLE if query.whole else 1)
            corrections = [each for each in readings if decoder.is_correction(query, each)]
            if query.whole:
                as_typed = sum(each.probability for each in readings if each not in corrections)
            else:
                as_typed = prefix_mass(query)
            as_typed += query.state.probability(decoder.model.vocabulary.unknown) * _EACH_LETTER ** len(query.prefix)
            total += weight * (as_typed + sum(each.probability for each in corrections))
        return total or 1.0

    def given_letters(self, probability: float) -> float:
        return min(probability / self.total, 1.0)
