"""The tokeniser. No token spans white space, so a text's tokens are those of its chunks, one after another."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

NUMBER, LINK, HANDLE, HASHTAG = "<number>", "<link>", "<handle>", "<hashtag>"
BREAK = "\ufdd0"  # a Unicode noncharacter, set after each sentence when n-grams may not cross one
LONGEST_WORD = 48

# Each replacement is one character long, so positions in the text hold.
_STRAIGHT = {
    **dict.fromkeys("’‘ʼ´`′‚", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‐‑–−", "-"),
}
# The soft hyphen, direction marks and Arabic's stretching tatweel change a word's looks, not its spelling.
_UNSPELLED = dict.fromkeys(map(ord, "\u00ad\u0640\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"))
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))

_REST = r"[\p{L}\p{M}\p{N}\u00ad\u200c-\u200f\u202a-\u202e\u2060\ufeff]*+"
_PATH = r"""[^\s\p{C}<>"]*[\w/]"""
_DOMAIN = r"\w[\w-]{0,62}+(?:\.[\w-]{1,63}){0,5}\."
_KINDS = [
    r"""\p{L}++(?=[.,!?:;")]*+\s)|[\n,")(]""",  # most tokens, settled before the costlier branches
    rf"(?i:https?://|www\.){_PATH}",
    r"\w[\w.+-]{0,63}+@[\w-]++(?:\.[\w-]++)+",
    rf"{_DOMAIN}(?:[a-z]{{2,6}}/(?:{_PATH})?|(?i:com|org|net|edu|gov|io|ly|uk)\b)",
    r"[@#]\w++",
    # French and Italian elision: l'homme is two words, but c'mon and aujourd'hui are one.
    r"(?i:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|da|de|ne|su)ll|un)'(?=(?i:[aeiouyhàâæéèêëîïôœùû])|[\s\p{Cc}])",
    rf"\p{{L}}{_REST}(?:'\p{{L}}{_REST})*+",
    rf"\p{{N}}{_REST}(?:[.,:]\p{{N}}{_REST}|'\p{{L}}{_REST})*+",
    r"[:;]-?(?:[()]|[DPp]\b)|\.{2,}|-{2,}|[!?]+",
    rf"[^\s\p{{C}}\p{{M}}]|{BREAK}",
    r"\x1b\[[\d;]{0,20}m(*SKIP)(*FAIL)",  # a terminal's colour code
]
_TOKEN = rf"(?:{'|'.join(_KINDS)})\n?"
_TITLES = "mr|mrs|ms|dr|prof|st|mt|jr|sr|vs|gov|sen|rep|gen|lt|col|sgt|capt|rev|mme|mlle|bzw"
# A stop after a title, an initial or "e.g" ends no sentence, and neither does an ellipsis.
_SENTENCE_END = (
    rf"""(?:[!?।॥؟۔。！？]|\.(?<!\.\.|(?<![\w'])(?:(?i:{_TITLES})|[^\P{{Lu}}I]|\p{{L}}\.\p{{L}})\.))"""
    r"""["')\]]*+(?=[\s\p{Cc}])"""
)
_LONG_NUMBER = r"(?:\p{N}\P{N}*){4}"
_PUNCTUATION = {"…": "...", "—": "--", "―": "--"}


@cache
def _compiled(pattern: str) -> "regex.Pattern[str]":
    """Not before it is needed: a query of plain words then starts a tenth sooner."""
    import regex

    return regex.compile(pattern)


def sentence_ends(text: str, start: int = 0) -> list[int]:
    """Where sentences end in straightened text. White space must follow."""
    return [match.end() for match in _compiled(_SENTENCE_END).finditer(text, start)]


def ends_sentence(text: str) -> bool:
    return len(text) in sentence_ends(text + " ")


def with_breaks(text: str) -> str:
    """Straightened text with BREAK after each sentence."""
    return _compiled(_SENTENCE_END).sub(rf"\g<0> {BREAK}", text)


def straighten(text: str) -> str:
    """Give each apostrophe, quote and hyphen its ASCII shape."""
    if text.isascii():
        return text.replace("`", "'")
    for shape, straight in _STRAIGHT.items():
        text = text.replace(shape, straight)
    return text


def apostrophe_of(text: str) -> str:
    """The shape of apostrophe that a text mostly has."""
    return "’" if text.count("’") > text.count("'") else "'"


def scan(text: str) -> list[str]:
    """The tokens of straightened text that ends in white space. A newline is kept, with the token before it if any."""
    return _compiled(_TOKEN).findall(text, concurrent=False)  # freeing the GIL for each match is slower


def stand_in(token: str) -> str | None:
    """What a token that is no word counts as: a class such as <number>, or a plain mark. None for a word."""
    if token.isalpha() and len(token) <= LONGEST_WORD:
        return None
    first = token[0]
    if first in "@#" and len(token) > 1:
        return HANDLE if first == "@" else HASHTAG
    if "@" in token[1:] or "/" in token[1:] or (first.isalpha() and "." in token):
        return LINK
    if first.isalpha():
        return NUMBER if len(token) > LONGEST_WORD or _compiled(_LONG_NUMBER).search(token) else None
    if first.isalnum():
        return NUMBER
    if first in "!?":
        return "?" if "?" in token else "!"
    return _PUNCTUATION.get(token) or (first * 3 if token[:2] == ".." else "--" if token[:2] == "--" else token)


def spelling(word: str) -> str:
    """A word in composed form, without the characters that are no part of its spelling."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_UNSPELLED))


def lower(word: str, turkic: bool) -> str:
    """In Turkish and its kin I pairs with ı, and İ with i."""
    return (word.replace("I", "ı") if turkic else word).replace("İ", "i").lower()


def upper(word: str, turkic: bool) -> str:
    return (word.replace("i", "İ") if turkic else word).upper()


def fold(word: str, turkic: bool) -> str:
    """The form under which a word is matched."""
    if word.isascii() and not turkic:
        return word.lower()
    return lower(spelling(word.translate(_JOINERS)), turkic).replace("ς", "σ")


def word_in_progress(chunk: str) -> str:
    """The word that a straightened chunk ends in, if any. A last apostrophe may be part of it: "don'"."""
    if chunk.isalpha():
        return chunk if len(chunk) <= LONGEST_WORD else ""
    tokens = scan(chunk + " ")
    if tokens and tokens[-1][1:].endswith("'"):  # an elision is complete
        return ""
    word = "".join(tokens[-2:] if tokens[-1:] == ["'"] else tokens[-1:])
    return word if word and chunk.endswith(word) and stand_in(word) is None else ""


def word_at_start(chunk: str) -> str:
    """The word that a straightened chunk starts with, if any."""
    if not chunk[:1].isalpha():
        return ""
    word = chunk if chunk.isalpha() else scan(chunk + " ")[0]
    return word if stand_in(word) is None else ""


def leads_on(chunk: str) -> bool:
    """Whether a straightened chunk is a word, or a title such as "Mr.", that another may follow in its sentence."""
    return chunk[-1:].isalpha() or (chunk[-1:] == "." and chunk[:-1].isalpha() and not ends_sentence(chunk))


def has_capital(chunk: str) -> bool:
    """Whether a chunk starts as a name does. "I" and "I'm" do not."""
    return chunk[:1].isupper() and chunk[1:2].isalpha()
