"""Mix the writer's profile into a model's suggestions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from foretext.cache import Cache
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.vocabulary import START
from foretext.predict.blocking import rule_key
from foretext.predict.memory import Memory
from foretext.predict.profile import Profile
from foretext.predict.weights import Weights

_LISTED = 32  # each context offers its most used words that fit the prefix, up to this many
_COMMON = 1e-5  # a word this frequent in the model is no typo, so one use is enough
_ROWS = """SELECT word, count, (SELECT count FROM grams WHERE second = '' AND first = '' AND word = best.word)
    FROM (SELECT word, count FROM grams WHERE second = ? AND first = ? {} DESC, word LIMIT {}) AS best"""
_BEST = _ROWS.format("ORDER BY count", _LISTED + 1)
_FITTING = _ROWS.format("AND word >= ? AND word < ? ORDER BY +count", _LISTED)  # the + keeps SQLite off by_count


class _Tally(NamedTuple):
    counts: dict[Word, float]
    total: int
    whole: bool  # no word was left out for lack of room


class _View(NamedTuple):
    """The profile between two changes. A change replaces the whole view, so a slow thread cannot leave stale rows."""

    version: int
    rules: Mapping[str, bool]
    used: bool
    tallies: Cache[tuple[str, str, str], _Tally]


class Personal:
    def __init__(self, profile: Profile, model: Model, frequencies: Sequence[float], weights: Weights) -> None:
        self._profile, self._model, self._frequencies, self._trust = profile, model, frequencies, weights.profile
        self._read = profile.database.read
        self._view = _View(-1, {}, False, Cache())
        self._words: Cache[str, tuple[Word, bool]] = Cache()

    def refresh(self) -> Mapping[str, bool]:
        """Notice what any process has changed. Returns the blocked and allowed words."""
        [(version,)] = self._read("PRAGMA data_version")
        if version != self._view.version:
            self._view = _View(version, self._profile.rules(), self._profile.state != "off", Cache())
        return self._view.rules

    def add(self, memory: Memory, words: list[Word], prefix: str) -> None:
        view = self._view
        if not view.used:
            return
        keys = [self._key(word) for word in words[-2:]]
        contexts = [("", ""), (keys[-1], "")] + ([(keys[-1], keys[0])] if len(keys) > 1 and words[-1] != START else [])
        prefix = rule_key(prefix).encode(errors="replace").decode() if prefix else ""
        for length in range(len(contexts) - 1, -1, -1):
            second, first = contexts[length]
            tally = view.tallies.get((second, first, "")) or self._best(view, second, first)
            if prefix and not tally.whole:
                tally = view.tallies.get((second, first, prefix)) or self._fitting(view, second, first, prefix, tally)
            if tally.total:
                memory.add(length + 1, tally.counts, tally.total, self._trust[length].share(tally.total))

    def form(self, key: str) -> str:
        """How the writer spells a word."""
        rows = self._read("SELECT form FROM forms WHERE word = ?", rule_key(key).encode(errors="replace").decode())
        return self._model.reading.form(rows[0][0]) if rows else ""

    def _key(self, word: Word) -> str:
        key = self._model.reader.key(word)
        return rule_key(key).encode(errors="replace").decode() if self._model.reading.pretokenized else key

    def _best(self, view: _View, second: str, first: str) -> _Tally:
        rows = self._read(_BEST, second, first)  # the context's total comes first
        tally = _Tally(self._counts(rows[1:]), rows[0][1] if rows else 0, len(rows) <= _LISTED)
        return view.tallies.keep((second, first, ""), tally, 500 + 80 * len(rows))

    def _fitting(self, view: _View, second: str, first: str, prefix: str, best: _Tally) -> _Tally:
        rows = self._read(_FITTING, second, first, prefix, prefix + "\U0010ffff")
        return view.tallies.keep(
            (second, first, prefix), best._replace(counts=self._counts(rows)), 500 + 80 * len(rows)
        )

    def _counts(self, rows: list[tuple[str, int, int | None]]) -> dict[Word, float]:
        counts: dict[Word, float] = {}
        for key, count, uses in rows:
            word, common = self._words.get(key) or self._word(key)
            if common or (uses or 0) > 1:
                counts[word] = count
        return counts

    def _word(self, key: str) -> tuple[Word, bool]:
        word = self._model.reader.word(self._model.reading.fold(key))
        return self._words.keep(key, (word, isinstance(word, int) and self._frequencies[word] >= _COMMON), 250)
