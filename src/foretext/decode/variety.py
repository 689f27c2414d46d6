"""Spell each word as the writer's variety of English does: "colour" or "color", but not both.

The writer's variety is the one in which the fewest of the text's words would be wrong. The profile breaks a tie, and
then the locale. A spelling that it replaces gives its probability to the one that it uses.
"""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from foretext.cache import Cache
from foretext.decode.casing import Casing
from foretext.decode.completion import Accept
from foretext.decode.query import Candidate, Query
from foretext.lm.context import Context
from foretext.model.context import Word
from foretext.text.varieties import VARIETIES, locale_misfits, misfits, variants

if TYPE_CHECKING:
    from foretext.lm.user_words import UserWords


class Pairs(Cache[Word, int]):
    """The id of each word's other spelling, or 0 if it has none. All the decoders of one model share it."""

    def __init__(self, casing: Casing, locale: str, plain: bool) -> None:
        super().__init__()
        self.casing, self.locale = casing, locale_misfits(locale)
        self.variants = {} if plain else variants(casing.language.code)
        self._others = {each.other: key for key, each in self.variants.items()}
        self._others |= {key: each.other for key, each in self.variants.items()}

    def __missing__(self, word: Word) -> int:
        model = self.casing.model
        other = self._others.get(model.reader.key(word)) if isinstance(word, int) else None
        return self.keep(word, (other and model.vocabulary.find(other)) or 0, 100)


class _Habit(NamedTuple):
    variety: str  # "" if nothing tells
    uses: Mapping[str, int]  # of each variant, as far as they bear on this text


class Variety:
    def __init__(self, pairs: Pairs, user: "UserWords | None") -> None:
        self._pairs, self._user, self._key = pairs, user, pairs.casing.model.reader.key

    def bears_on(self, context: Context, candidates: list[Candidate]) -> bool:
        """Whether `completions` might change anything. At most keys it would not."""
        for each in candidates:
            if self._pairs[each.words[0]]:
                return bool(self._habit(context).variety)
        return False

    def completions(self, query: Query, candidates: list[Candidate], accept: Accept) -> list[Candidate]:
        """Each pair as one word, best first. A writer who types on towards the other spelling still gets it."""
        context, found = query.state.context, dict[Word, Candidate]()
        for each in candidates:
            word, own = each.words[0], self.own(context, each.words[0])
            if own != word and self._key(word) != query.prefix and self._key(own).startswith(query.prefix):
                word = own if accept(own) else word
            other = self._pairs[word]
            if other and self.own(context, other) == word:
                each = Candidate((word,), query.state.probability(word) + query.state.probability(other))
            found[word] = each
        return sorted(found.values(), key=lambda each: -each.prior)

    def corrections(self, query: Query, candidates: list[Candidate]) -> list[Candidate]:
        """Each in the writer's spelling, best first, unless that makes it a mere completion."""
        context, found = query.state.context, dict[tuple[Word, ...], Candidate]()
        if not any(self._pairs[word] for each in candidates for word in each.words):
            return candidates
        for each in candidates:
            words = tuple(self.own(context, word) for word in each.words)
            if words != each.words and len(words) == 1 and self._key(words[0]).startswith(query.prefix):
                continue
            if same := found.get(words):
                prior = same.prior + each.prior
                found[words] = Candidate(words, prior, (same.probability + each.probability) / prior)
            else:
                found[words] = each._replace(words=words)
        return sorted(found.values(), key=lambda each: -each.probability)

    def own(self, context: Context, word: Word) -> Word:
        """A word as this writer would spell it here."""
        other, key = self._pairs[word], self._key(word)
        if not other or key not in self._pairs.variants:
            return word
        (variety, uses), variant = self._habit(context), self._pairs.variants[key]
        if not variety or variety not in variant.replaced_in or uses.get(key, 0) > uses.get(variant.other, 0):
            return word
        return word if self._pairs.casing.goes_on_with_name(context, key) else other

    def _habit(self, context: Context) -> _Habit:
        if context.before:  # The words of a phrase on offer are not the writer's yet.
            return self._habit(context.before)
        habit: _Habit | None = context.notes.get(self)
        if habit is None:
            habit = context.notes[self] = self._find_habit(context)
        return habit

    def _find_habit(self, context: Context) -> _Habit:
        keys = [self._key(word) for word in set(context.tokens) if self._pairs[word]]
        known, (in_profile, by_profile) = self._pairs.variants, self._profile
        in_text = {key: 1 for key in keys if key in known and not _is_only_a_name(key, context.text)}
        evidence = list(zip(misfits(in_text, known), by_profile, self._pairs.locale, strict=True))
        if len(set(evidence)) == 1:
            return _Habit("", {})
        best = evidence.index(min(evidence))
        # If the text overrules the profile, the profile's own choice of words no longer counts either.
        return _Habit(VARIETIES[best], {**in_profile, **in_text} if by_profile[best] == min(by_profile) else in_text)

    @cached_property
    def _profile(self) -> tuple[dict[str, int], list[int]]:
        """The uses of each variant that is no name there, and how many of them would be wrong in each variety."""
        user, known, uses = self._user, self._pairs.variants, {}
        if user:
            words = {key: user.trusted[key] for key in known if key in user.trusted}
            uses = {key: user.uses[word] for key, word in words.items() if not user.forms[word].istitle()}
        return uses, misfits(uses, known)


def _is_only_a_name(key: str, text: str) -> bool:
    """Anybody writes "Pearl Harbor" and "the Labour Party"."""
    return key not in text and bool(re.search(rf"\w {key.capitalize()}", text))
