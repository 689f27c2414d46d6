"""One key press: the text on both sides of the cursor, its readings, and one ranked list of offers.

The bar, the app's table, an explanation and `suggest` are views of that list. Only `edit` makes an edit of an offer.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from foretext.decode.decoder import Decoder
from foretext.decode.joins import joins
from foretext.decode.real_words import split_word
from foretext.lm.context import MESSAGE_WINDOW, WINDOW
from foretext.predict.cursor import letters_at
from foretext.predict.reading import Offer, Reading
from foretext.predict.suggestion import Edit, Suggestion
from foretext.text.language import Language
from foretext.text.spacing import space_after, space_before
from foretext.text.tokens import LONGEST_WORD, apostrophe_of, straighten

if TYPE_CHECKING:
    from foretext.decode.entries import Entries
    from foretext.lm.languages import ModelWeights

_RESCORED = 20  # candidates of each reading that the words after the cursor may reorder
_FOLLOWING = re.compile(r"\S*(?:[^\S\r\n]+\S+){0,2}")  # the rest of the cursor's chunk, and two more on its line
_LONGEST_LABEL = 40


class Sources(NamedTuple):
    """What a key press asks, for one version of the profile."""

    version: int
    decoders: list[Decoder]
    entries: "Entries | None"
    model_weights: "ModelWeights | None"

    def weighted(self, before: str) -> Iterator[tuple[Decoder, float]]:
        """Each decoder, with the probability that the word after a text is its model's."""
        return zip(self.decoders, self.model_weights.after(before) if self.model_weights else [1.0], strict=True)


def as_message(context: str) -> str:
    """As much of the message being answered as is read, and one character more to show that it was cut."""
    return context[-MESSAGE_WINDOW - 1 :].strip()


