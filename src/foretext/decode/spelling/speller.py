"""The generator of corrections, a noisy channel: each word ranks by P(word | context) x P(the letters typed | word).

The more the letters look like a mistake, the more work is done.

1. Letters that start a likely word may still lack accents or apostrophes.
2. A few letters that start no very likely word may also sound like the whole of another.
3. Letters that start only unlikely words may also be one slip from a common word, or be one without its vowels.
4. Letters that are no word, and start none that is plausible, may be anything: the vocabulary is searched, and they are
   tried as two words, and as a compound in a language that has them.
"""

from functools import cached_property
from math import exp
from typing import TYPE_CHECKING

import numpy as np

from foretext.arrays import Array
from foretext.cache import WRITERS, Cache, Recent
from foretext.decode.query import UNFINISHED, Candidate, Query
from foretext.decode.spelling.common import CommonWords, top
from foretext.decode.spelling.compounds import Compounds
from foretext.decode.spelling.keyboard import Keyboard
from foretext.decode.spelling.letters import plain
from foretext.decode.spelling.odds import UNMARKED, mark_likelihood, unfinished
from foretext.decode.spelling.rivals import Rivals
from foretext.decode.spelling.unmarked import Unmarked
from foretext.decode.spelling.vowelless import VOWELLESS, Vowelless
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.vocabulary import START, UNKNOWN
from foretext.text.blocking import withheld
from foretext.text.language import Language, language

if TYPE_CHECKING:
    from foretext.decode.spelling.novel import NovelWords
    from foretext.decode.spelling.search import Search
    from foretext.decode.spelling.splits import Splits

Likelihoods = dict[Word, float]  # P(the letters typed | the word)

_SHORTEST, _SHORTEST_PLAUSIBLE = 2, 3  # fewer letters are not taken for a mistake
_LONGEST_BY_SOUND = 4  # more letters seldom start a word by chance
_SURE, _LIKELY, _PLAUSIBLE = 3e-3, 3e-4, 6e-5  # the best completion's probability in its context
_STRAY = 1e-3  # a marked reading is dropped if its words are this rare beside those of the letters as typed
_MARKED_WORDS = 16  # of each marked reading
_NEGLIGIBLE = 1e-3  # a correction's probability beside the best completion's
_FAR_FETCHED = 1e-4  # the same after a search, beside the best reading of any kind
_NO_CAPITAL = 0.15  # the likelihood that a name is typed in small letters
_ALONE = 0.9  # the probability that a line's first word, typed in small letters, opens no sentence
_MOST, _MOST_AHEAD = 12, 2  # corrections in all, and those that may rank above the word as typed


