"""User models: the words, pairs and triples of the writer's profile."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.lm.context import Context
from foretext.lm.prediction import Counted, Dense
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.secrets import CLUES, is_unlisted
from foretext.model.vocabulary import END, SPECIALS, START
from foretext.profile import repeats
from foretext.text import clues
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import NUMBER, straighten

if TYPE_CHECKING:
    from foretext.profile import Profile

LEAST_USES = 2  # so a typo made once is not offered
_COMMON = 1e-5  # a word this frequent in the model is no typo, nor is one in its lexicon, so one use is enough
_DISCOUNT = 0.6  # absolute discounting: a pair or triple that was used once may be luck
_MOST_FOLLOWERS = 200
_PRIOR, _PRIOR_GROWTH = 0.5, 0.6
_EACH_TOKEN_LESS = 0.35  # what a use counts for, if its context matches for one token less than the longest does


class UserWords:
    """The words of a profile between two changes, in one model's terms."""

    def __init__(self, profile: "Profile", model: Model, frequencies: Array, known: Cache[str, Word]) -> None:
        """`known` remembers the model's word for each form, from one change to the next."""
        self.profile, self.model, self._frequencies = profile, model, frequencies
        self.keys: dict[Word, list[str]] = {START: [SPECIALS[START]]}  # the profile has its own rules of case
        self.forms: dict[Word, str] = {}
        uses: Counter[Word] = Counter()
        for key, count, form in profile.unigrams():
            word = known.get(form) or known.keep(form, self._word(key, form), 200)
            self.keys.setdefault(word, []).append(key)
            uses[word] += count
            self.forms[word] = form
        self._join_possessives(uses)
        for text, _ in profile.entries():
            if text.isalpha():
                word = self._word(text.lower(), text)
                uses[word], self.forms[word] = uses[word] + LEAST_USES, text
        common, least = frequencies.data, 0.0 if model.has_lexicon else _COMMON
        self.uses = {
            word: count
            for word, count in uses.items()
            if count >= LEAST_USES or (type(word) is int and common[word] >= least)
        }
        self.trusted = {key: word for word in self.uses for key in self.keys.get(word, ())}

    def _word(self, key: str, form: str) -> Word:
        if key == SPECIALS[START]:
            return END
        tokenizer = self.model.tokenizer
        return self.model.reader.word(
            tokenizer.fold(straighten(form)) if Tokenizer().is_word(key) and not tokenizer.pretokenized else key
        )

    def _join_possessives(self, uses: Counter[Word]) -> None:
        """A use of a name's possessive is a use of the name, and once the name is trusted so is its possessive."""
        for word in [each for each in uses if type(each) is str and each.endswith("'s")]:
            name = self.model.reader.word(str(word).removesuffix("'s"))
            uses[name] += uses[word]
            self.forms.setdefault(name, self.forms[word][:-2])
            uses[word] = max(uses[word], min(uses[name], LEAST_USES))

    def may_be_secret(self, word: Word) -> bool:
        """Earlier releases stored passwords and streets. Such a word was only ever used by a label or a number."""
        if word not in self.uses or not isinstance(word, str) or not is_unlisted(word):
            return False
        keys = self.keys.get(word, [])
        after = sum(self._uses_after_labels.get(key, 0) for key in keys)
        return after + sum(self.profile.uses_before(key, self._labels) for key in keys) >= self.uses[word]

    @cached_property
    def _labels(self) -> frozenset[str]:
        keys = (key for each in self.keys.values() for key in each)
        return frozenset([NUMBER, *(key for key in keys if CLUES[key] & (clues.PASSWORD | clues.HINT))])

    @cached_property
    def _uses_after_labels(self) -> dict[str, int]:
        return self.profile.uses_after(self._labels)

    def counts(self) -> Array:
        """The uses of each id. Those of novel words go to the unknown word."""
        ids = self.model.reader.ids(self.uses)
        return np.bincount(np.array(ids, np.intp), list(self.uses.values()), self.model.vocabulary.size)

    @cached_property
    def ratios(self) -> Array:
        """Each id's uses over those expected, for unigram rescaling (Kneser, Peters and Klakow, 1997).

        Both get a prior count, which grows with the word's frequency, since writers differ more in their rare words.
        """
        uses, frequencies = self.counts(), self._frequencies + 1e-12
        priors = _PRIOR * (frequencies / 1e-4) ** _PRIOR_GROWTH
        ratios: Array = (uses + priors) / (frequencies * uses.sum() + priors)
        return ratios

    def known_words(self) -> Dense:
        counts = self.counts()
        return Dense(self.model.levels[1].words, counts / counts.sum())

    def novel_words(self) -> Counted | None:
        novel: dict[Word, float] = {word: count for word, count in self.uses.items() if type(word) is str}
        return Counted(1, novel, sum(novel.values()), self.model.levels[1].words.dtype) if novel else None


