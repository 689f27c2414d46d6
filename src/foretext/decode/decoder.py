"""One model file's way from a text to candidates, and from a candidate back to text."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary, finalize

from foretext.cache import WRITERS, Cache, Recent
from foretext.decode.casing import Casing, Place
from foretext.decode.completion import Accept, completions
from foretext.decode.offering import NEVER, Offering, Standings
from foretext.decode.possessives import possessive
from foretext.decode.query import UNFINISHED, Candidate, Query
from foretext.decode.variety import Pairs, Variety
from foretext.lm.context import WINDOW, ContextReader
from foretext.lm.mixture import Mixture, State
from foretext.lm.models import LanguageModels
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.smoothing import DEFAULT, IMPORTED
from foretext.model.vocabulary import END
from foretext.text.language import language
from foretext.text.spacing import joined, space_before
from foretext.text.tokens import straighten

if TYPE_CHECKING:
    from foretext.decode.block_list import BlockList
    from foretext.decode.spelling import Speller
    from foretext.lm.pretrained.model import TokenModel
    from foretext.lm.pretrained.words import PretrainedModel
    from foretext.lm.user_words import ModelTerms, UserWords
    from foretext.profile import Profile
    from foretext.profile.profile import Choices


class Decoder:
    def __init__(self, model: Model, plain: bool, offensive: bool, locale: str = "") -> None:
        self.model, self._offensive, self._locale = model, offensive, locale
        self.plain = plain or model.method.name not in (DEFAULT, IMPORTED)
        self.language = language(str(model.container.header["options"].get("language", "")))
        self.models = LanguageModels(model, self.plain)
        self.casing = Casing(model, self.language, self.plain)
        self.reader = ContextReader(model, unwrap=not self.plain)
        self._of_private_text = not (model.included or model.tokenizer.pretokenized)
        self._lazy, self._pairs = _Lazy(self), Pairs(self.casing, locale, self.plain)
        self._forms: Cache[Word, tuple[str, str]] = Cache()
        self._use(None, {}, None, None)

    def with_method(self, method: str, plain: bool) -> "Decoder":
        shared = self._lazy.by_method
        return shared.get((method, plain)) or shared.setdefault(
            (method, plain), Decoder(self.model.with_method(method), plain, self._offensive, self._locale)
        )

    def with_sources(
        self, profile: "Profile | None", version: int, tokens: "TokenModel | None", blocked: "BlockList | None"
    ) -> "Decoder":
        """The same with a profile at its present version, a pretrained model and a block list. They share the rest."""
        shared, key = self._lazy.by_sources, (profile, version, tokens, blocked)
        return shared.get(key) or shared.setdefault(key, self._copy_with(profile, tokens, blocked))

    def _copy_with(
        self, profile: "Profile | None", tokens: "TokenModel | None", blocked: "BlockList | None"
    ) -> "Decoder":
        choices = profile.choices() if profile else None
        user = self._lazy.user(profile, choices) if profile and choices and choices.state != "off" else None
        other = copy(self)
        other._use(user, choices.rules if choices else {}, self._lazy.pretrained(tokens) if tokens else None, blocked)
        return other

    def _use(
        self,
        user: "UserWords | None",
        rules: Mapping[str, bool],
        pretrained: "PretrainedModel | None",
        blocked: "BlockList | None",
    ) -> None:
        self.user, self.pretrained, self.mixture = user, pretrained, self.models.mixture(user, pretrained)
        # Each lesson makes a new decoder, and the states of the old one take tens of megabytes. No cycle may hold them.
        finalize(self, self.mixture.forget)
        self.misspelling_of = partial(self._lazy.misspelling_of, user)
        self.offering = Offering(
            self.models, self.language, self._offensive, rules, user, self.misspelling_of, self._lazy.standings, blocked
        )
        self.variety = Variety(self._pairs, user)
        # With the pretrained model a state holds a probability for every word, and its cache serves few writers anyway.
        self._states: Recent[tuple[str, str], State] = Recent(WRITERS // 8 if pretrained else WRITERS)
        self.following: Recent[State, list[tuple[Word, float, bool]]] = Recent(WRITERS // 4)  # for `phrases.grow`

    def key(self, written: str) -> str:
        return written.upper() if self.reader.upper_case else self.model.tokenizer.fold(written)

    def query(self, before: str, typed: str, whole: bool = False, message: str = "") -> Query:
        before = before[-WINDOW - 1 :]
        state = self._states.recall_or_make(
            (before, message), lambda: self.mixture.state(self.reader.read(before, self.reader.message(message)))
        )
        prefix = typed and self.key(typed)
        query = Query(state, typed, prefix, self.model.reader.span(prefix), whole)
        return self._longest_match(query) if self.model.method.name == "longest-match" else query

    def _longest_match(self, query: Query) -> Query:
        """The longest context that offers a word answers alone. Single words serve only to complete one."""
        model, context = self.model, query.state.context
        known = len(model.distribution(model.reader.ids(context.line)).chain) - 1
        for length in range(known, -1 if query.prefix or model.order == 1 else 0, -1):
            shorter = query._replace(state=self.mixture.state(context.shortened(length)))
            if self.completions(shorter, 1):
                return shorter
        return query._replace(span=(0, 0))

    def is_silent(self, state: State) -> bool:
        """A model of somebody's raw text may hold their passwords, so it offers nothing after a label."""
        return self._of_private_text and state.context.after_label

    def completions(self, query: Query, k: int) -> list[Candidate]:
        """The state keeps its last answer, which the next key's bar looks back at."""
        state, k = query.state, min(k, self.model.best or k)
        asked, most, found = state.completed
        if asked != (query.prefix, query.span) or most < k:
            found = self.likeliest(query, k, partial(self.offering.completes, query))
            state.completed = (query.prefix, query.span), k, found
        return found[:k]

    def likeliest(self, query: Query, k: int, accept: Accept, floor: float = 0.0) -> list[Candidate]:
        """As `completion.completions`, but with each word in the writer's spelling alone."""
        found = completions(query, k, accept, floor)
        if not self.variety.bears_on(query.state.context, found):
            return found
        return self.variety.completions(query, completions(query, 2 * k, accept, floor), accept)[:k]

    def as_typed(self, query: Query, k: int) -> list[Candidate]:
        """The k best words that start with the letters typed, best first."""
        if self.is_silent(query.state):
            return []
        if "'" in query.prefix and (owned := self._possessive(query)):
            return [owned]
        return self._finished(query, k) if query.whole else self.completions(query, k)

    def _possessive(self, query: Query) -> Candidate | None:
        if self.plain or query.whole or not self.language.possessive_s:
            return None
        owned = possessive(self.model, self.models.frequencies, query)
        if not owned or self.offering[owned.words[0]] == NEVER:
            return None
        owner = query.prefix.partition("'")[0]
        return owned if self.offering.completes(query._replace(prefix=owner), self.model.reader.word(owner)) else None

    def corrections(self, query: Query, best: list[Candidate]) -> list[Candidate]:
        """`best` holds the first answer of `as_typed`, if it has any."""
        if self.plain or not query.prefix or self.is_silent(query.state):
            return []
        owner = query.prefix.partition("'")[0]
        if owner != query.prefix and self._possessive(query) and query.state.probability(self.model.reader.word(owner)):
            return []  # The apostrophe after a word that is known is no slip.
        corrections = self._lazy.speller.corrections(query, best[0] if best else None)
        corrections = self.variety.corrections(query, corrections)
        return [each for each in corrections if self.offering.corrects(query, each, best + corrections)]

    @property
    def speller(self) -> "Speller":
        return self._lazy.speller

    def shared(self, name: str, make: "Callable[[Decoder], Any]") -> Any:
        """Something that a higher layer makes once for this model file. It must keep no hold of the decoder itself."""
        made = self._lazy.others
        return made.get(name) or made.setdefault(name, make(self))

    def _finished(self, query: Query, k: int) -> list[Candidate]:
        """The readings of a word that the writer has left behind: itself, and much less likely, a longer one."""
        word = self.model.reader.word(query.prefix)
        longer = [each._replace(likelihood=UNFINISHED) for each in self.completions(query, k) if each.words != (word,)]
        itself = Candidate((word,), query.state.probability(word))
        offered = itself.prior > 0 and self.offering.completes(query, word)
        return sorted([itself] * offered + longer, key=lambda each: -each.probability)

    def is_correction(self, query: Query, candidate: Candidate) -> bool:
        return len(candidate.words) > 1 or not self.model.reader.key(candidate.words[0]).startswith(query.prefix)

    def write(self, query: Query, candidate: Candidate, place: Place | None) -> str:
        """A candidate's words as they would be inserted. `place` is that of the first."""
        text, before = self._form(query, candidate.words[0], place, candidate.form), query.state.context.text
        for word in candidate.words[1:]:
            spaced = text + space_before(text, self.language)
            shouted = query.typed if len(query.typed) > 1 and query.typed.isupper() else ""
            form = "\n" if word == END else self._form(query, word, self.casing.at(before[-80:] + spaced, shouted))
            text = f"{text} {form}" if self.model.tokenizer.pretokenized else joined(text, form, self.language)
        return text.lower() if self.reader.upper_case and any(map(str.islower, before[-80:] + query.typed)) else text

    def _form(self, query: Query, word: Word, place: Place | None, form: str = "") -> str:
        if isinstance(word, str):
            key, form = word, query.state.context.written(word) or form or self._novel_form(word)
        else:
            vocabulary = self.model.vocabulary
            key, form = self._forms.get(word) or self._forms.keep(
                word, (vocabulary.key(word), vocabulary.form(word)), 300
            )
            if self.user and not query.state.context.after_label:
                form = self._writers_form(word, key, form)
        return place.apply(form, key) if place else form

    def _writers_form(self, word: int, key: str, usual: str) -> str:
        """A name is written as the writer last wrote it: "Github", or "west". A capital on a plain word says little."""
        own = self.user.forms.get(word, usual) if self.user else usual
        is_name = not usual.islower() and key not in self.language.capitalised
        return own if is_name and own.lower() == usual.lower() and not own.isupper() else usual

    def _novel_form(self, key: str) -> str:
        if self.user and key in self.user.forms:
            return self.model.tokenizer.form(self.user.forms[key])
        return self.pretrained.novel.form(key) if self.pretrained and self.pretrained.novel else key