class Speller:
    def __init__(self, model: Model, frequencies: Array, language: Language) -> None:
        self._model, self._frequencies, self._language = model, frequencies, language
        self._keyboard, self._unmarked = Keyboard(language.keyboards), Unmarked(model)
        self._marked: Cache[str, Likelihoods] = Cache()
        self._slipped: Cache[tuple[str, bool], Likelihoods] = Cache()
        self._sounded: Cache[str, Likelihoods] = Cache()
        self._vowelless = Vowelless(model.vocabulary, frequencies)
        self._searched: Recent[tuple[str, tuple[str, ...], bool], Likelihoods] = Recent(WRITERS)

    def corrections(self, query: Query, best: Candidate | None) -> list[Candidate]:
        """`best` is the likeliest completion of the letters as typed."""
        # A word that only the text or the profile has may be the same misspelling again.
        as_typed = best.probability if best and best.words != (query.prefix,) else 0.0
        least, plausible = _NEGLIGIBLE * as_typed, as_typed >= _PLAUSIBLE
        length = len(plain(query.prefix))
        if as_typed >= _SURE or length < (_SHORTEST_PLAUSIBLE if plausible else _SHORTEST):
            found = _ranked(query, self._with_marks(query), least)
        elif as_typed >= _LIKELY:
            found = _ranked(query, self._by_sound(query, length) | self._with_marks(query), least)
        elif plausible or self._is_word(query):
            slipped = self._with_one_slip(query.prefix, query.whole)
            likelihoods = _likeliest(slipped, self._by_sound(query, length), self._without_vowels(query))
            found = _ranked(query, likelihoods | self._with_marks(query), least)
        else:
            found = self._searched_for(query, as_typed)
        return self._behind_the_typed(query, best, found) if best and len(found) > _MOST_AHEAD else found

    def _searched_for(self, query: Query, as_typed: float) -> list[Candidate]:
        small = query.typed.islower()
        alone = small and query.state.context.line == (START,)
        found = _ranked(query, self._with_any_mistakes(query), 0.0, self._frequencies if alone else None)
        if small:
            found = [self._without_its_capital(each) for each in found]
        if not self._model.vocabulary.find(query.prefix) and query.state.probability(query.prefix):
            found = self._with_the_same_mistake(query, found)
        if self._language.compound_links:
            found += self._compounds.candidates(query)
        rival = max([as_typed, *(each.probability for each in found)])
        found = sorted(found + self._splits.candidates(query, rival), key=lambda each: -each.probability)
        return [each for each in found if each.probability > _FAR_FETCHED * max(rival, found[0].probability)]

    def _with_the_same_mistake(self, query: Query, found: list[Candidate]) -> list[Candidate]:
        """The letters have been written before, and what they gain by that belongs to the word that was meant then."""
        word, probability, _ = self._novel_words.doubt(query.typed)
        gained = probability * query.state.probability(query.prefix)
        return [
            each._replace(likelihood=each.likelihood + gained / each.prior) if each.words == (word,) else each
            for each in found
        ]

    def _without_its_capital(self, candidate: Candidate) -> Candidate:
        word = candidate.words[0]
        form = self._model.vocabulary.form(word) if isinstance(word, int) else word
        if form.istitle() and form.lower() not in self._language.capitalised:
            return candidate._replace(likelihood=_NO_CAPITAL * candidate.likelihood)
        return candidate

    def misspelling_of(self, form: str) -> str | None:
        """The word that a written one is likely to be a misspelling of. None if it is known, or looks new."""
        doubt = self._novel_words.doubt(form)
        return self._model.vocabulary.form(doubt.word) if doubt.is_misspelling else None

    def _is_word(self, query: Query) -> bool:
        """A name typed in small letters is not taken for one: many a misspelling is somebody's name."""
        vocabulary, (first, end) = self._model.vocabulary, query.span
        if first == end or vocabulary.key(first) != query.prefix or query.prefix in withheld(self._language.code).junk:
            return False
        return not query.typed.islower() or vocabulary.form(first).islower()

    def _with_marks(self, query: Query) -> Likelihoods:
        typed, letters = query.prefix, plain(query.prefix)
        found = self._marked.get(typed)
        if found is None:
            found = self._known_with_marks(typed)
            self._marked.keep(typed, found, 200 + 100 * len(found))
        if novel := [key for key in _novel(query) if plain(key).startswith(letters) and not key.startswith(typed)]:
            found = found | {key: min(mark_likelihood(typed, key), UNMARKED) for key in novel}
        if query.whole:
            key = self._model.reader.key
            return {word: each * (1 if plain(key(word)) == letters else UNFINISHED) for word, each in found.items()}
        return found

    def _known_with_marks(self, typed: str) -> Likelihoods:
        found: Likelihoods = {}
        span = self._model.reader.span
        for start, likelihood in self._unmarked.readings(typed).items():
            if not start.startswith(typed):
                first, end = span(start)
                frequencies = self._frequencies[first:end]
                if frequencies.sum() >= _STRAY * self._frequencies[slice(*span(typed))].sum():
                    found |= dict.fromkeys((first + top(frequencies, _MARKED_WORDS)).tolist(), likelihood)
        return found

    def _with_one_slip(self, typed: str, finished: bool) -> Likelihoods:
        found = self._slipped.get((typed, finished))
        if found is not None:
            return found
        found, spelt, started = {}, self._common.spelt, self._common.started
        for meant, cost in self._common.one_slip_from(plain(typed)):
            shares = dict.fromkeys(spelt[meant], 1.0) if meant in spelt else {}
            if meant in started:
                shares[started[meant]] = unfinished(finished)
            for word, share in shares.items():
                if not (key := self._model.vocabulary.key(word)).startswith(typed):
                    found[word] = max(found.get(word, 0.0), share * exp(-cost) * mark_likelihood(typed, key))
        return self._slipped.keep((typed, finished), found, 200 + 100 * len(found))

    def _by_sound(self, query: Query, length: int) -> Likelihoods:
        if length > _LONGEST_BY_SOUND or self._is_word(query):
            return {}
        found = self._sounded.get(query.prefix)
        if found is None:
            found = self.search.sounding_alike(query.prefix)
            self._sounded.keep(query.prefix, found, 200 + 100 * len(found))
        return found

    def _without_vowels(self, query: Query) -> Likelihoods:
        return self._vowelless.likelihoods(query.prefix, query.whole) if VOWELLESS.fullmatch(query.prefix) else {}

    def _with_any_mistakes(self, query: Query) -> Likelihoods:
        typed, letters = query.prefix, set(plain(query.prefix))
        novel = [key for key in _novel(query) if 2 * len(letters.intersection(plain(key))) > len(letters)]
        asked = typed, tuple(novel), query.whole
        found = self._searched.recall_or_make(asked, lambda: self.search.likelihoods(*asked))
        found = _likeliest(found, self._without_vowels(query))
        # Too many words are like so few letters for a shortlist to hold all that are one slip away.
        return self._with_one_slip(typed, query.whole) | found if len(typed) == _SHORTEST_PLAUSIBLE else found

    def _behind_the_typed(self, query: Query, best: Candidate, found: list[Candidate]) -> list[Candidate]:
        """Hold all but the first few below the word as typed, or else its best completion, and keep their order."""
        word = self._model.vocabulary.find(query.prefix)
        ceiling, held = query.state.probability(word) if word else best.probability, found[:_MOST_AHEAD]
        for each in found[_MOST_AHEAD:]:
            ceiling *= 0.99
            held.append(each._replace(likelihood=min(each.likelihood, ceiling / each.prior)))
        return held

    @cached_property
    def _common(self) -> CommonWords:
        return CommonWords(self._model.vocabulary, self._frequencies, self._keyboard)

    @cached_property
    def rivals(self) -> Rivals:
        return Rivals(self._model.vocabulary, self._frequencies, self._spelt_as())

    @cached_property
    def _compounds(self) -> Compounds:
        return Compounds(self._model, self._frequencies, self._language)

    @cached_property
    def _novel_words(self) -> "NovelWords":
        from foretext.decode.spelling.novel import NovelWords

        return NovelWords(self._model, self._frequencies, self.search, self._language)

    @cached_property
    def _splits(self) -> "Splits":
        from foretext.decode.spelling.splits import Splits

        return Splits(self._model, self._frequencies, self._common, self._keyboard, self._language)

    @cached_property
    def search(self) -> "Search":
        from foretext.decode.spelling.search import Search

        return Search(self._model.vocabulary, self._frequencies, self._spelt_as(), self._keyboard)

    def _spelt_as(self) -> Language:
        """A model that names no language gets English spelling if it has English's commonest words."""
        if self._language.code:
            return self._language
        words = filter(None, map(self._model.vocabulary.find, ["the", "and", "you", "THE", "AND", "YOU"]))
        return language("en" if self._frequencies[list(words)].sum() > 0.01 else "other")


