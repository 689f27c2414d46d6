"""The words of the writer's profile in one model's terms, kept up to date as it learns."""

from collections.abc import Iterable
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.lm.prediction import Counted, Dense
from foretext.lm.user_secrets import UsesByLabels
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.secrets import is_unlisted
from foretext.model.vocabulary import END, SPECIALS, START
from foretext.profile.lesson import TOKENIZER
from foretext.text.blocking import ruling
from foretext.text.tokens import straighten

if TYPE_CHECKING:
    from foretext.profile import Profile
    from foretext.profile.profile import Choices, Unigram

LEAST_USES = 2  # so a typo made once is not offered
_COMMON = 1e-5  # a word this frequent in the model is no typo, nor is one in its lexicon, so one use is enough
_PRIOR, _PRIOR_GROWTH = 0.5, 0.6


class ModelTerms:
    """What every profile needs to know of one model."""

    def __init__(self, model: Model, frequencies: Array) -> None:
        self.model, self._words = model, Cache[str, Word]()
        self.frequencies = (frequencies + 1e-12).astype(np.float32)
        # A word's prior count grows with its frequency, since writers differ more in their rare words.
        self.priors = _PRIOR * (self.frequencies / 1e-4) ** _PRIOR_GROWTH
        self.is_common = (frequencies >= (0.0 if model.has_lexicon else _COMMON)).data

    def word(self, key: str, form: str) -> Word:
        """The profile has its own rules of case, so a word's key is found again from its written form."""
        if key == SPECIALS[START]:
            return END
        if (word := self._words.get(form)) is None:
            tokenizer = self.model.tokenizer
            refold = TOKENIZER.is_word(key) and not tokenizer.pretokenized
            word = self.model.reader.word(tokenizer.fold(straighten(form)) if refold else key)
            self._words.keep(form, word, 200)
        return word


