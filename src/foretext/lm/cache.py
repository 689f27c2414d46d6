"""Cache models (Kuhn and De Mori, 1990): the words and phrases that a text has used tend to come back."""

from itertools import filterfalse

from foretext.arrays import Array
from foretext.cache import WRITERS, Recent
from foretext.lm.context import Context
from foretext.lm.prediction import Counted, Rescaled
from foretext.model.context import Word
from foretext.model.model import Model

_FADING = 0.995  # each use counts this much less for every later word


class NgramCache:
    """What followed the last order - 1 tokens, earlier in the text."""

    def __init__(self, order: int) -> None:
        self._order = order

    def predict(self, context: Context) -> Counted | None:
        (tokens, places), length = context.repeats, self._order - 1
        history, counts = tokens[-length:], dict[Word, float]()
        for at in places:
            if length == 1 or tokens[max(at + 1 - length, 0) : at + 1] == history:
                counts[tokens[at + 1]] = counts.get(tokens[at + 1], 0) + 1
        return Counted(self._order, counts, sum(counts.values())) if counts else None


class WordCache:
    """The text's words that the vocabulary has, less the commonest.

    The very last is left out, since a word seldom follows itself.
    """

    def __init__(self, model: Model, common: Array) -> None:
        self._ignored = frozenset([*common.tolist(), model.vocabulary.unknown])
        self._recent: Recent[tuple[Word, ...], Counted] = Recent(WRITERS)

    def predict(self, context: Context) -> Counted | None:
        if context.before:
            return self.with_last(context.before)
        words = self._words(context)
        return self._faded(words[:-1] if words and words[-1] == context.safe_tokens[-1] else words)

    def with_last(self, context: Context) -> Counted | None:
        return self._faded(self._words(context))

    def _words(self, context: Context) -> tuple[Word, ...]:
        """Those that this cache counts. An imagined context adds at most one to those of the context before it."""
        words: tuple[Word, ...] | None = context.notes.get(self)
        if words is None:
            earlier = self._words(context.before) if context.before else ()
            new = context.safe_tokens[-1:] if context.before else context.safe_tokens
            words = context.notes[self] = earlier + self._counted_among(new)
        return words

    def _counted_among(self, tokens: list[Word]) -> tuple[Word, ...]:
        return tuple([word for word in filterfalse(self._ignored.__contains__, tokens) if type(word) is int])

    def _faded(self, words: tuple[Word, ...]) -> Counted | None:
        """Most new words are not counted, and leave the prediction as it was."""
        return (self._recent.recall(words) or self._recent.note(words, self._count(words))) if words else None

    def _count(self, words: tuple[Word, ...]) -> Counted:
        counts, weight = dict[Word, float](), 1.0
        for word in reversed(words):
            counts[word] = counts.get(word, 0.0) + weight
            weight *= _FADING
        return Counted(1, counts, sum(counts.values()))


class NovelWordCache(WordCache):
    """The text's names and other words that the vocabulary lacks."""

    def _counted_among(self, tokens: list[Word]) -> tuple[Word, ...]:
        return tuple([word for word in tokens if type(word) is str])


class OfMessage:
    """A cache model of the message being answered. Its prediction holds for the whole reply."""

    def __init__(self, cache: WordCache, frequencies: Array) -> None:
        self._cache, self._frequencies = cache, frequencies
        self._known: Recent[Context, tuple[Counted | None]] = Recent(WRITERS)

    def predict(self, context: Context) -> Counted | None:
        message = context.message
        if message is None or context.imagined:  # No one of its words is likely enough to go on with a phrase.
            return None
        return self._known.recall_or_make(message, lambda: (self._count(message),))[0]

    def _count(self, message: Context) -> Counted | None:
        counted = self._cache.with_last(message)
        return Rescaled(counted, self._frequencies) if counted and not counted.has_novel else counted