def _likeliest(first: Likelihoods, *others: Likelihoods) -> Likelihoods:
    """Each word's likelihood by the kind of mistake that explains it best."""
    for other in filter(None, others):
        first = first | {word: max(each, first.get(word, 0.0)) for word, each in other.items()}
    return first


def _novel(query: Query) -> list[str]:
    """The likeliest of the text's and the profile's own words, and more of those that start as the letters do."""
    starts = dict.fromkeys(["", query.prefix[:1], query.prefix[:2]])
    sources = [prediction for _, _, prediction in query.state.parts if prediction.has_novel]
    return list(dict.fromkeys([key for each in sources for start in starts for key in each.novel_words(start)]))


def _ranked(query: Query, likelihoods: Likelihoods, least: float, frequencies: Array | None = None) -> list[Candidate]:
    """The best that score over `least`. Words that may stand alone are weighed mostly by their `frequencies`."""
    if not likelihoods:
        return []
    state, words = query.state, list(likelihoods)
    ids = [word if isinstance(word, int) else UNKNOWN for word in words]
    priors = state.probabilities(np.array(ids, state.mixture.ids.dtype))
    if UNKNOWN in ids:
        novel = [place for place, word in enumerate(words) if isinstance(word, str)]
        priors[novel] = [state.probability(words[place]) for place in novel]
    fits = np.fromiter(likelihoods.values(), float)
    if frequencies is not None:
        ratios = frequencies.take(ids) / np.maximum(priors, 1e-30)
        fits = np.minimum(fits * np.where(np.equal(ids, UNKNOWN), 1, 1 - _ALONE + _ALONE * ratios), UNMARKED)
    scores = priors * fits
    places = (-scores).argsort(kind="stable")[: min(_MOST, np.count_nonzero(scores > least))].tolist()
    return [Candidate((words[place],), priors.item(place), fits.item(place)) for place in places]
