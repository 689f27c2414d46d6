"""The search of the whole vocabulary, for letters that any number of mistakes may have changed."""

from collections.abc import Sequence
from math import exp, log

import numpy as np

from foretext.arrays import Array
from foretext.decode.spelling.error_model import ErrorModel, read_rewrites
from foretext.decode.spelling.keyboard import Keyboard
from foretext.decode.spelling.letters import EDGE, UNMARKED, mark_likelihood, plain
from foretext.decode.spelling.shortlist import Shortlists
from foretext.model.context import Word
from foretext.model.vocabulary import Vocabulary
from foretext.text.language import Language

SHORTLIST = 40
_MISSPELT = 1.0  # rewrites are fitted on misspelt words alone, so being one has a cost of its own
_CLOSE = 7.0  # a word that costs less explains the letters well enough
_SOUND = 0.3  # the cost of each sound that the word or the letters have and the other lacks


class Search:
    def __init__(self, vocabulary: Vocabulary, frequencies: Array, language: Language, keyboard: Keyboard) -> None:
        rewrites = read_rewrites(language)
        self._vocabulary, self._keyboard = vocabulary, keyboard
        self.shortlists = Shortlists(vocabulary, frequencies, language, "".join(rewrites))
        self._errors = ErrorModel(self.shortlists.alphabet, keyboard, rewrites)

    def likelihoods(self, typed: str, novel: Sequence[str], unfinished: float) -> dict[Word, float]:
        """P(typed | word) for the words that are most like a key, and for some `novel` ones.

        `unfinished` is the odds that the letters stand for only the start of a word.
        """
        letters = plain(typed)
        shortlist = self.shortlists.nearest(letters, SHORTLIST)
        words: list[Word] = [*shortlist.words, *novel]
        if not words:
            return {}
        keys = [*shortlist.keys, *novel]
        written = EDGE.join(keys)
        spelt = plain(written)
        whole, start = self._errors.costs(letters, spelt)
        costs = np.minimum(whole, start - log(unfinished)) + _MISSPELT
        costs[: len(shortlist.words)] += _SOUND * shortlist.unshared_sounds
        costs[whole == 0] = 0  # only marks differ
        found = dict(zip(words, np.exp(-costs).tolist(), strict=True))
        if typed != letters or written != spelt or not start.all():
            for word, key, bare in zip(words, keys, spelt.split(EDGE), strict=True):
                if key.startswith(typed):  # a completion
                    del found[word]
                elif key != bare or typed != letters:
                    found[word] = min(found[word] * mark_likelihood(typed, key), UNMARKED)
        return found if whole.min() < _CLOSE else self._with_another_initial(typed) | found

    def _with_another_initial(self, typed: str) -> dict[Word, float]:
        """The words that a slip in the first letter would explain, since a shortlist has only the common ones."""
        undone = self._keyboard.undone(typed, 0, self.shortlists.alphabet.letters)
        find = self._vocabulary.find
        return {word: exp(-cost) for meant, cost in undone if not meant.startswith(typed) and (word := find(meant))}