class KeyPress:
    def __init__(self, sources: Sources, before: str, after: str, context: str, *, editing: bool = True) -> None:
        """Unless `editing`, an offer is a bare word: it joins no word before it, and keeps a small first letter."""
        self._skipped = max(len(before) - WINDOW - 8 * LONGEST_WORD, 0)
        self.sources, self.before, self.after = sources, before[self._skipped :], after[:WINDOW]
        self._following_end, self._message = len(self.before), as_message(context)
        if after:
            self._following_end += len(_FOLLOWING.match(after[: 3 * LONGEST_WORD])[0])  # type: ignore[index]
            later = re.sub(r"^\S+", "", self.after)  # The rest of the cursor's chunk may be half a word.
            self._message = f"{later}\n\n{context[-MESSAGE_WINDOW - 1 :]}".strip()
        self.readings = list(self._readings(editing))
        self.inside_word = bool(self.readings) and self.readings[-1].letters.whole
        self._reads_on = self._following_end > len(self.before)
        self._offers: list[Offer] = []
        self._ranked = 0  # how many offers that list was made for
        self._unknown = 0.0  # after rescoring, the probability that the letters are a word that no model knows

    def _readings(self, editing: bool) -> Iterator[Reading]:
        for letters in letters_at(self.sources.decoders[0].model.tokenizer, self.before, self.after):
            head = self.before[: letters.start]
            for decoder, weight in self.sources.weighted(head):
                gap = space_before(head, decoder.language) if editing and not letters.typed else ""
                yield Reading(decoder, weight, head + gap, letters, gap, self._message, editing)
                for start, lead, odds in joins(decoder, head, letters.typed, self._message) if editing else ():
                    joined = letters._replace(start=start)
                    yield Reading(decoder, weight * odds, head[:start] + lead, joined, lead, self._message, editing)
                if editing and (split := split_word(decoder, head, letters.typed, self._message)):
                    first, odds = split
                    start = letters.start - len(first) - 1
                    rejoined = letters._replace(start=start, typed=first + letters.typed, rejoined=True)
                    yield Reading(decoder, weight * odds, head[:start], rejoined, "", self._message, editing)

    def offers(self, k: int) -> list[Offer]:
        """The k likeliest words and corrections. Asking for as many or fewer again costs nothing."""
        if k > self._ranked:
            self._ranked = max(k, _RESCORED) if self._reads_on else k
            self._offers = self._merged(self._ranked)
            if self._reads_on:
                self._rescore()
        return self._offers[:k]

    def _merged(self, k: int) -> list[Offer]:
        """A word that two readings propose for the same letters takes one slot, with the sum of their probabilities."""
        if len(self.readings) == 1:
            [reading], distinct = self.readings, dict[str, Offer]()
            for offer in map(reading.offer, reading.candidates(k, self._reads_on)):
                distinct.setdefault(offer.text, offer)
            return list(distinct.values())
        proposed: dict[tuple[str, int, bool], dict[Reading, Offer]] = {}
        for reading in self.readings:
            for candidate in reading.candidates(k, self._reads_on):
                offer = reading.offer(candidate)
                # Capitals can make two words one ("straße" and "strasse"), and models can differ in their capitals.
                text = offer.text.casefold() if len(self.sources.decoders) > 1 else offer.text
                proposed.setdefault((text, reading.letters.end, reading.letters.rejoined), {}).setdefault(
                    reading, offer
                )
        merged = [self._summed(next(iter(each.values())).text, end, each) for (_, end, _), each in proposed.items()]
        return sorted(merged, key=lambda each: -each.probability)

    def _summed(self, text: str, end: int, proposed: dict[Reading, Offer]) -> Offer:
        offers, rejoined = list(proposed.values()), any(each.letters.rejoined for each in proposed)
        for reading in self.readings:
            if (
                reading not in proposed
                and (reading.letters.end, reading.letters.rejoined) == (end, rejoined)
                and (candidate := reading.completion(text))
            ):
                offers.append(reading.offer(candidate))
        if len(offers) == 1:
            return offers[0]
        offers.sort(key=lambda each: -each.probability)
        supports = [each.supports[0] for each in offers]
        return Offer(offers[0].text if offers else text, sum(each.probability for each in offers), supports)

    def _rescore(self) -> None:
        """Weigh each offer by the words after it. Every reading then accounts for the same text, so they compare."""
        whole = self.before + self.after
        self._offers = [each for each in self._offers if not each.is_blocked_in(whole)]
        offers = self._offers + [each.offer(each.unknown) for each in self.readings]
        likelihoods = [
            each.reading.likelihood_of(whole[each.reading.letters.end : self._following_end], each.candidate.words)
            for each in offers
        ]
        best = max(likelihoods, default=0.0) or 1.0
        offers = [
            each._replace(probability=each.probability * likelihood / best, fit=likelihood / best)
            for each, likelihood in zip(offers, likelihoods, strict=True)
        ]
        known = len(self._offers)
        self._offers = sorted(offers[:known], key=lambda each: -each.probability)
        self._unknown = sum(each.probability for each in offers[known:])

    def find(self, text: str) -> Offer:
        """The offer of any one word. Its probability is 0 if it is not offered here."""
        same = [each for each in self.offers(50) if straighten(self.words(each)).lower() == straighten(text).lower()]
        exact = [each for each in same if self.words(each) == text]
        return (exact or same or [self._summed(text, len(self.before), {})])[0]

    @cached_property
    def total(self) -> float:
        """The probability of the letters typed. Dividing by it gives an offer's probability given those letters."""
        if self._reads_on:
            self.offers(1)
            return sum(each.probability for each in self._offers) + self._unknown or 1.0
        return sum(each.weight * (each.mass() if each.letters.typed else 1.0) for each in self.readings) or 1.0

    def given_letters(self, offer: Offer) -> float:
        return min(offer.probability / self.total, 1.0)

    def suggestion(self, offer: Offer) -> Suggestion:
        return Suggestion(offer.text, offer.probability, offer.order, self._skipped + offer.reading.letters.start)

    def words(self, offer: Offer) -> str:
        """What a pick writes, less the spaces around it."""
        reading = offer.reading
        return (reading.lead.lstrip() + offer.text).replace("'", self._apostrophe) + reading.letters.ending

    def edit(self, offer: Offer, kind: str = "") -> Edit:
        reading, words = offer.reading, self.words(offer)
        kind = kind or ("correction" if offer.is_correction else "word")
        start, end, *_ = reading.letters
        return self.replacing(start, end, words, kind, self.given_letters(offer), reading.decoder.language)

    def replacing(self, start: int, end: int, words: str, kind: str, probability: float, language: Language) -> Edit:
        """The edit that puts some words in place of a part of the text, with their spaces."""
        after = self.after[end - len(self.before) :]
        text = (
            ("" if start < end else space_before(self.before, language)) + words + space_after(words, after, language)
        )
        label = self.label(start, end, words, _LONGEST_LABEL if kind == "entry" else None)
        start, end = self._skipped + start, self._skipped + end
        return Edit(start, end, text, label, kind, probability, language.code, language.space_before)

    def label(self, start: int, end: int, words: str, longest: int | None = None) -> str:
        label = " ↵ ".join(filter(None, words.split("\n"))) if "\n" in words else words
        if longest and len(label) > longest:
            label = label[: longest - 1].rstrip() + "…"
        removed = self.after[: end - len(self.before)]
        if removed and not words.lower().endswith(removed.lower()):  # It may be a word that the writer means to keep.
            return f"{self.before[start:]}{removed} → {label}"
        return label

    @cached_property
    def _apostrophe(self) -> str:
        return apostrophe_of(self.before + self.after)
