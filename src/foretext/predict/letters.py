"""The probability of each next character, by adding up the words and marks that would go on with it.

The letters typed may be the start of a known word, of a word of the text or the profile, or of one that nobody knows.
They may also be a whole word, and then the next token tells whether a space or a mark follows.
"""

from functools import cached_property
from math import exp
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.decoder import Decoder
from foretext.decode.offering import NEVER
from foretext.decode.query import Candidate, Query
from foretext.lm.mixture import State
from foretext.lm.spelling import EDGE, SpellingModel
from foretext.model.context import Word
from foretext.model.vocabulary import END, FIRST_WORD
from foretext.predict.cursor import last_word
from foretext.predict.key_press import Sources
from foretext.text.spacing import follows_directly, space_before
from foretext.text.tokens import HANDLE, HASHTAG, LINK, LONGEST_WORD, NUMBER, apostrophe_of

LEAST_UNKNOWN = 0.004  # a slip makes an unknown word too, which no model has counted
_ANYTHING = 0.001  # shared by all characters alike
_UNUSUAL = 0.01  # the odds of a space where none belongs, of none where one does, and of an unexpected capital
_SMALL_START = 0.1  # the probability that a sentence or a name starts with a small letter
_AGAIN, _ANOTHER_DIGIT, _POSSESSIVE = 0.05, 0.8, 0.004  # the odds that a mark repeats, a number goes on, or 's follows
_WORTH_A_PASS = 0.01  # the share of a whole word for which the next token is predicted
_CASED = 0.03
_CHECKED = 0.002  # a word with this share is not counted if it may never be offered, so that it cannot be spelt out
_FIRST_CHARACTERS = {NUMBER: "11122234567890", LINK: "hw", HANDLE: "@", HASHTAG: "#"}


class _Branches(NamedTuple):
    """The words that go on from some letters, in runs by their next character."""

    starts: Array  # of each run, counted from the first word that starts with the letters
    places: Array  # its character's among `SpellingModel.characters`, or one past them


class Alphabet:
    """What `letters` needs to know of one model file."""

    def __init__(self, decoder: Decoder) -> None:
        self._model, self._language = decoder.model, decoder.language
        self.spelling = SpellingModel(self._model, self._language)
        self.characters, self.places = self.spelling.characters, self.spelling.places
        self.capitals = np.array([self.places.get(each.upper(), place) for place, each in enumerate(self.characters)])
        self._branches: Cache[str, _Branches] = Cache()

    def vector(self, characters: str) -> Array:
        """An equal share for each of some characters."""
        found = np.bincount([self.places[each] for each in characters], minlength=len(self.characters))
        return found / len(characters)

    def by_next_character(self, prefix: str, probabilities: Array) -> Array:
        """From the probabilities of the words that start with `prefix`."""
        branches = self._branches.get(prefix)
        if branches is None:
            first, found = self._model.reader.span(prefix)[0], list(self._model.vocabulary.extensions(prefix))
            starts = np.array([start - first for _, (start, _) in found], np.intp)
            places = np.array([self.places.get(key[-1], len(self.places)) for key, _ in found], np.intp)
            branches = self._branches.keep(prefix, _Branches(starts, places), 400 + 16 * len(found))
        totals = np.add.reduceat(probabilities, branches.starts) if len(branches.starts) else None
        return np.bincount(branches.places, totals, len(self.places) + 1)[:-1].astype(float)

    @cached_property
    def is_name(self) -> Array:
        """For each word, 1 if it is written otherwise than its key, which is with a capital."""
        result: Array = (np.diff(self._model.container.arrays["form_offsets"]) > 1).astype(np.float32)
        return result

    @cached_property
    def marks(self) -> tuple[Array, Array, Array]:
        """The ids of the tokens that are no words, each one's first character, and whether it follows with no space."""
        vocabulary, found = self._model.vocabulary, [(END, self.vector(EDGE), True)]
        for initial, span in vocabulary.extensions("") if not self._model.tokenizer.pretokenized else ():
            for word, key in enumerate(vocabulary.keys(*span) if not initial.isalpha() else (), span[0]):
                if key in _FIRST_CHARACTERS or (initial in self.places and key != vocabulary.key(vocabulary.unknown)):
                    first = self.vector(_FIRST_CHARACTERS.get(key, initial))
                    found.append((word, first, key not in _FIRST_CHARACTERS and follows_directly(key, self._language)))
        ids, firsts, direct = map(np.array, zip(*found, strict=True))
        return ids, firsts, direct


def alphabet_of(decoder: Decoder) -> Alphabet:
    alphabet: Alphabet = decoder.shared("alphabet", Alphabet)
    return alphabet


def letters(sources: Sources, text: str, message: str) -> dict[str, float]:
    typed = last_word(sources.decoders[0].model.tokenizer, text)
    before, found = text[: len(text) - len(typed)], dict[str, float]()
    for decoder, weight in sources.weighted(before):
        reader = _Letters(decoder, before, typed, message)
        own = weight * (reader.within_word() if typed else reader.between_words())
        for character, probability in zip(reader.alphabet.characters, own.tolist(), strict=True):
            found[character] = found.get(character, 0.0) + probability
    usual, other = "’'" if apostrophe_of(text) == "’" else "'’"
    apostrophe = found["'"] + found["’"]
    found[usual], found[other] = apostrophe * (1 - _UNUSUAL), apostrophe * _UNUSUAL
    scale, least = (1 - _ANYTHING) / sum(found.values()), _ANYTHING / len(found)
    return {each: found[each] * scale + least for each in sorted(found, key=found.__getitem__, reverse=True)}


