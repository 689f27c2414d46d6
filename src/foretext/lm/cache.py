"""Cache models (Kuhn and De Mori, 1990): the words and phrases that a text has used tend to come back."""

from collections.abc import Iterable

from foretext.arrays import Array
from foretext.cache import WRITERS, Recent
from foretext.lm.context import Context
from foretext.lm.prediction import Counted, Rescaled
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.vocabulary import END

_FADING = 0.995  # each use counts this much less for every later word


class NgramCache:
    """What followed the last order - 1 tokens, earlier in the text."""

    def __init__(self, model: Model, order: int) -> None:
        self._order, self._id_type = order, model.levels[1].words.dtype

    def predict(self, context: Context) -> Counted | None:
        tokens, length = context.safe_tokens, self._order - 1
        if context.message:
            tokens = [*context.message.safe_tokens, END, *tokens]
        history, counts, at = tokens[-length:], dict[Word, float](), -1
        while tokens and (at := tokens.index(history[-1], at + 1)) < len(tokens) - 1:
            if tokens[max(at + 1 - length, 0) : at + 1] == history:
                counts[tokens[at + 1]] = counts.get(tokens[at + 1], 0) + 1
        return Counted(self._order, counts, sum(counts.values()), self._id_type) if counts else None


class WordCache:
    """The text's words that the vocabulary has, less the commonest. The very last is left out: few words come twice."""

    def __init__(self, model: Model, common: Array) -> None:
        self._id_type, self._ignored = common.dtype, frozenset([*common.tolist(), model.vocabulary.unknown])

    def predict(self, context: Context) -> Counted | None:
        earlier = context.safe_tokens[:-1]
        return self._faded([word for word in earlier if type(word) is int and word not in self._ignored])

    def _faded(self, words: Iterable[Word]) -> Counted | None:
        counts, weight = dict[Word, float](), 1.0
        for word in reversed(list(words)):
            counts[word] = counts.get(word, 0.0) + weight
            weight *= _FADING
        return Counted(1, counts, sum(counts.values()), self._id_type) if counts else None


class NovelWordCache(WordCache):
    """The text's names and other words that the vocabulary lacks."""

    def predict(self, context: Context) -> Counted | None:
        return self._faded([word for word in context.safe_tokens[:-1] if type(word) is str])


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
        counted = self._cache.predict(message.after(END))  # A cache leaves out the last token, so one is added.
        return Rescaled(counted, self._frequencies) if counted and not counted.has_novel else counted
