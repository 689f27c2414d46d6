"""User models: the pairs, triples and repeated passages of the writer's profile.

What each has read stays in `UserWords.lasting`, with the revision at which it last held. It serves until every token
of its context has been learned again.
"""

from typing import NamedTuple

from foretext.lm.context import Context
from foretext.lm.prediction import Counted
from foretext.lm.user_words import UserWords
from foretext.model.context import Word
from foretext.model.secrets import CLUES
from foretext.model.vocabulary import END, START
from foretext.profile import repeats
from foretext.text import clues
from foretext.text.tokens import NUMBER

__all__ = ["UserNgrams", "UserRepeats", "UserWords"]

_DISCOUNT = 0.6  # absolute discounting: a pair or triple that was used once may be luck
_MOST_FOLLOWERS = 200
_EACH_TOKEN_LESS = 0.35  # what a use counts for, if its context matches for one token less than the longest does


class _Followers(NamedTuple):
    prediction: Counted | None
    repeated: bool  # whether any of them has come twice
    untrusted: list[str]  # the keys that were left out, which a use in any other context may bring in


_NO_FOLLOWERS = _Followers(None, False, [])


class UserNgrams:
    """What the writer has put after the last order - 1 tokens."""

    def __init__(self, words: UserWords, order: int) -> None:
        self._words, self._order = words, order
        self._pretokenized = words.model.tokenizer.pretokenized

    def predict(self, context: Context) -> Counted | None:
        history = context.line[1 - self._order :]
        if self._order > 2 and history == (START,):
            history = self._across_a_break(context)
        return self.followers(history).prediction if len(history) == self._order - 1 else None

    def _across_a_break(self, context: Context) -> tuple[Word, ...]:
        """As the profile learns it: the last word of the line above, and then the line's start."""
        model = self._words.model
        above = (word for word in reversed(context.tokens[-6:]) if model.tokenizer.is_word(model.reader.key(word)))
        return next(((word, START) for word in above), ())

    def followers(self, history: tuple[Word, ...]) -> _Followers:
        words, revision = self._words, self._words.revision
        kept: tuple[int, _Followers] = words.lasting.get(history, (-1, _NO_FOLLOWERS))
        held, found = kept
        if held == revision:
            return found
        keys = list(map(self._keys, history))
        if not all(keys):
            return _NO_FOLLOWERS
        if (
            held >= 0
            and any(words.is_unchanged(each, held) for each in keys)
            and words.trusted.keys().isdisjoint(found.untrusted)
            and [NUMBER] not in keys  # There the followers' latest capitals count too.
        ):
            words.lasting[history] = revision, found
            return found
        found = self._read(keys[0] if len(keys) > 1 else [""], keys[-1])
        size = len(found.untrusted) + (len(found.prediction.counts) if found.prediction else 0)
        words.lasting.keep(history, (revision, found), 400 + 150 * size)
        return found

    def _read(self, firsts: list[str], seconds: list[str]) -> _Followers:
        trusted, counts, untrusted = self._words.trusted, dict[Word, float](), list[str]()
        total, repeated = 0.0, False
        for first in firsts:
            for second in seconds:
                uses, followers = self._words.profile.followers(first, second, _MOST_FOLLOWERS)
                total, by_number = total + uses, NUMBER in (first, second)
                repeated |= uses > len(followers)
                for key, count in followers:
                    word = trusted.get(key)
                    # A name after a number may be a street that an earlier release stored.
                    if word is None or (by_number and CLUES[self._words.forms[word]] & clues.NAME):
                        untrusted.append(key)
                    else:
                        counts[word] = counts.get(word, 0.0) + count - _DISCOUNT
                        total -= _DISCOUNT
        return _Followers(Counted(self._order, counts, total) if counts else None, repeated, untrusted)

    def _keys(self, word: Word) -> list[str]:
        if self._pretokenized and word != START:  # its keys have capitals, and the profile's do not
            reader = self._words.model.reader
            word = reader.word(reader.key(word).lower())
        return self._words.keys.get(word, [])


class UserRepeats:
    """What followed the last three or more tokens in the passages that the writer repeats."""

    def __init__(self, words: UserWords) -> None:
        self._words = words
        self._triples = UserNgrams(words, 3)

    def predict(self, context: Context) -> Counted | None:
        # A passage is stored only where its triples are repeated, and those have been read for this context anyway.
        if len(context.line) < 2 or not self._triples.followers(context.line[-2:]).repeated:
            return None
        words, keys = self._words, list[str]()  # nearest first
        for word in context.tokens[: -repeats.LONGEST - 1 : -1]:
            if not (own := words.keys.get(word)):
                break
            keys.append(own[-1])
            if word in (START, END):
                break
        if len(keys) < repeats.SHORTEST or not (stored := self._ending_with(tuple(keys[: repeats.SHORTEST]))):
            return None
        rows = [
            (repeats.shared_length(before, keys), words.trusted[key], count)
            for before, key, count in stored
            if key in words.trusted
        ]
        if not rows:
            return None
        longest, counts = max(length for length, _, _ in rows), dict[Word, float]()
        for length, word, count in rows:
            counts[word] = counts.get(word, 0.0) + count * _EACH_TOKEN_LESS ** (longest - length)
        return Counted(longest + 1, counts, sum(counts.values()))

    def _ending_with(self, keys: tuple[str, ...]) -> list[repeats.Repeat]:
        words, revision = self._words, self._words.revision
        kept: tuple[int, list[repeats.Repeat]] | None = words.lasting.get(keys)
        if kept and any(words.is_unchanged([key], kept[0]) for key in keys):
            return kept[1]
        stored = repeats.ending_with(words.profile.database, keys)
        words.lasting.keep(keys, (revision, stored), 300 + 600 * len(stored))
        return stored