class _Letters:
    """One model's probability for the letters typed and each next character."""

    def __init__(self, decoder: Decoder, before: str, typed: str, message: str) -> None:
        self._decoder, self._before, self.alphabet = decoder, before, alphabet_of(decoder)
        self._query: Query = decoder.query(before, typed, message=message)
        self._state, self._edge = self._query.state, self.alphabet.places[EDGE]
        self._place = decoder.casing.at(self._state.context.text, typed)

    def within_word(self) -> Array:
        query, alphabet = self._query, self.alphabet
        word, probabilities = self._decoder.model.reader.word(query.prefix), self._known()
        following = alphabet.by_next_character(query.prefix, probabilities) + self._not_in_vocabulary()
        whole, following[self._edge] = following[self._edge] + (probabilities[0] if isinstance(word, int) else 0), 0
        shouting = len(query.typed) > 1 and query.typed.isupper()
        following = self._with_capitals(following, 1 - _SMALL_START if shouting else _UNUSUAL)
        after = self._state.advance(word) if whole > _WORTH_A_PASS * following.sum() else self._state
        ending = self._gap(after) * (1 - _POSSESSIVE) + _POSSESSIVE * alphabet.vector("'")
        result: Array = following + whole * ending
        return result

    def between_words(self) -> Array:
        before, alphabet = self._before, self.alphabet
        if not before or before[-1].isspace():
            return self._start() + _UNUSUAL**2 * alphabet.vector(" ")
        if space_before(before, self._decoder.language):
            following = self._gap(self._state) + _UNUSUAL * self._start()
        else:
            following = _UNUSUAL * self._gap(self._state) + self._start()
        if before[-1].isdigit():
            following += _ANOTHER_DIGIT * alphabet.vector("0001234556789")
        elif before[-1] in ".!?-*":
            following += _AGAIN * alphabet.vector(before[-1])
        return _normalised(following)

    def _gap(self, state: State) -> Array:
        """After a token: a mark that follows directly, a line break, or else a space."""
        ids, firsts, direct = self.alphabet.marks
        probabilities = state.probabilities(ids) * direct
        result: Array = probabilities @ firsts + max(1 - probabilities.sum(), _UNUSUAL) * self.alphabet.vector(" ")
        return _normalised(result)

    def _start(self) -> Array:
        """A token's first character."""
        alphabet, probabilities, (ids, firsts, direct) = self.alphabet, self._known(), self.alphabet.marks
        marks = (probabilities[ids] * np.where(direct, _UNUSUAL, 1)) @ firsts
        probabilities[ids] = probabilities[:FIRST_WORD] = probabilities[self._decoder.model.vocabulary.unknown] = 0
        words, others = alphabet.by_next_character("", probabilities), self._not_in_vocabulary()
        # The word before may decide a word's capital, as in "United States". That is looked up for the likeliest.
        likely = np.flatnonzero(probabilities > _CASED)
        cased = probabilities[likely] * [self._has_capital(each) for each in likely.tolist()]
        probabilities *= alphabet.is_name
        probabilities[likely] = cased
        others[self._edge] = 0
        names = alphabet.by_next_character("", probabilities) + others / 2
        if self._place and self._place.apply("a", "").isupper():  # It opens a sentence, or the writer is shouting.
            names = words + others
        small = self._with_capitals(np.maximum(words + others - names, 0), _UNUSUAL)
        result: Array = marks + small + self._with_capitals(names, 1 - _SMALL_START)
        return _normalised(result)

    def _has_capital(self, word: int) -> bool:
        return self._decoder.write(self._query, Candidate((word,), 1.0), self._place)[0].isupper()

    def _known(self) -> Array:
        """The probabilities of the vocabulary's words that start with the letters typed."""
        first, probabilities = self._query.span[0], self._state.probabilities(slice(*self._query.span))
        if self._decoder.is_silent(self._state):
            return probabilities * 0
        total, checked = probabilities.sum(), np.inf
        while 0 < total < checked / 2:  # Without a likely word, the others have larger shares.
            likely, checked = np.flatnonzero(probabilities > _CHECKED * total).tolist(), total
            if withheld := [each for each in likely if is_withheld(self._decoder, self._state, first + each)]:
                probabilities[withheld] = 0
                total = probabilities.sum()
        return probabilities

    def _not_in_vocabulary(self) -> Array:
        prefix, alphabet, spelling = self._query.prefix, self.alphabet, self.alphabet.spelling
        unknown = max(self._state.probability(self._decoder.model.vocabulary.unknown), LEAST_UNKNOWN)
        following: Array = unknown * exp(spelling.log_probability(prefix[-LONGEST_WORD:])) * spelling.after(prefix)
        for key, probability in self._state.novel(prefix).items():
            place = alphabet.places.get((key + EDGE)[len(prefix)])
            if place is not None and not is_withheld(self._decoder, self._state, key):
                following[place] += probability
        return following + 1e-300

    def _with_capitals(self, probabilities: Array, share: float) -> Array:
        if self._decoder.model.tokenizer.pretokenized:  # Its keys have their own capitals.
            return probabilities
        capitals = np.bincount(self.alphabet.capitals, probabilities, len(probabilities))
        result: Array = (1 - share) * probabilities + share * capitals
        return result


def _normalised(values: Array) -> Array:
    result: Array = values / values.sum()
    return result


def is_withheld(decoder: Decoder, state: State, word: Word) -> bool:
    """Whether a word is blocked, offensive or a possible secret. No mark is."""
    never = decoder.offering[word] == NEVER or decoder.offering.continues_blocked_name(state.context, word)
    return never and decoder.model.tokenizer.is_word(decoder.model.reader.key(word))
