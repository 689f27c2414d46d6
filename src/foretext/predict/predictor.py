"""Suggestions for a text, from a model and whatever is mixed with it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from foretext.cache import Cache
from foretext.errors import ForetextError
from foretext.model.context import Word
from foretext.model.distribution import Distribution
from foretext.model.model import DAMAGE, Model
from foretext.model.smoothing import DEFAULT, IMPORTED
from foretext.model.vocabulary import FIRST_WORD
from foretext.predict.blocking import is_blocked, is_offensive, rule_key
from foretext.predict.casing import casing_for
from foretext.predict.mixer import Mixer
from foretext.predict.query import Query, QueryReader
from foretext.predict.ranking import Mixture, Wanted, best_words
from foretext.predict.suggestion import Suggestion
from foretext.predict.typos import Typos
from foretext.predict.weights import Weights

if TYPE_CHECKING:
    from foretext.predict.explain import Explanation
    from foretext.predict.neural.words import NeuralWords
    from foretext.predict.personal import Habits
    from foretext.predict.profile import Profile

MAX_K = 1000
_FEW = 160  # a span this small is scored word by word
_LIKELY = 24  # how many of each context's best words are tried as corrections


class _Entry(NamedTuple):
    form: str  # empty if it is no word
    rule_key: str
    offensive: bool


class Predictor:
    """Made by `foretext.load`. Threads may share it."""

    def __init__(
        self,
        model: Model,
        *,
        profile: "Profile | None" = None,
        neural: "NeuralWords | None" = None,
        plain: bool = False,
        offensive: bool = False,
        weights: Weights | None = None,
    ) -> None:
        self.model, self.profile, self.neural, self.offensive = model, profile, neural, offensive
        self.plain = plain or model.method.name not in (DEFAULT, IMPORTED)
        self._entries: Cache[Word, _Entry] = Cache()
        self._queries, self._typos = QueryReader(model, hide_secrets=not self.plain), Typos(model)
        with model.reporting_damage():
            self.mixer = Mixer(model, self._queries, weights or Weights(), self.plain, neural)
        self._personal = None
        if profile is not None:
            from foretext.predict.personal import Personal

            self._personal = Personal(profile, model, self.mixer.classes, self.mixer.weights)

    def predict(self, text: str, k: int = 3) -> list[Suggestion]:
        """The k likeliest words after a phrase, whether or not it ends in a space."""
        return self._answer(text, k, False)

    def suggest(self, text: str, k: int = 3) -> list[Suggestion]:
        """As a keyboard: the k likeliest completions of the word in progress, or else next words."""
        return self._answer(text, k, True)

    def phrases(self, text: str, k: int = 3) -> list[Suggestion]:
        """Up to k suggestions of several words, where the model is confident of them."""
        from foretext.predict.phrases import phrases

        _check(text, k)
        return phrases(self, text, k)

    def explain(self, text: str, word: str) -> "Explanation":
        """How `word` gets its probability in the place where `suggest` would put it."""
        from foretext.predict.explain import explain

        with self.model.reporting_damage():
            return explain(self, self._queries.read(text, True), word)

    def context(self, text: str) -> list[str]:
        """The cleaned tokens that the n-grams see before the word in progress. <s> is a line's start."""
        with self.model.reporting_damage():
            query = self._queries.read(text, True)
            length = min(len(query.context), self.model.order - 1)
            return [self.model.reader.key(word) for word in query.words[len(query.words) - length :]]

    def learn(self, text: str) -> None:
        """Add a text to the profile. Every call counts."""
        self._need_profile().learn(text)

    def forget(self, word: str) -> None:
        """Remove a word, and every phrase that holds it, from the profile and from the disk."""
        self._need_profile().forget(word)

    def block(self, word: str) -> None:
        """Never offer a word, whatever its source."""
        self._need_profile().block(word)

    def allow(self, word: str) -> None:
        """Undo `block`, or let an offensive word be offered."""
        self._need_profile().allow(word)

    def _need_profile(self) -> "Profile":
        if self.profile is None:
            raise ForetextError("This needs a profile. Open one with foretext.load(profile=PATH).")
        return self.profile

    def _answer(self, text: str, k: int, completing: bool) -> list[Suggestion]:
        _check(text, k)
        try:
            return self._rank(self._queries.read(text, completing), k)
        except DAMAGE:
            self.model.verify()  # names the cause if it is the file; anything else is a bug, and is not hidden
            raise

    def _rank(self, query: Query, k: int) -> list[Suggestion]:
        model, entries = self.model, self._entries
        ngrams = model.distribution(query.context)
        habits = self.habits()
        wanted = self._wanted(query, ngrams, habits.rules if habits else {})
        mixture, memory = self.mixer.mix(query, ngrams, wanted.prefix, habits)
        if model.method.name == "longest-match":
            best = _longest_match(ngrams, mixture, wanted, min(k, model.best or k), model.order)
        else:
            best = best_words(mixture, wanted, k)
        casing = casing_for(query.line, query.typed, model.reading)
        suggestions = {}
        for probability, word in best:
            if isinstance(word, int):
                form, order = (entries.get(word) or self._entry(word)).form, ngrams.order_of(word)
            else:
                form, order = self._novel_form(query, word, habits), 1
            form = casing.apply(form)
            if form not in suggestions:  # capitals can make two words one: "straße" and "strasse"
                suggestions[form] = Suggestion(form, probability, max(order, memory.order_of(word)), query.start)
        return list(suggestions.values())

    def _wanted(self, query: Query, ngrams: Distribution, rules: Mapping[str, bool]) -> Wanted:
        model, entries = self.model, self._entries

        def offered(word: Word) -> bool:
            form, key, offensive = entries.get(word) or self._entry(word)
            return bool(form) and not (is_blocked(key, offensive, rules) if rules else offensive)

        prefix = model.reading.fold(query.typed) if query.typed else ""
        first, end = span = model.reader.span(prefix)
        groups, listed = (model.groups(span), []) if end - first > _FEW else (None, [model.levels[1].words[first:end]])
        fits = self._typos.fits(prefix) if prefix and not self.plain else None
        if fits:
            listed.append(fits.common)
            if not fits.complete:
                listed += [model.rows.best(row, model.reader.span(""), _LIKELY) for row in ngrams.chain[1:]]
        return Wanted(prefix, span, groups, listed, fits, offered)

    def habits(self) -> "Habits | None":
        """The profile as it is now."""
        return self._personal.habits() if self._personal else None

    def _entry(self, word: Word) -> _Entry:
        key = self.model.reader.key(word)
        if (isinstance(word, int) and word < FIRST_WORD) or not self.model.reading.is_word(key):
            return self._entries.keep(word, _Entry("", "", False), 200)
        form, plain = self.model.vocabulary.form(word) if isinstance(word, int) else key, rule_key(key)
        return self._entries.keep(word, _Entry(form, plain, not self.offensive and is_offensive(plain)), 300)

    def _novel_form(self, query: Query, key: str, habits: "Habits | None") -> str:
        """How to write a word that the model lacks."""
        form = self._queries.written(query, key) or (habits.form(key) if habits else "")
        return form or (self.neural.form(key) if self.neural else key)


def _check(text: str, k: int) -> None:
    if not isinstance(text, str):
        raise ForetextError(f"The text must be a str, not {type(text).__name__}.")
    if not (hasattr(k, "__index__") and 1 <= k <= MAX_K):
        raise ForetextError(f"k is the number of suggestions, from 1 to {MAX_K}, not {k!r}.")


def _longest_match(
    ngrams: Distribution, mixture: Mixture, wanted: Wanted, k: int, order: int
) -> list[tuple[float, Word]]:
    """The longest context that offers a word answers alone. Single words serve only to complete one."""
    shortest = 0 if wanted.prefix or order == 1 else 1
    for row in reversed(ngrams.chain[shortest:]):
        alone = mixture._replace(sources=[(mixture.sources[0][0], Distribution((row,))), *mixture.sources[1:]])
        if best := best_words(alone, wanted, k):
            return best
    return []