class _Lazy:
    """The costly parts that the decoders of one model share, each made when it is first needed."""

    def __init__(self, decoder: Decoder) -> None:
        self._model, self._models, self._language = decoder.model, decoder.models, decoder.language
        self.others: dict[str, Any] = {}
        self.standings = Standings()
        # Predictors that mix the same model share these, and each is freed with the last predictor that uses it.
        self.by_method = WeakValueDictionary[tuple[str, bool], Decoder]()
        self.by_sources = WeakValueDictionary[
            tuple["Profile | None", int, "TokenModel | None", "BlockList | None"], Decoder
        ]()
        self._pretrained = WeakValueDictionary["TokenModel", "PretrainedModel"]()
        self._users = WeakValueDictionary["Profile", "UserWords"]()

    @cached_property
    def _terms(self) -> "ModelTerms":
        from foretext.lm.user_words import ModelTerms

        return ModelTerms(self._model, self._models.frequencies)

    def user(self, profile: "Profile", choices: "Choices") -> "UserWords":
        """The profile's words as they are now."""
        from foretext.lm.user_words import UserWords

        user = self._users.get(profile)
        if user is None or not user.catch_up(choices):
            user = self._users[profile] = UserWords(profile, choices, self._terms)
        return user

    @cached_property
    def speller(self) -> "Speller":
        from foretext.decode.spelling import Speller

        return Speller(self._model, self._models.frequencies, self._language)

    def misspelling_of(self, user: "UserWords | None", form: str) -> str | None:
        """The word that a written one is likely to be a misspelling of. None if it is known or kept, or looks new.

        Without a lexicon a model lacks too many real words to judge.
        """
        word = self._model.reader.word(self._model.tokenizer.fold(straighten(form)))
        if isinstance(word, int) or not self._model.has_lexicon or (user and user.is_kept(word)):
            return None
        return self.speller.misspelling_of(form)

    def pretrained(self, tokens: "TokenModel") -> "PretrainedModel":
        from foretext.lm.pretrained.words import PretrainedModel

        if (found := self._pretrained.get(tokens)) is None:
            corpus = Mixture(self._models.corpus_models(), self._models.ids)
            found = self._pretrained[tokens] = PretrainedModel(tokens, self._model, self._models.frequencies, corpus)
        return found
