"""Mix the writer's profile into a model's suggestions."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from heapq import nlargest

import numpy as np

from foretext.cache import Cache
from foretext.model.classes import ClassModel
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.vocabulary import START
from foretext.predict.memory import Memory
from foretext.predict.ranking import Dense
from foretext.predict.weights import Weights
from foretext.profile import Profile
from foretext.text.blocking import rule_key

_LISTED = 24  # each context offers its most used words that fit the prefix, up to this many
_NOVEL = 6  # and so many of the words that the model lacks
_COMMON = 1e-5  # a word this frequent in the model is no typo, so one use is enough
_AFTER = "SELECT word, count FROM grams WHERE second = ? AND first = ?"
_BEST = f"{_AFTER} ORDER BY count DESC, word LIMIT {_LISTED + 1}"
_FITTING = f"{_AFTER} AND word >= ? AND word < ? ORDER BY +count DESC, word LIMIT {_LISTED}"  # + : not by_count
_LAST = "\U0010ffff"

_Tally = tuple[dict[Word, float], int, bool]  # counts, the context's total, and whether all its words are listed


class Personal:
    """Keeps up with a profile that any thread or process may change."""

    def __init__(self, profile: Profile, model: Model, classes: ClassModel | None, weights: Weights) -> None:
        self._parts = profile, model, classes, weights
        self._words: Cache[str, Word] = Cache()
        self._habits: Habits | None = None

    def habits(self) -> "Habits":
        [(version,)] = self._parts[0].database.read("PRAGMA data_version")
        habits = self._habits
        if habits is None or habits.version != version:  # replaced whole, so a slow thread cannot leave stale rows
            habits = self._habits = Habits(version, *self._parts, self._words)
        return habits


class Habits:
    """The profile between two changes, in a model's terms."""

    def __init__(
        self,
        version: int,
        profile: Profile,
        model: Model,
        classes: ClassModel | None,
        weights: Weights,
        words: Cache[str, Word],
    ) -> None:
        self.version, self._read, self._model, self._trust = version, profile.database.read, model, weights.profile
        self.rules: Mapping[str, bool] = profile.rules()
        self._tallies: Cache[tuple[str, str, str], _Tally] = Cache()
        self._novel_fitting: Cache[str, dict[Word, float]] = Cache()
        self._boosted: dict[str, Word] = {}
        self._novel: Counter[str] = Counter()
        known = np.zeros(model.vocabulary.size)
        counts, frequencies = known.data, model.frequencies.data
        for key, uses in self._read(f"{_AFTER} AND word != ''", "", "") if profile.state != "off" else []:
            word = words.get(key) or words.keep(key, model.reader.word(model.tokenizer.fold(key)), 200)
            if uses > 1 or (isinstance(word, int) and frequencies[word] >= _COMMON):
                self._boosted[key] = word
                if isinstance(word, int):
                    counts[word] += uses
                else:
                    self._novel[word] += uses
        self._novel_keys = sorted(self._novel)
        total = float(known.sum()) + self._novel.total()
        self.share = weights.profile_words.share(total)
        self.classes = classes.adapted(known, self._novel.total(), weights.adaptation) if classes and total else classes
        self.words, self.word_worth = Dense(known / (total or 1)), 1 / (total or 1)

    def add_phrases(self, memory: Memory, words: list[Word], prefix: str) -> None:
        """What the writer has put after the last two words, and after the last."""
        if not self._boosted:
            return
        second, prefix = self._key(words[-1]), _storable(prefix) if prefix else ""
        for order, first in ((3, self._key(words[-2])), (2, "")) if words[-1] != START else ((2, ""),):
            counts, total, whole = self._tallies.get((second, first, "")) or self._tally(second, first, "")
            if prefix and not whole:
                counts = (self._tallies.get((second, first, prefix)) or self._tally(second, first, prefix))[0]
            if total:
                memory.add(order, counts, total, self._trust[order - 2].share(total))

    def novel(self, prefix: str) -> dict[Word, float]:
        """The uses of the writer's commonest words that the model lacks."""
        found = self._novel_fitting.get(prefix)
        if found is None:
            keys = self._novel_keys
            best = nlargest(
                _NOVEL, keys[bisect_left(keys, prefix) : bisect_left(keys, prefix + _LAST)], self._novel.__getitem__
            )
            found = self._novel_fitting.keep(prefix, {key: self._novel[key] for key in best}, 500)
        return found

    def form(self, key: str) -> str:
        """How the writer spells a word, or "" if they have not used it."""
        rows = self._read("SELECT form FROM forms WHERE word = ?", _storable(key)) if key in self._novel else []
        return self._model.tokenizer.form(rows[0][0]) if rows else ""

    def _key(self, word: Word) -> str:
        key = self._model.reader.key(word)
        return _storable(key) if self._model.tokenizer.pretokenized else key

    def _tally(self, second: str, first: str, prefix: str) -> _Tally:
        """The total is only right without a prefix: it is the first row then."""
        rows = (
            self._read(_FITTING, second, first, prefix, prefix + _LAST) if prefix else self._read(_BEST, second, first)
        )
        boosted = self._boosted
        tally: _Tally = (
            {boosted[key]: count for key, count in rows if key in boosted},
            rows[0][1] if rows else 0,
            len(rows) <= _LISTED,
        )
        return self._tallies.keep((second, first, prefix), tally, 500 + 60 * len(rows))


def _storable(key: str) -> str:
    return key.lower() if key.isascii() else rule_key(key).encode(errors="replace").decode()