class UserWords:
    """One generation of a profile (see profile/changes.py).

    `catch_up` changes it in place, since a copy would cost more as the profile grows. Learning only adds, so another
    thread may go on looking words up meanwhile.
    """

    def __init__(self, profile: "Profile", choices: "Choices", terms: ModelTerms) -> None:
        self.profile, self.model, self._choices, self._terms = profile, terms.model, choices, terms
        self.keys: dict[Word, list[str]] = {START: [SPECIALS[START]]}  # the profile's keys of a word, least used first
        self.forms: dict[Word, str] = {}
        self.uses: dict[Word, int] = {}  # only of the words that have been used enough to be offered
        self.total = 0  # of `uses`
        self.trusted: dict[str, Word] = {}  # the keys of those words
        self.lasting: Cache[tuple[Any, ...], Any] = Cache()  # what the user models keep from one revision to the next
        self._unigrams: dict[str, tuple[int, str, Word]] = {}  # each key's count, form and word
        self._changed: dict[str, int] = {}  # the revision at which each key was last learned, if since loading
        self._possessives: dict[Word, str] = {}  # of each name, if the model lacks it
        self._names: dict[Word, Word] = {}  # the other way round
        self._added: dict[Word, list[str]] = {}  # the entries of one word
        self._counts = np.zeros(self.model.vocabulary.size, np.float32)
        self._novel_uses: dict[Word, float] = {}
        self._novel: Counted | None = None
        self._by_labels: UsesByLabels | None = None
        self._lock = Lock()
        for text, _ in choices.entries:
            if text.isalpha():
                self._added.setdefault(terms.word(text.lower(), text), []).append(text)
        self.revision = profile.revision  # A lesson that lands between these two reads is only read twice.
        self._take(profile.unigrams(), self._added)

    def catch_up(self, choices: "Choices") -> bool:
        """Read what has been learned since. False if that is not enough, and the profile must be read afresh."""
        with self._lock:
            learned = self.profile.learned_since(self.revision) if choices is self._choices else None
            if learned is None:
                return False
            revision, unigrams = learned
            words = {key: self._terms.word(key, form) for key, _, form in unigrams}
            # A new form may make a key another word, as a capital I does in Turkish.
            if any(self._unigrams[key][2] != word for key, word in words.items() if key in self._unigrams):
                return False
            if unigrams:
                if self._by_labels:
                    novel = [key for key, word in words.items() if type(word) is str]
                    self._by_labels.update(words, novel, self.revision)
                self._changed.update(dict.fromkeys(words, revision))
                self._take(unigrams)
                self.revision = revision
            return True

    def is_unchanged(self, keys: Iterable[str], revision: int) -> bool:
        """Whether no gram with any of some keys has been learned since a revision."""
        return all(self._changed.get(key, 0) <= revision for key in keys)

    def _take(self, unigrams: "list[Unigram]", others: Iterable[Word] = ()) -> None:
        touched = dict.fromkeys(others)
        for key, count, form in unigrams:
            if not count:  # The key has only been a context.
                continue
            word = self._terms.word(key, form)
            keys = self.keys.get(word, [])
            self._unigrams[key], touched[word] = (count, form, word), None
            self.keys[word] = sorted({*keys, key}, key=lambda each: (self._unigrams[each][0], each)) if keys else [key]
            if type(word) is str and word.endswith("'s"):
                name = self._names[word] = self.model.reader.word(word.removesuffix("'s"))
                self._possessives[name], touched[name] = word, None
            if word in self._possessives:
                touched[self._possessives[word]] = None
        gains = {word: gain for word in touched if (gain := self._recount(word))}
        np.add.at(self._counts, list(self.model.reader.ids(gains)), np.array(list(gains.values()), np.float32))
        self.total += sum(gains.values())
        if novel := {word: self.uses[word] for word in gains if type(word) is str}:
            self._novel_uses = uses = self._novel_uses | novel
            self._novel = Counted(1, uses, sum(uses.values()))
        self.ratios = self._ratios()

    def _recount(self, word: Word) -> int:
        """Returns what the word has gained in `uses`.

        A use of a name's possessive is a use of the name, and once the name is trusted so is its possessive.
        """
        keys = self.keys.get(word, ())
        count = self._own_uses(word)
        if word in self._possessives:
            count += self._own_uses(self._possessives[word])
        if word in self._names:
            count = max(count, min(count + self._own_uses(self._names[word]), LEAST_USES))
        if word in self._added:
            count, self.forms[word] = count + LEAST_USES * len(self._added[word]), self._added[word][-1]
        elif keys:
            self.forms[word] = self._unigrams[keys[-1]][1]
        else:
            self.forms[word] = self._unigrams[self.keys[self._possessives[word]][-1]][1][:-2]
        if count < LEAST_USES and not (type(word) is int and self._terms.is_common[word]):
            if not self.is_kept(word):
                return 0
            count = LEAST_USES
        gain, self.uses[word] = count - self.uses.get(word, 0), count
        for key in keys:
            self.trusted[key] = word
        return gain

    def is_kept(self, word: Word) -> bool:
        """Whether the writer has vouched for a spelling, by keeping it, allowing it or adding it as an entry."""
        name, rules = self._names.get(word, word), self._choices.rules
        return name in self._added or bool(rules and ruling(self.model.reader.key(word), rules))

    def _own_uses(self, word: Word) -> int:
        return sum([self._unigrams[key][0] for key in self.keys.get(word, ())])

    def _ratios(self) -> Array:
        """Each id's uses over those expected, for unigram rescaling (Kneser, Peters and Klakow, 1997).

        Both get the word's prior count.
        """
        expected: Array = self._terms.frequencies * np.float32(self.total)
        expected += self._terms.priors
        return np.divide(self._counts + self._terms.priors, expected, out=expected)

    def may_be_secret(self, word: Word) -> bool:
        """Earlier releases stored passwords and streets. Such a word was only ever used by a label or a number."""
        if not isinstance(word, str) or word not in self.uses or not is_unlisted(word):
            return False
        with self._lock:
            self._by_labels = self._by_labels or UsesByLabels(self.profile, self._unigrams)
            return sum(map(self._by_labels.uses, self.keys.get(word, ()))) >= self.uses[word]

    def known_words(self) -> Dense:
        with self._lock:
            return Dense(self._counts / np.float64(self.total))

    def novel_words(self) -> Counted | None:
        return self._novel
