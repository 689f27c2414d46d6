"""One model's reading of the letters at the cursor, and the offers that readings make together."""

from functools import cached_property, partial
from typing import NamedTuple

from foretext.decode.completion import prefix_mass
from foretext.decode.decoder import Decoder
from foretext.decode.joins import may_follow
from foretext.decode.query import Candidate
from foretext.decode.real_words import other_words
from foretext.model.context import Word
from foretext.predict.cursor import Letters
from foretext.text.tokens import straighten

_EACH_LETTER = 1 / 16  # the probability of each letter of a word that no model knows
_LEAST_CORRECTING = 0.05  # to a model with less weight nearly every word looks misspelt, so it corrects none
_SMALL = 0.3  # the odds that a writer who types a small letter means it, where the model expects a capital
_ADJACENT = 0.7  # the probability that the words after the cursor will come straight after the one being typed


class Reading:
    def __init__(
        self, decoder: Decoder, weight: float, before: str, letters: Letters, lead: str, message: str, editing: bool
    ) -> None:
        """`before` is the text that the word would follow. It ends in `lead`, which a pick has to write too.

        `weight` is the probability that the writer follows this model and means that lead.
        When `editing`, a sentence's first word gets a capital that was not typed.
        """
        self.decoder, self.weight, self.letters, self.lead = decoder, weight, letters, lead
        self.query = decoder.query(before, letters.typed, letters.whole, message)
        self.place = decoder.casing.at(self.query.state.context.text, letters.typed, correcting=editing)
        self._corrections: list[Candidate] | None = None

    def candidates(self, k: int, reads_on: bool = False) -> list[Candidate]:
        """The k best completions and all corrections, best first. `reads_on` if the words after them will count."""
        found = self.decoder.as_typed(self.query, k)
        if self.lead:
            found = [each for each in found if may_follow(self.decoder, self.query, self.lead, each.words[0])]
        if self._corrections is None:
            correcting = self.weight >= _LEAST_CORRECTING and not (self.lead.strip() or self.letters.rejoined)
            self._corrections = self._corrected(found, reads_on) if correcting and self.query.prefix else []
        return sorted(found + self._corrections, key=lambda each: -each.probability) if self._corrections else found

    def _corrected(self, completions: list[Candidate], reads_on: bool) -> list[Candidate]:
        slips = self.decoder.corrections(self.query, completions[:1])
        if not (others := other_words(self.decoder, self.query, reads_on)):
            return slips
        likeliest = {each.words: each for each in sorted(slips + others, key=lambda each: each.probability)}
        return list(likeliest.values())

    def one_letter_ago(self, k: int) -> set[tuple[Word, ...]]:
        """The k best completions before the last letter was typed."""
        query, prefix = self.query, self.query.prefix[:-1]
        if query.whole or not query.prefix or k < 1:
            return set()
        earlier = query._replace(prefix=prefix, span=self.decoder.model.reader.span(prefix))
        return {each.words for each in self.decoder.completions(earlier, k)}

    def word(self, text: str) -> Word:
        model = self.decoder.model
        return model.reader.word(self.decoder.key(text if model.tokenizer.pretokenized else straighten(text)))

    def completion(self, text: str) -> Candidate | None:
        """A word as a completion of the letters typed, if this reading would offer it as one."""
        decoder, query, word = self.decoder, self.query, self.word(text)
        key = decoder.model.reader.key(word)
        fits = key == query.prefix if query.whole else key.startswith(query.prefix) and (query.span[1] or query.prefix)
        offered = fits and not decoder.is_silent(query.state) and decoder.offering.completes(query, word)
        if offered and may_follow(decoder, query, self.lead, word):
            return Candidate((word,), query.state.probability(word))
        return None

    def offer(self, candidate: Candidate) -> "Offer":
        text = self.decoder.write(self.query, candidate, self.place)
        return Offer(text, self.weight * candidate.probability, [(self, candidate)])

    def with_small_letter(self, offer: "Offer") -> "Offer | None":
        """A plain word that the word before gave a capital, as in "city Centre", with its small letter as typed."""
        if not (self.letters.typed.islower() and offer.text.istitle() and self.place and not self.place.opens):
            return None
        text = self.decoder.write(self.query, offer.candidate, None)
        return offer._replace(text=text, probability=_SMALL * offer.probability) if text.islower() else None

    @cached_property
    def unknown(self) -> Candidate:
        """The letters as a word that no model knows."""
        unknown = self.decoder.model.vocabulary.unknown
        return Candidate((unknown,), self.query.state.probability(unknown), _EACH_LETTER ** len(self.query.prefix))

    def mass(self) -> float:
        """The probability of the letters typed, as the start of any word."""
        if self._corrections is None:
            self.candidates(1)
        others = [self.unknown, *(self._corrections or ())]
        offered = partial(self.decoder.offering.completes, self.query)
        return prefix_mass(self.query, offered) + sum(each.probability for each in others)

    def likelihood_of(self, following: str, words: tuple[Word, ...]) -> float:
        """P(the text after the letters | some words in their place), by the n-grams."""
        model, frequencies = self.decoder.model, self.decoder.models.frequencies
        context, likelihood = model.reader.ids((*self.query.state.context.line, *words)), 1.0
        for word in self.decoder.reader.chunks.of(following):
            [known] = model.reader.ids([word])
            adjacent = model.ngram_probability(context, known)
            likelihood *= _ADJACENT * adjacent + (1 - _ADJACENT) * float(frequencies[known]) + 1e-9
            likelihood *= _EACH_LETTER ** len(word) if isinstance(word, str) else 1
            context += (known,)
        return likelihood


class Offer(NamedTuple):
    text: str
    probability: float  # `fit` x the sum, over its supports, of the reading's weight x the candidate's probability
    supports: list[tuple[Reading, Candidate]]  # the weightiest first
    fit: float = 1.0  # P(the words after the cursor | this offer), beside that of the offer which they fit best

    @property
    def reading(self) -> Reading:
        return self.supports[0][0]

    @property
    def candidate(self) -> Candidate:
        return self.supports[0][1]

    @property
    def is_correction(self) -> bool:
        reading, candidate = self.supports[0]
        return reading.letters.rejoined or reading.decoder.is_correction(reading.query, candidate)

    def is_blocked_in(self, text: str) -> bool:
        """Whether it would make a blocked name with the words around it. `text` holds both sides of the cursor."""
        reading = self.reading
        return reading.decoder.offering.blocks(self.text, reading.query.state.context.text, text[reading.letters.end :])

    @property
    def order(self) -> int:
        reading, candidate = self.supports[0]
        return reading.query.state.order_of(candidate.words[0])
