"""Suggestions for a text, from one or more models and whatever is mixed with them."""

import os
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import islice
from typing import TYPE_CHECKING, Any

from foretext.atomic import StrPath
from foretext.decode.decoder import Decoder
from foretext.errors import ForetextError
from foretext.lm.context import WINDOW
from foretext.model.base import DAMAGE
from foretext.model.model import Model
from foretext.predict.cursor import last_word
from foretext.predict.key_press import KeyPress, Sources, as_message
from foretext.predict.suggestion import Edit, Suggestion
from foretext.proofread.mistake import Mistake

if TYPE_CHECKING:
    from foretext.decode.entries import Entries
    from foretext.lm.pretrained import TokenModel
    from foretext.predict.explain import Explanation
    from foretext.predict.fixed_lists import FixedLists
    from foretext.predict.waiting import Waiting
    from foretext.profile import Profile

MAX_K, MAX_CHECKED = 1000, 1_000_000
MAX_CANDIDATES, LONGEST_CANDIDATE = 1000, 200
_SAME: Any = object()


class Predictor:
    """Made by `foretext.load`. Threads may share it."""

    def __init__(
        self,
        models: Model | Sequence[Model],
        *,
        profile: "Profile | None" = None,
        neural: "bool | StrPath | TokenModel | None" = None,
        plain: bool = False,
        offensive: bool = False,
        locale: str = "",
    ) -> None:
        self.offensive, self.locale, self._asked_plain = offensive, locale, plain
        self.lists: FixedLists | None = None
        bare = []
        for model in [models] if isinstance(models, Model) else models:
            with model.reporting_damage():
                bare.append(Decoder(model, plain, offensive, locale))
        self._mix(bare)
        self._use(profile, neural)

    def _mix(self, bare: list[Decoder]) -> None:
        """`bare` has a decoder for each model, with neither a profile nor a pretrained model."""
        self._bare, self.models = bare, [each.model for each in bare]
        self.model, self.plain = bare[0].model, bare[0].plain
        self._model_weights = None
        if len(self.models) > 1:
            from foretext.lm.languages import ModelWeights

            self._model_weights = ModelWeights(self.models)

    def _use(self, profile: "Profile | None", neural: "bool | StrPath | TokenModel | None") -> None:
        self.profile, self.neural = profile, _token_model(neural) if neural else None
        self._sources = self._read_sources(self._version(), None)

    def replace(self, *, method: str | None = None, profile: Any = _SAME, neural: Any = _SAME) -> "Predictor":
        """This predictor with another smoothing method, profile or neural model. They share what they can."""
        profile, neural = self.profile if profile is _SAME else profile, self.neural if neural is _SAME else neural
        other = copy(self)
        if method and method != str(self.model.method):
            with self.model.reporting_damage():
                other._mix([each.with_method(method, self._asked_plain) for each in self._bare])
        other._use(profile, neural)
        return other

    def with_lists(self, lists: "FixedLists | None") -> "Predictor":
        """This predictor with a server's entries and blocked names, which everything made from it keeps."""
        other = copy(self)
        other.lists = lists
        other._use(self.profile, self.neural)
        return other

    def with_included(self, other: "Predictor") -> "Predictor":
        """This predictor with another's models in place of its included ones, in the order that `load` gives them."""
        mixed = copy(self)
        mixed._mix([*other._bare, *(each for each in self._bare if not each.model.included)])
        mixed._use(self.profile, self.neural)
        return mixed

    def mixed_with(self, others: Sequence["Predictor"]) -> "Predictor":
        """This predictor with the models of some others too. They share the models and their caches."""
        mixed = copy(self)
        mixed._mix([decoder for each in (self, *others) for decoder in each._bare])
        mixed._use(self.profile, self.neural)
        return mixed

    @property
    def languages(self) -> list[str]:
        """Each model's language, or "" if it names none."""
        return [each.language.code for each in self._bare]

    @property
    def decoders(self) -> list[Decoder]:
        """One for each model, with the profile as it is now."""
        return self._current().decoders

    def predict(self, text: str, k: int = 3, context: str = "") -> list[Suggestion]:
        """The k likeliest words after a phrase, whether or not it ends in a space."""
        _check(text, k)
        return [each._replace(start=len(text)) for each in self.suggest(_finished(text), k, context)]

    def suggest(self, text: str, k: int = 3, context: str = "") -> list[Suggestion]:
        """As a keyboard: the k likeliest completions of the word in progress, or else next words."""
        _check(text, k)
        try:
            press = self.key_press(text, "", context, editing=False)
            return list(map(press.suggestion, press.offers(k)))
        except DAMAGE as error:
            raise self.model.damaged() from error

    def phrases(self, text: str, k: int = 3, context: str = "") -> list[Suggestion]:
        """Up to k suggestions of several words, where the model is confident of them."""
        from foretext.predict.phrases import phrases

        _check(text, k)
        with self.model.reporting_damage():
            return phrases(self.key_press(text, "", context, editing=False), k)

    def edits(self, before: str, after: str = "", k: int = 8, context: str = "") -> list[Edit]:
        """Up to k ways to go on from a cursor between two texts, chosen to save the most keys. Tab takes the first."""
        from foretext.predict.bar import bar

        _check(before, k)
        _check(after, k)
        with self.model.reporting_damage():
            return bar(self.key_press(before, after, context), k)

    def letters(self, text: str, context: str = "") -> dict[str, float]:
        """The probability of each character coming next, likeliest first. They sum to 1, and none is 0."""
        from foretext.predict.letters import letters

        _check(text, 1)
        _check(context, 1)
        with self.model.reporting_damage():
            return letters(self._current(), text[-2 * WINDOW :], as_message(context))

    def rank(self, text: str, candidates: Sequence[str], context: str = "") -> list[tuple[str, float]]:
        """Some words, phrases or marks, each with its probability of being the one that comes next. Best first.

        As for `predict`, the text's last word is finished whether or not a space follows it.
        """
        from foretext.predict.ranking import rank

        _check(text, 1)
        _check(context, 1)
        listed = _checked_candidates(candidates)
        with self.model.reporting_damage():
            return rank(self._current(), _finished(text), listed, as_message(context)) if listed else []

    def check(self, text: str) -> list[Mistake]:
        """The likely mistakes of a text, in order: misspellings, wrong real words, and words split or run together."""
        from foretext.proofread.proofreader import check

        _check(text, 1)
        if len(text) > MAX_CHECKED:
            raise ForetextError(f"At most {MAX_CHECKED:,} characters are checked at once. Check the text in parts.")
        if any(each.tokenizer.pretokenized for each in self.models):
            raise ForetextError(
                "A pretokenized or imported model cannot check raw text. Choose one trained on raw text."
            )
        with self.model.reporting_damage():
            return check(self.decoders, text)

    def explain(self, text: str, word: str, context: str = "") -> "Explanation":
        """How `word` gets its probability in the place where `suggest` would put it."""
        from foretext.predict.explain import explain

        _check(text, 1)
        _check(word, 1)
        with self.model.reporting_damage():
            return explain(self.key_press(text, "", context, editing=False), word)

    def key_press(self, before: str, after: str = "", context: str = "", *, editing: bool = True) -> KeyPress:
        """For a front end that shows several views of one key press."""
        _check(context, 1)
        return KeyPress(self._current(), before, after, context, editing=editing)

    def context(self, text: str) -> list[str]:
        """The cleaned tokens that the n-grams see before the word in progress. <s> is a line's start."""
        _check(text, 1)
        with self.model.reporting_damage():
            line = self._bare[0].reader.read(text[: len(text) - len(last_word(self.model.tokenizer, text))]).line
            return [self.model.reader.key(word) for word in line[max(len(line) - self.model.order + 1, 0) :]]

    def why_not(self, word: str) -> str:
        """Why a word of the profile is not offered, or is offered only late, or "" if nothing holds it back."""
        from foretext.predict.reasons import why_not

        return why_not(self.decoders[0], self._need_profile(), word)

    def learn(self, text: str) -> None:
        """Add a text to the profile, without any mail that it quotes. Every call counts."""
        from foretext.corpus.documents.omissions import Omissions
        from foretext.corpus.documents.quotation import without_quotations

        self._need_profile().learn(without_quotations(text, Omissions()))

    def add(self, text: str, shortcut: str | None = None) -> None:
        """Offer a word, a name or a passage exactly as it is written, from its first letters or its shortcut's."""
        from foretext.profile.entries import Entry

        self._need_profile().add([Entry(text, shortcut)])

    def remove(self, name: str) -> str:
        """Remove an entry, by its text or its shortcut, from the profile and the disk. Returns what was done."""
        return self._need_profile().remove(name)

    def forget(self, word: str) -> str:
        """Remove a word and every phrase that holds it from the profile and the disk. Returns what was done.

        A name that is no learned word may be an entry's, as for `remove`.
        """
        return self._need_profile().forget(word)

    def block(self, word: str) -> None:
        """Never offer a word, whatever its source."""
        self._need_profile().block(word)

    def allow(self, word: str) -> None:
        """Undo `block`, or let an offensive or sensitive word be offered as any other."""
        self._need_profile().allow(word)

    def keep(self, word: str) -> None:
        """Trust a spelling from now on, though it looks like a misspelling. `forget` undoes that."""
        self._need_profile().keep(word)

    def waiting(self) -> "list[Waiting]":
        """The learned words that look like misspellings and have not been kept, most used first."""
        from foretext.predict.waiting import waiting

        with self.model.reporting_damage():
            return waiting(self.decoders, self._need_profile())

    def _need_profile(self) -> "Profile":
        if self.profile is None:
            raise ForetextError("This needs a profile. Open one with foretext.load(profile=PATH).")
        return self.profile

    def _version(self) -> int:
        return self.profile.version if self.profile else 0

    def _current(self) -> Sources:
        """Any thread or process may change the profile. The sources are replaced whole, so none is ever half stale."""
        sources = self._sources
        if self.profile and (version := self._version()) != sources.version:
            sources = self._sources = self._read_sources(version, sources.entries)
        return sources

    def _read_sources(self, version: int, entries: "Entries | None") -> Sources:
        """`entries` are those of an earlier version, which serve unless the writer has changed them."""
        choices = self.profile.choices() if self.profile else None
        own = choices.entries if choices and choices.state != "off" else ()
        fixed, blocked = self.lists or ((), None)
        if not (own or fixed):
            entries = None
        elif not entries or entries.source is not own:
            from foretext.decode.entries import Entries

            entries = Entries(own, fixed)
        # The neural models that foretext knows are English.
        decoders = [
            each.with_sources(self.profile, version, self.neural if each.language.code in ("en", "") else None, blocked)
            for each in self._bare
        ]
        return Sources(version, decoders, entries, self._model_weights)