class UserNgrams:
    """What the writer has put after the last order - 1 tokens."""

    def __init__(self, words: UserWords, order: int) -> None:
        self._words, self._order = words, order
        self._known: Cache[tuple[Word, ...], Counted | None] = Cache()

    def predict(self, context: Context) -> Counted | None:
        history = context.line[1 - self._order :]
        if self._order > 2 and history == (START,):
            history = self._across_a_break(context)
        if len(history) < self._order - 1:
            return None
        try:
            return self._known[history]
        except KeyError:
            found = self._followers(history)
            return self._known.keep(history, found, 300 + (150 * len(found.counts) if found else 0))

    def _across_a_break(self, context: Context) -> tuple[Word, ...]:
        """As the profile learns it: the last word of the line above, and then the line's start."""
        model = self._words.model
        above = (word for word in reversed(context.tokens[-6:]) if model.tokenizer.is_word(model.reader.key(word)))
        return next(((word, START) for word in above), ())

    def _followers(self, history: tuple[Word, ...]) -> Counted | None:
        words, counts, total = self._words, dict[Word, float](), 0.0
        for first in self._keys(history[0]) if len(history) > 1 else [""]:
            for second in self._keys(history[-1]):
                uses, followers = words.profile.followers(first, second, _MOST_FOLLOWERS)
                total += uses
                for key, count in followers:
                    # A name after a number may be a street that an earlier release stored.
                    if key in words.trusted and not (NUMBER in (first, second) and self._is_name(key)):
                        word, total = words.trusted[key], total - _DISCOUNT
                        counts[word] = counts.get(word, 0.0) + count - _DISCOUNT
        return Counted(self._order, counts, total, words.model.levels[1].words.dtype) if counts else None

    def _is_name(self, key: str) -> bool:
        return bool(CLUES[self._words.forms[self._words.trusted[key]]] & clues.NAME)

    def _keys(self, word: Word) -> list[str]:
        model = self._words.model
        if model.tokenizer.pretokenized and word != START:  # its keys have capitals, and the profile's do not
            word = model.reader.word(model.reader.key(word).lower())
        return self._words.keys.get(word, [])


class UserRepeats:
    """What followed the last three or more tokens in the passages that the writer repeats."""

    def __init__(self, words: UserWords) -> None:
        self._words = words

    def predict(self, context: Context) -> Counted | None:
        words, keys = self._words, list[str]()
        for word in reversed(context.tokens[-repeats.LONGEST :]):
            if word not in words.keys:
                break
            keys.insert(0, words.keys[word][-1])
            if word in (START, END):
                break
        found = repeats.matches(words.profile.database, keys) if len(keys) >= repeats.SHORTEST else []
        rows = [(length, words.trusted[key], count) for length, key, count in found if key in words.trusted]
        if not rows:
            return None
        longest, counts = max(length for length, _, _ in rows), dict[Word, float]()
        for length, word, count in rows:
            counts[word] = counts.get(word, 0.0) + count * _EACH_TOKEN_LESS ** (longest - length)
        return Counted(longest + 1, counts, sum(counts.values()), words.model.levels[1].words.dtype)
