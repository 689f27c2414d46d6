"""The pretrained model as a language model: from the next token's probabilities to whole words', in one forward pass.

    P(word) = sum over its spellings of P(the spelling's first token) x the word's share of that token

Words that start with the same token share it in proportion to their priors: what the model file's models give them,
and more if the text has used them.
"""

import re
from collections.abc import Sequence
from copy import copy
from itertools import chain
from math import log
from threading import Lock
from weakref import WeakValueDictionary

import numpy as np

from foretext.arrays import Array
from foretext.lm.context import Context
from foretext.lm.mixture import Mixture
from foretext.lm.prediction import Dense
from foretext.lm.pretrained.model import TokenModel
from foretext.lm.pretrained.novel import NovelWords
from foretext.lm.weights import Support
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD
from foretext.text.secrets import HIDDEN

_MOST_WORDS = 80_000  # the commonest; rarer ones keep only their other probabilities
_SPELLINGS = np.array([[1.0], [0.1], [0.01]])  # how a prior is split: as usual, first letter flipped, in capitals
_UNKNOWN = 1e-7  # the prior, on each token, of words that no source lists
_USED, _RARE = 2e-3, 1e-4  # the prior of a word that the text has used, if its frequency is below _RARE
_ADAPTATION = 0.35  # the power of a writer's ratios, which multiply each word's odds
_TIGHT = "\n([{\"'“‘’-–—/*_"  # a word follows these with no space
_in_use: WeakValueDictionary[str, TokenModel] = WeakValueDictionary()
_loading = Lock()


def shared_token_model(name: str) -> TokenModel:
    """One for each name, so that predictors share its weights and its cache. It is freed with the last of them."""
    with _loading:
        return _in_use.get(name) or _in_use.setdefault(name, TokenModel(name))


class PretrainedModel:
    def __init__(self, tokens: TokenModel, model: Model, frequencies: Array, corpus: Mixture) -> None:
        self.tokens, self._model, self._frequencies, self._corpus = tokens, model, frequencies, corpus
        common = np.sort(np.argsort(-frequencies, kind="stable")[:_MOST_WORDS]).tolist()
        words = [word for word in common if word >= FIRST_WORD and model.tokenizer.is_word(model.vocabulary.key(word))]
        self._words = np.array(words, np.intp)
        forms = [model.vocabulary.form(word) for word in words]
        spellings = (str, lambda form: form[0].swapcase() + form[1:], str.upper)
        self._first_tokens = {
            space: np.array([tokens.first_tokens(space + spell(form) for form in forms) for spell in spellings])
            for space in ("", " ")
        }
        # A model with a lexicon has already said which words may be offered.
        self.novel = None if model.has_lexicon else NovelWords(model, tokens)
        self._boosts: Array | None = None

    def adapted(self, ratios: Array) -> "PretrainedModel":
        """For a writer who uses each word so much more than others do."""
        other = copy(self)
        other._boosts = (ratios**_ADAPTATION).astype(np.float32)
        return other

    def predict(self, context: Context) -> "_Prediction | None":
        if context.imagined:  # a pass takes some ten milliseconds, and a phrase would need several
            return None
        text, tokens = context.text, self.tokens
        used_tokens = [*(context.message.safe_tokens if context.message else ()), *context.safe_tokens]
        next_token = tokens.distribution(tokens.window(_with_message(context).rstrip(" ")))
        space = " " if text and text[-1] not in _TIGHT else ""
        # Just after a stop or a comma, the next word may come with a space or without: "U.S."
        spaces = ("", " ") if space and not text[-1].isspace() else (space,)
        first, used = np.array([self._first_tokens[each] for each in spaces]), dict.fromkeys(used_tokens)
        values = np.zeros(self._model.vocabulary.size, np.float32)
        values[[word for word in used if isinstance(word, int) and self._frequencies[word] < _RARE]] = _USED
        base = self._corpus.state(context).probabilities(self._words) + values.take(self._words)
        priors = np.bincount(first.ravel(), np.tile((base * _SPELLINGS).ravel(), len(spaces)), len(next_token))
        own = [word for word in used if isinstance(word, str) and self._model.tokenizer.is_word(word)]
        own_first = tokens.first_tokens(space + context.written(word) for word in own)
        np.add.at(priors, own_first, _USED)
        novel = self.novel if space else None
        per_prior = next_token / (priors + _UNKNOWN + (novel.priors if novel else 0))
        values[:] = 0
        values[self._words] = base * (per_prior.take(first) * _SPELLINGS).sum(axis=(0, 1))
        if self._boosts is not None:  # The words keep their total.
            values *= self._boosts * (values.sum() / (values.dot(self._boosts) or 1))
        own_probabilities = dict(zip(own, (_USED * per_prior[own_first]).tolist(), strict=True))
        return _Prediction(values, own_probabilities, novel, per_prior)


def _with_message(context: Context) -> str:
    return f"{_readable(context.message)}\n\n{_readable(context)}" if context.message else _readable(context)


def _readable(context: Context) -> str:
    """The text with its layout, and its plain numbers, which are never offered, but HIDDEN for each run of secrets."""
    safe = chain.from_iterable(context.safe.lines)

    def hide(chunk: re.Match[str]) -> str:
        return HIDDEN if next(safe) == HIDDEN and re.search(r"[^\W\d]{2}", chunk[0]) else chunk[0]

    return re.sub(rf"{HIDDEN}(?:\s+{HIDDEN})+", HIDDEN, re.sub(r"\S+", hide, context.text))


class _Prediction(Dense):
    has_novel = True

    def __init__(self, values: Array, own: dict[str, float], novel: NovelWords | None, per_prior: Array) -> None:
        super().__init__(values)
        self._own, self._novel = own, novel  # the text's novel words, and the dictionary's
        self._per_prior = per_prior.astype(np.float32) if novel else per_prior[:0].copy()

    def support(self) -> Support:
        return Support(confidence=log(self._values.most + 1e-9))

    def novel_words(self, prefix: str) -> Sequence[str]:
        listed = self._novel.starting_with(prefix, self._per_prior) if self._novel and prefix else []
        return [*(key for key in self._own if key.startswith(prefix)), *listed]

    def novel_probability(self, key: str) -> float:
        return self._own.get(key, 0.0) + (self._novel.probability(key, self._per_prior) if self._novel else 0.0)
