"""Which words may be offered, and in what form."""

from collections.abc import Mapping

from foretext.cache import Cache
from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD
from foretext.text.blocking import is_blocked, is_offensive, rule_key


class Forms(Cache[Word, str]):
    """Each word's usual form, or "" if it is never offered: it is no word, or it is blocked."""

    def __init__(self, model: Model, offensive: bool, rules: Mapping[str, bool]) -> None:
        super().__init__()
        self._model, self._offensive, self.rules = model, offensive, rules

    def __missing__(self, word: Word) -> str:
        model, key, form = self._model, self._model.reader.key(word), ""
        if (isinstance(word, str) or word >= FIRST_WORD) and model.tokenizer.is_word(key):
            plain = rule_key(key)
            if not is_blocked(plain, not self._offensive and is_offensive(plain), self.rules):
                form = word if isinstance(word, str) else model.vocabulary.form(word)
        return self.keep(word, form, 200)
