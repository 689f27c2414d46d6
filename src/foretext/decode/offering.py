"""What may be offered: no mark, secret, slip, junk or blocked word, and a sensitive one only if clearly meant."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from foretext.arrays import largest
from foretext.cache import Cache
from foretext.decode.query import Candidate, Query
from foretext.lm.context import Context
from foretext.lm.models import LanguageModels
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD, SPECIALS, START
from foretext.text.blocking import rule_key, ruling, withheld
from foretext.text.clues import looks_secret
from foretext.text.language import Language

if TYPE_CHECKING:
    from foretext.decode.block_list import BlockList
    from foretext.lm.user_words import UserWords

NEVER, ALWAYS, SENSITIVE, SENSITIVE_IN_PHRASES, DOUBTFUL = range(5)
_LEAST_LETTERS, _LEAST_MISSPELT = 3, 5
_LITTLE_DOUBT = 0.8  # the share that sensitive words must have among those that the letters could mean
_WEIGHED = 24
_GUESSED = 2  # with fewer letters than this, a word is a guess
_DOUBLED = 2  # a word that really follows itself does so this many times as often as chance would have it
_LEAST_JUNK_USES = 2
_SAMPLED, _SINGLE_CHARACTERS = 200, 0.75  # symbols of a vocabulary, and their share in a model of characters

# The standing of a word that has no rule, by whether the writer gives it a capital
Standings = Cache[tuple[Word, bool], int]


class Offering(Cache[Word, int]):
    """Each word's standing, found when it is first asked for."""

    def __init__(
        self,
        models: LanguageModels,
        language: Language,
        offensive: bool,
        rules: Mapping[str, bool],
        user: "UserWords | None",
        misspelling_of: Callable[[str], str | None],
        usual: Standings,
        blocked: "BlockList | None",
    ) -> None:
        """`rules` and `user` are the writer's. `misspelling_of` judges a written word that the model lacks.

        `usual` is shared by the model's every offering, so that it outlasts a change to the profile.
        `blocked` is the server's list, which no rule of the writer's overrides.
        """
        super().__init__()
        self._model = model = models.model
        self._models, self._offensive, self._misspelling_of = models, offensive, misspelling_of
        self._user, self._usual = user, usual
        self._forms, self._taught = (user.forms, user.uses) if user else ({}, {})
        self._lists = withheld(language.code)
        self._rules = {rule_key(model.tokenizer.fold(key)): allowed for key, allowed in rules.items()}
        self._vetted = model.has_lexicon
        self._junk = self._lists.junk if model.included else model.junk
        self._guarded = model.has_lexicon and not models.plain
        self._greetings = frozenset(map(model.reader.word, language.greetings))
        self._blocked = blocked.for_model(model.tokenizer) if blocked else None
        self._in_blocked_names: Cache[Word, bool] = Cache()
        self._of_characters = _is_of_characters(model)

    def __missing__(self, word: Word) -> int:
        return self.keep(word, self._standing(word), 150)

    def _standing(self, word: Word) -> int:
        if self.blocks(self._model.reader.key(word)):
            return NEVER
        if self._rules and (allowed := ruling(self._model.reader.key(word), self._rules)) is not None:
            return ALWAYS if allowed and self._is_word(word) else NEVER
        if self._user and self._user.may_be_secret(word):
            return NEVER
        case = word, self._forms.get(word, "")[:1].isupper()
        if (standing := self._usual.get(case)) is None:
            standing = self._usual.keep(case, self._usual_standing(*case), 200)
        if standing == DOUBTFUL and word in self._taught and not self._misspelling_of(self._forms[word]):
            return ALWAYS
        return DOUBTFUL if standing == ALWAYS and self.is_junk(word) else standing

    def blocks(self, text: str, before: str = "", after: str = "") -> bool:
        """Whether the server's list forbids writing a text between two others."""
        return self._blocked is not None and self._blocked.blocks(text, before, after)

    def continues_blocked_name(self, context: Context, word: Word) -> bool:
        if self._blocked is None:
            return False
        key = self._model.reader.key
        if (may := self._in_blocked_names.get(word)) is None:
            may = self._in_blocked_names.keep(word, self._blocked.depends_on_context(key(word)), 150)
        if not may:
            return False
        imagined = ""  # A phrase's own words are not in the context's text.
        while context.before:
            last = context.tokens[-1]
            imagined = imagined if _is_marker(last) else f" {key(last)}{imagined}"
            context = context.before
        return self.blocks(key(word), context.text + imagined)

    def is_junk(self, word: Word) -> bool:
        """Whether the model has a word only by a fault of its lexicon, and the writer has not made it their own."""
        listed = isinstance(word, int) and self._model.reader.key(word) in self._junk
        return listed and self._taught.get(word, 0) < _LEAST_JUNK_USES

    def _is_word(self, word: Word) -> bool:
        key = self._model.reader.key(word)
        if self._of_characters:  # Its writer picks every symbol, be it a letter, a mark or the one for a space.
            return key not in SPECIALS
        return not _is_marker(word) and self._model.tokenizer.is_word(key)

    def _usual_standing(self, word: Word, is_name: bool) -> int:
        if not self._is_word(word):
            return NEVER
        model, key = self._model, self._model.reader.key(word)
        unvetted = isinstance(word, int) and not self._vetted and not model.tokenizer.pretokenized
        if unvetted and looks_secret(model.vocabulary.form(int(word))):
            return NEVER
        if isinstance(word, str) and len(key) == 1 and key.isascii():  # a piece of "e.g."
            return NEVER
        standing = ALWAYS if self._offensive else self._decency(key.lower(), is_name)
        # The lexicon vouches for its words, but any other may be a misspelling, which must not come back.
        return DOUBTFUL if standing == ALWAYS and isinstance(word, str) and self._vetted else standing

    def _decency(self, key: str, is_name: bool) -> int:
        if self._lists.is_offensive(key, name=is_name):
            return NEVER
        if self._lists.is_sensitive(key):
            return SENSITIVE
        return SENSITIVE_IN_PHRASES if self._lists.ends_harmful_phrases(key) else ALWAYS

    def is_harmless(self, context: Context, word: Word) -> bool:
        """Whether a word may come as a guess, or inside a phrase."""
        if self.continues_blocked_name(context, word):
            return False
        standing = self[word]
        if standing == DOUBTFUL and isinstance(word, str):
            return not self._looks_misspelt(context, word)
        if standing == DOUBTFUL:
            return self._is_written_as_a_name(context, int(word))
        if standing != SENSITIVE_IN_PHRASES:
            return standing == ALWAYS
        key = self._model.reader.key
        return not self._lists.is_sensitive_after([key(each).lower() for each in context.line], key(word).lower())

    def _is_written_as_a_name(self, context: Context, word: int) -> bool:
        form = self._model.vocabulary.form(word)
        return not form.islower() and any(form in each.text for each in (context, context.message) if each)

    def _is_out_of_place(self, context: Context, word: Word) -> bool:
        """Whether a greeting would open a later line, or the last word would be doubled though it seldom is.

        The corpus has one message on a line, so the models take each new line for a new message. And the network
        favours the words that it has just read.
        """
        if context.line[-1:] == (START,):
            return bool(context.text.strip())
        if (word,) != context.line[-1:] or word in context.line[-2:-1]:
            return False
        if isinstance(word, str):
            return True
        return bool(self._model.ngram_probability((word,), word) < _DOUBLED * self._models.frequencies[word])

    def _looks_misspelt(self, context: Context, key: str) -> bool:
        """A capital in the middle of one of the text's sentences marks a name, however it is spelt."""
        # A compound or a word of the pretrained model has not been written, so it gets the benefit of a capital.
        form = context.written(key) or self._forms.get(key) or key.capitalize()
        is_name = form.istitle() and context.text.rpartition(f" {form}")[0][-1:].isalnum()
        return not is_name and bool(self._misspelling_of(form))

    def completes(self, query: Query, word: Word) -> bool:
        """Whether a word that starts with the letters typed may be offered."""
        if self.continues_blocked_name(query.state.context, word):
            return False
        if self._guarded and len(query.prefix) < _GUESSED:
            context = query.state.context
            if (word in self._greetings or (word,) == context.line[-1:]) and self._is_out_of_place(context, word):
                return False
        if (standing := self[word]) in (NEVER, ALWAYS):
            return standing == ALWAYS
        if self.is_harmless(query.state.context, word):
            return True
        if standing == DOUBTFUL:
            return False
        if self._model.reader.key(word) == query.prefix:
            return True
        if len(query.prefix) < _LEAST_LETTERS:
            return False
        # The context must not decide: it is what makes "child p" embarrassing.
        ids, frequencies = query.state.mixture.ids[slice(*query.span)], self._models.frequencies
        common = largest(ids, frequencies[slice(*query.span)], _WEIGHED).tolist()
        return self._little_doubt(query, [Candidate((each,), float(frequencies[each])) for each in common])

    def corrects(self, query: Query, candidate: Candidate, rivals: Sequence[Candidate]) -> bool:
        """Whether a correction may be offered. `rivals` are all the readings of the letters typed, itself included."""
        context, (first, *later) = query.state.context, candidate.words
        if not later and not self.is_harmless(context, first):
            enough = max(_LEAST_MISSPELT, len(self._model.reader.key(first)) - 2)
            return (
                self[first] not in (NEVER, DOUBTFUL)
                and not self.continues_blocked_name(context, first)
                and len(query.prefix) >= enough
                and self._little_doubt(query, rivals)
            )
        for word in candidate.words[:-1]:
            if self._model.reader.key(word) != "-" and not self.is_harmless(context, word):
                return False
            context = context.after(word)
        return self.is_harmless(context, candidate.words[-1])

    def _little_doubt(self, query: Query, readings: Sequence[Candidate]) -> bool:
        harmless = sum(each.probability for each in readings if self.is_harmless(query.state.context, each.words[0]))
        return harmless <= (1 - _LITTLE_DOUBT) * sum(each.probability for each in readings)


def _is_marker(word: Word) -> bool:
    return isinstance(word, int) and word < FIRST_WORD


def _is_of_characters(model: Model) -> bool:
    """Whether a model's symbols are characters, with some names for those that cannot be written as themselves.

    Toolkits name the space as they please: <sp>, _, ▁ or SPACE. So the test is that nearly all symbols are one
    character long, which holds for no language's words.
    """
    vocabulary = model.vocabulary
    if not model.tokenizer.pretokenized:
        return False
    step = 1 + vocabulary.size // _SAMPLED
    keys = [key for word in range(FIRST_WORD, vocabulary.size, step) if (key := vocabulary.key(word)) not in SPECIALS]
    return sum(len(key) == 1 for key in keys) > _SINGLE_CHARACTERS * len(keys)
