"""The search of the whole vocabulary, for letters that any number of mistakes may have changed."""

from collections.abc import Sequence
from math import exp, log

import numpy as np

from foretext.arrays import Array
from foretext.decode.spelling.error_model import ErrorModel, read_respellings, read_rewrites
from foretext.decode.spelling.keyboard import Keyboard
from foretext.decode.spelling.letters import EDGE, plain
from foretext.decode.spelling.odds import UNMARKED, mark_likelihood, unfinished
from foretext.decode.spelling.shortlist import Shortlists
from foretext.model.context import Word
from foretext.model.vocabulary import Vocabulary
from foretext.text.language import Language

SHORTLIST = 56
_CLOSE = 5.5  # a word that costs less explains the letters well enough
_LIMIT, _LIMIT_PER_LETTER, _LIMIT_OF_ANY = 8.0, 2.5, 40.0  # a word that costs more is nothing like the letters
_ENDING = 1.0  # a word whose start fits this much better than the whole of it has lost an ending
_SOUND = 0.3  # the cost of each sound that the word or the letters have and the other lacks
_WHOLE_WORD = 4.0  # a writer stops to look at the end of a word this much more often than in the middle of one
_MOST_ALIKE = 0.1  # the most likelihood that a sound-alike has, or "Whe" would sooner be "We" than "Where"


class Search:
    def __init__(self, vocabulary: Vocabulary, frequencies: Array, language: Language, keyboard: Keyboard) -> None:
        rewrites = read_rewrites(language)
        self._vocabulary, self._keyboard = vocabulary, keyboard
        self.shortlists = Shortlists(vocabulary, frequencies, language, "".join(rewrites))
        self.errors = ErrorModel(self.shortlists.alphabet, keyboard, rewrites)
        self._respellings = read_respellings(language)

    def likelihoods(self, typed: str, novel: Sequence[str], finished: bool) -> dict[Word, float]:
        """P(typed | word) for the words that are most like a key, and for some `novel` ones."""
        letters = plain(typed)
        shortlist = self.shortlists.nearest(letters, SHORTLIST)
        words: list[Word] = [*shortlist.words, *novel]
        if not words:
            return {}
        keys = [*shortlist.keys, *novel]
        written = EDGE.join(keys)
        spelt = plain(written)
        whole, start = self.errors.costs(letters, spelt)
        unshared_sounds = np.append(shortlist.unshared_sounds, [0] * len(novel))
        found = dict(zip(words, _likelihoods(whole, start, unshared_sounds, len(letters), finished), strict=True))
        if typed != letters or written != spelt or not start.all():
            for word, key, bare in zip(words, keys, spelt.split(EDGE), strict=True):
                if key.startswith(typed):  # a completion
                    del found[word]
                elif key != bare or typed != letters:
                    found[word] = min(found[word] * mark_likelihood(typed, key), UNMARKED)
        return found if whole.min() < _CLOSE else self._with_another_initial(typed) | found

    def sounding_alike(self, typed: str) -> dict[Word, float]:
        """P(typed | word) for the common words that sound like the whole of a key, which is far quicker than a search.

        The ending is respelt too, since the rules cannot hear that "cough" ends as "off" does and "though" does not.
        """
        letters = plain(typed)
        endings = [(cut, each) for cut in (-1, -2) for each in self._respellings.get(letters[cut:], ())]
        words, keys, _ = self.shortlists.sounding_like([letters, *(letters[:cut] + each for cut, each in endings)])
        others = {word: key for word, key in zip(words, keys, strict=True) if not plain(key).startswith(letters)}
        if not others:
            return {}
        costs = self.errors.costs(letters, plain(EDGE.join(others.values()))).whole.tolist()
        return {
            word: min(exp(-cost) * mark_likelihood(typed, key) * _WHOLE_WORD, _MOST_ALIKE)
            for (word, key), cost in zip(others.items(), costs, strict=True)
            if cost < _CLOSE
        }

    def _with_another_initial(self, typed: str) -> dict[Word, float]:
        """The words that a slip in the first letter would explain, since a shortlist has only the common ones."""
        undone = self._keyboard.undone(typed, 0, self.shortlists.alphabet.letters)
        find = self._vocabulary.find
        return {word: exp(-cost) for meant, cost in undone if not meant.startswith(typed) and (word := find(meant))}


def _likelihoods(whole: Array, start: Array, unshared_sounds: Array, length: int, finished: bool) -> list[float]:
    """From the error model's costs, for `length` typed letters."""
    cut_short = start - log(unfinished(finished))
    # Poor spellers often drop an ending, but a word that the writer has left behind is trusted to have its own.
    costs = np.where(start + _ENDING < whole, cut_short, whole) if finished else np.minimum(whole, cut_short)
    costs = np.maximum(costs + _SOUND * unshared_sounds, -log(UNMARKED))
    costs[whole == 0] = 0  # only marks differ
    costs[costs > min(_LIMIT + _LIMIT_PER_LETTER * length, _LIMIT_OF_ANY)] = np.inf
    likelihoods: list[float] = np.exp(-costs).tolist()
    return likelihoods
