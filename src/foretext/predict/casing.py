"""Give a suggestion the capitals that its place and the typed letters call for."""

from typing import NamedTuple

from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import ends_sentence, straighten, upper

_OPENERS = "\"'([{¿¡*_#>•- "


class Casing(NamedTuple):
    typed: str
    shouting: bool
    opening: bool  # at a sentence's start
    turkic: bool

    def apply(self, form: str) -> str:
        typed = self.typed
        if self.shouting and not (len(typed) > 1 and form.startswith(typed)):  # "DV" still offers "DVDs"
            return upper(form, self.turkic)
        if not typed:
            plain = self.opening and form[1:] == form[1:].lower()  # "iPhone" keeps its shape
            return upper(form[0], self.turkic) + form[1:] if plain else form
        letters = (
            upper(mine, self.turkic) if theirs.isupper() else mine for mine, theirs in zip(form, typed, strict=False)
        )
        return "".join(letters) + form[len(typed) :]


def casing_for(before: str, typed: str, tokenizer: Tokenizer) -> Casing | None:
    """`before` is the text before the word in progress. None leaves words as they are."""
    if tokenizer.pretokenized or (typed.islower() if typed else before[-2:].islower() and before[-1] == " "):
        return None
    line = before[-80:].replace("\r", "\n").rpartition("\n")[2]
    last = line.split()[-3:]
    shouting = (len(typed) > 1 and typed.isupper()) or (bool(last) and last[-1].isupper() and _shouts(last, typed))
    opening = not typed and not tokenizer.lowercase and starts_sentence(line)
    return Casing(typed, shouting, opening, tokenizer.turkic)


def starts_sentence(line: str) -> bool:
    end = straighten(line[-40:]).rstrip().rstrip(_OPENERS)
    return not end or (not end[-1].isalnum() and ends_sentence(end))


def _shouts(last: list[str], typed: str) -> bool:
    """Whether the last chunks, of which the very last is in capitals, are more than "I" or an acronym in a sentence."""
    capitals = sum(map(str.isalpha, last[-1]))
    if len(last) == 1:
        return capitals > (1 if typed.isupper() else 3) and typed == typed.upper()
    return last[-2].isupper() and capitals + sum(map(str.isalpha, last[-2])) > 2 and typed == typed.upper()
