"""Suggestions for a text, from a model and whatever is mixed with it."""

from typing import TYPE_CHECKING

from foretext.errors import ForetextError
from foretext.model.distribution import Distribution
from foretext.model.model import DAMAGE, Model
from foretext.model.smoothing import DEFAULT, IMPORTED
from foretext.predict.casing import casing_for
from foretext.predict.mixer import Mixer
from foretext.predict.offering import Forms
from foretext.predict.query import Passage, QueryReader
from foretext.predict.ranking import Search, best_words
from foretext.predict.suggestion import Suggestion
from foretext.predict.typos import Typos
from foretext.predict.weights import Weights

if TYPE_CHECKING:
    from foretext.lm.pretrained.words import NeuralWords
    from foretext.predict.explain import Explanation
    from foretext.predict.personal import Habits
    from foretext.profile import Profile

MAX_K = 1000
_FEW = 160  # a span this small is scored word by word
_LIKELY = 24  # how many of each context's best words are tried as corrections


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
        self._forms = Forms(model, offensive, {})
        self._queries, self._typos = QueryReader(model, hide_secrets=not self.plain), Typos(model)
        with model.reporting_damage():
            self.mixer = Mixer(model, weights or Weights(), self.plain, neural)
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
            return explain(self, *self._queries.read(text, True), word)

    def context(self, text: str) -> list[str]:
        """The cleaned tokens that the n-grams see before the word in progress. <s> is a line's start."""
        with self.model.reporting_damage():
            passage, _ = self._queries.read(text, True)
            length = min(len(passage.context), self.model.order - 1)
            return [self.model.reader.key(word) for word in passage.words[len(passage.words) - length :]]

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

    def habits(self) -> "Habits | None":
        """The profile as it is now."""
        return self._personal.habits() if self._personal else None

    def _answer(self, text: str, k: int, completing: bool) -> list[Suggestion]:
        _check(text, k)
        try:
            passage, typed = self._queries.read(text, completing)
            return self._rank(passage, typed, len(text) - len(typed), k)
        except DAMAGE as error:
            raise self.model.damaged() from error

    def _rank(self, passage: Passage, typed: str, start: int, k: int) -> list[Suggestion]:
        model, forms, habits = self.model, self._forms, self.habits()
        if habits and habits.rules != forms.rules:
            forms = self._forms = Forms(model, self.offensive, habits.rules)
        prefix, ngrams = typed and model.tokenizer.fold(typed), model.distribution(passage.context)
        search, (sources, memory) = self._search(prefix, ngrams), self.mixer.mix(passage, ngrams, prefix, habits)
        if model.method.name != "longest-match":
            best = best_words(sources, memory, search, forms.__getitem__, k)
        else:  # the longest context that offers a word answers alone; single words serve only to complete one
            best = []
            for row in reversed(ngrams.chain[0 if prefix or model.order == 1 else 1 :]):
                alone = [(sources[0][0], Distribution((row,))), *sources[1:]]
                if best := best_words(alone, memory, search, forms.__getitem__, min(k, model.best or k)):
                    break
        casing = casing_for(passage.text, typed, model.tokenizer)
        suggestions = {}
        for probability, word in best:
            if isinstance(word, int):
                form, order = forms[word], ngrams.order_of(word)
            else:
                form, order = self._novel_form(passage, word, habits), 1
            for length, counts in memory.orders:
                order = length if length > order and word in counts else order
            form = casing.apply(form) if casing else form
            if form not in suggestions:  # capitals can make two words one: "straße" and "strasse"
                suggestions[form] = Suggestion(form, probability, order, start)
        return list(suggestions.values())

    def _search(self, prefix: str, ngrams: Distribution) -> Search:
        model = self.model
        first, end = span = model.reader.span(prefix)
        groups, listed = (model.groups(span), []) if end - first > _FEW else (None, [model.levels[1].words[first:end]])
        fits = self._typos.fits(prefix) if prefix and not self.plain else None
        if fits:
            listed.append(fits.common)
            if not fits.complete:
                listed += [model.rows.best(row, _LIKELY) for row in ngrams.chain[1:]]
        return groups, listed, fits

    def _novel_form(self, passage: Passage, key: str, habits: "Habits | None") -> str:
        """How to write a word that the model lacks."""
        form = passage.written(key) or (habits.form(key) if habits else "")
        return form or (self.neural.form(key) if self.neural else key)


def _check(text: str, k: int) -> None:
    if not isinstance(text, str):
        raise ForetextError(f"The text must be a str, not {type(text).__name__}.")
    if not (hasattr(k, "__index__") and 1 <= k <= MAX_K):
        raise ForetextError(f"k is the number of suggestions, from 1 to {MAX_K}, not {k!r}.")