def _token_model(choice: "bool | StrPath | TokenModel") -> "TokenModel":
    from foretext.lm.pretrained import DEFAULT_MODEL, TokenModel
    from foretext.lm.pretrained.words import shared_token_model

    if isinstance(choice, TokenModel):
        return choice
    return shared_token_model(DEFAULT_MODEL if isinstance(choice, bool) else os.fspath(choice))


def _finished(text: str) -> str:
    return text[-WINDOW - 1 :] + " " if text and text[-1] not in " \n" else text


def _checked_candidates(candidates: Iterable[str]) -> list[str]:
    if isinstance(candidates, str) or not isinstance(candidates, Iterable):
        raise ForetextError('The candidates are a list of strings, such as ["ice cream", "?"].')
    listed = list(islice(candidates, MAX_CANDIDATES + 1))
    if len(listed) > MAX_CANDIDATES:
        raise ForetextError(f"At most {MAX_CANDIDATES:,} candidates are ranked at once.")
    if not all(isinstance(each, str) and each.strip() and len(each) <= LONGEST_CANDIDATE for each in listed):
        raise ForetextError(f"Each candidate is a str of up to {LONGEST_CANDIDATE} characters, and not blank.")
    return listed


def _check(text: str, k: int) -> None:
    if not isinstance(text, str):
        raise ForetextError(f"The text must be a str, not {type(text).__name__}.")
    if not (hasattr(k, "__index__") and 1 <= k <= MAX_K):
        raise ForetextError(f"k is the number of suggestions, from 1 to {MAX_K}, not {k!r}.")
