"""Give a word the capitals that its place, the word before it and the letters typed call for."""

import re
from functools import cached_property

from foretext.lm.context import Context
from foretext.model.capitals import LOWER, TITLE, USUAL, Capitals, cased
from foretext.model.model import Model
from foretext.model.trie import ABSENT, count_at
from foretext.text.language import Language
from foretext.text.tokens import ends_sentence, has_capital, leads_on, straighten, upper, word_at_start

_OPENERS = "\"'([{¿¡*_#>•- "
_LONGEST_ACRONYM = 4  # an unknown word in capitals that is longer than this is shouted
_ABBREVIATES = 0.2  # a word that is this likely to have a stop after it may be an abbreviation
_ONE_NAME = 0.25  # a name that follows one word in this share of its uses makes a longer name with it
_IN_A_NAME = 0.01  # a word with a capital that is this likely after another goes on with a name
_PLAIN_END = re.compile(r"""(?:^|[!?]|(?<![\w.])(\w+)\.|,(?=\s*\n))\s*(?:(?<!\S)["'(¿¡]+)?\Z""")
_SMALL_START = re.compile(r"(?:^|[!?\n]|\w{4}\.) *[a-z]+ [^.!?\n]*[.!?\n][^\w]*\Z")
_ORDINAL = re.compile(r"(?<![\d:,])\d\d?\.$")


class Casing:
    def __init__(self, model: Model, language: Language, plain: bool) -> None:
        self.model, self.language, arrays = model, language, model.container.arrays
        self.capitals = Capitals(arrays) if "capitals.pairs" in arrays and not plain else None

    def at(self, before: str, typed: str, *, correcting: bool = False) -> "Place | None":
        """None leaves words as they are. With `correcting`, a sentence gets its capital though none was typed."""
        if self.model.tokenizer.pretokenized:
            return None
        ordinary = (typed.islower() or not typed) and before[-2:].islower() and before[-1] == " "
        return None if ordinary and not self.capitals else Place(self, before, typed, correcting)

    def surely_opens(self, before: str) -> bool:
        """Whether a sentence starts here beyond doubt, so that a small first letter is a slip.

        A list's item does not, nor what follows a number, a closing quote or a possible abbreviation. Nor does any
        sentence of a writer who began the last one with a small letter too.
        """
        end = straighten(before[-300:])
        found = _PLAIN_END.search(end, max(len(end) - 60, 0))
        if not found or _SMALL_START.search(end):
            return False
        return not found[1] or (found[1].isalpha() and 0 < self._bigram(found[1], ".") < _ABBREVIATES)

    def is_one_name(self, previous: str, key: str) -> bool:
        """Those who write "new" in haste also write "york", but the name keeps its capital."""
        model = self.model
        first, second = (model.vocabulary.find(model.tokenizer.fold(each)) for each in (previous, key))
        row = model.distribution((first,) if first else ()).chain[-1]
        place = row.place(second) if second and row.order == 2 else ABSENT
        together = 0 if place == ABSENT else count_at(model.levels[2].raw, row.first + place)
        return bool(together > _ONE_NAME * model.word_counts[second or 0])

    def goes_on_with_name(self, context: Context, key: str) -> bool:
        """Whether the word before gives a word a capital, as "Pearl" does "harbor"."""
        if not self.capitals or not context.line:
            return False
        vocabulary, last = self.model.vocabulary, context.line[-1]
        previous = context.text[-40:].rstrip(" ").rpartition(" ")[2]
        if context.imagined:
            previous = vocabulary.form(last) if isinstance(last, int) else last
        if not has_capital(previous):
            return False
        case, usually = self.capitals.case(previous, False, key), vocabulary.form(vocabulary.find(key) or 0).istitle()
        return case == TITLE or (case == USUAL and usually and self._bigram(previous, key) > _IN_A_NAME)

    def _bigram(self, previous: str, key: str) -> float:
        """P(a token | the word before it), or 0 if the model lacks either."""
        model = self.model
        first, second = model.vocabulary.find(model.tokenizer.fold(previous)), model.vocabulary.find(key)
        return model.ngram_probability((first,), second) if first and second else 0.0


class Place:
    def __init__(self, casing: Casing, before: str, typed: str, correcting: bool) -> None:
        self._casing, self._model = casing, casing.model
        self._typed, self._turkic = typed, casing.model.tokenizer.turkic
        self._line = straighten(before[-80:]).replace("\r", "\n").rpartition("\n")[2]
        self._chunks = self._line.split()
        self._previous = self._chunks[-1] if self._chunks and self._line[-1] == " " else ""
        self._capitals = casing.capitals if leads_on(self._previous) else None
        self.opens = not self._model.tokenizer.lowercase and _takes_a_capital(before, self._line, casing.language)
        self._capital = typed[:1].isupper() or (
            self.opens and (not typed or (correcting and casing.surely_opens(before)))
        )
        self._shouting = typed.isupper() if len(typed) > 1 else typed == typed.upper() and self._was_shouting()

    def apply(self, form: str, key: str) -> str:
        typed = self._typed
        if self._shouting and not (len(typed) > 1 and form.startswith(typed)):  # "DV" still offers "DVDs"
            return upper(form, self._turkic)
        if self._capitals:
            case = self._capitals.case(self._previous, self._after_name, key)
            in_haste = case == LOWER and self._casing.is_one_name(self._previous, key)
            form = cased(form, USUAL if in_haste else case, self._turkic)
        keeps_shape = form[1:] != form[1:].lower()  # "iPhone"
        return upper(form[0], self._turkic) + form[1:] if self._capital and not keeps_shape else form

    @cached_property
    def _after_name(self) -> bool:
        return has_capital(self._previous) and len(self._chunks) > 1 and leads_on(self._chunks[-2])

    def _was_shouting(self) -> bool:
        """Whether the last words are in capitals, and are more than "I" and acronyms."""
        run = []
        for chunk in reversed(self._chunks):
            if not chunk.isupper():
                break
            run.append(word_at_start(chunk.lstrip(_OPENERS)))
        shouted = [word for word in run if self._is_shouted(word)]
        if len(run) < len(self._chunks):
            return len(shouted) >= 2
        return bool(shouted) and (len(run) > 1 or len(run[0]) > (1 if self._typed else 3))

    def _is_shouted(self, written: str) -> bool:
        word = self._model.vocabulary.find(self._model.tokenizer.fold(written))
        if word is None:
            return len(written) > _LONGEST_ACRONYM
        return len(written) > 1 and not self._model.vocabulary.form(word).isupper()


def _takes_a_capital(before: str, line: str, language: Language) -> bool:
    """Whether a word opens a sentence or a quotation. `line` is the straightened end of the text's last line."""
    if not line.strip():
        return language.capital_after_greeting or not before.rstrip().endswith(",")
    if line.endswith((': "', ': " ')):
        return True
    last = line.split()[-1].lower()
    ordinal = language.ordinal_stop and _ORDINAL.search(last)
    return starts_sentence(line) and last not in language.abbreviations and not ordinal


def starts_sentence(line: str) -> bool:
    end = straighten(line[-40:]).rstrip().rstrip(_OPENERS)
    return not end or (not end[-1].isalnum() and ends_sentence(end))
