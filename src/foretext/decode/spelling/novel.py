"""Whether a word that the vocabulary lacks is a misspelling, or a name or a trade word.

The log odds of a misspelling come from a logistic regression on the word that best explains the letters. Its classes
were the misspellings of spelling/dev, and the words that the writers of writers/dev used twice and the model lacks.
"""

import re
from math import exp, log
from typing import NamedTuple

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.spelling.letters import plain
from foretext.decode.spelling.search import Search
from foretext.model.model import Model
from foretext.text.language import Language
from foretext.text.tokens import straighten

_BIAS, _LOG_FREQUENCY, _LOG_LIKELIHOOD, _EACH_LETTER = 4.85, 0.57, 0.42, 0.66
_MOST_LETTERS, _STEM, _ENDING = 12, 4, 2  # letters
_SHORT_FORM = re.compile(r".{1,3}|[b-df-hj-np-tv-xz]+")
_IF_SHORT_FORM, _IF_CAPITAL = -1.9, -3.0
_LIKELY = 0.6  # A real word that is held back is lost until it is kept, so an even chance is not enough.


class Doubt(NamedTuple):
    word: int  # the word that may have been meant
    probability: float  # that it was
    is_misspelling: bool


_NO_DOUBT = Doubt(0, 0.0, False)


class NovelWords:
    def __init__(self, model: Model, frequencies: Array, search: Search, language: Language) -> None:
        self._model, self._frequencies, self._search = model, frequencies, search
        self._inflects = language.code not in ("en", "")
        self._doubts: Cache[str, Doubt] = Cache()

    def doubt(self, form: str) -> Doubt:
        """About a word as it is written. A possessive is judged by the word that it is made from."""
        return self._doubts.get(form) or self._doubts.keep(form, self._doubt(straighten(form).removesuffix("'s")), 250)

    def _doubt(self, form: str) -> Doubt:
        vocabulary, key = self._model.vocabulary, self._model.tokenizer.fold(form)
        letters, has_capital = plain(key), form != form.lower()
        has_inner_capital = not form.isupper() and form[1:] != form[1:].lower()
        if has_inner_capital or not letters.isalpha() or vocabulary.find(key):
            return _NO_DOUBT
        found = self._search.likelihoods(key, (), True).items()
        rivals = [(max(float(self._frequencies[int(word)]), 1e-12), each, int(word)) for word, each in found if each]
        if not rivals:
            return _NO_DOUBT
        frequency, likelihood, word = max(rivals, key=lambda rival: rival[0] * rival[1])
        odds = _BIAS + _LOG_FREQUENCY * log(frequency) + _LOG_LIKELIHOOD * log(likelihood)
        odds += _EACH_LETTER * min(len(letters), _MOST_LETTERS)
        odds += _IF_SHORT_FORM * self._may_be_short_form(key, word) + _IF_CAPITAL * has_capital
        probability = 1 / (1 + exp(-odds))
        # Names often differ by a letter, as Christiane and Christian do, so no name counts against another.
        are_names = has_capital and not vocabulary.form(word).islower()
        # Where words have many endings, no lexicon has them all.
        is_inflected = self._inflects and _differ_only_in_ending(letters, plain(vocabulary.key(word)))
        return Doubt(word, probability, probability > _LIKELY and not (are_names or is_inflected))

    def _may_be_short_form(self, key: str, rival: int) -> bool:
        """It has few letters or no vowel, or it starts a commoner word than its rival is: "devel" is no "devil"."""
        first, end = self._model.reader.span(key)
        is_clipped = self._frequencies[first:end].max(initial=0) > self._frequencies[rival] and not first <= rival < end
        return bool(is_clipped or _SHORT_FORM.fullmatch(plain(key)))


def _differ_only_in_ending(one: str, other: str) -> bool:
    stem = max(_STEM, len(one) - _ENDING, len(other) - _ENDING)
    return one != other and one[:stem] == other[:stem]
