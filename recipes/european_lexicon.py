"""The lexicons of the German, Spanish and French models.

The candidates and their frequencies come from `wordfreq` and the corpus, which are both full of misspellings. A word is
kept if a dictionary knows it, or else if the corpus uses it and it resembles no far commoner word. The commonest of
those are the lexicon. Each language's included.words and excluded.words have the last say.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise

import wordfreq

from foretext.text.language import language
from recipes.european_corpus import FOLDERS, TWEETS, WRITTEN, general_frequencies, tokens
from recipes.lexicon import FLOOR, STANDARD, STRETCHED, Slips, Word, read_list

Dictionary = Callable[[list[str]], Iterable[str]]  # the correct forms of those case-folded words that it knows

_LEAST_FREQUENCY = 1.2e-7  # of a word that the corpus lacks
_LONG = 8  # letters
_WELL_USED = 12  # lines of the corpus
_WORD = re.compile(r"[a-zß-öø-ÿœ]+(?:'[a-zß-öø-ÿœ]*)?")


def gather(code: str, sources: dict[str, list[str]], dictionary: Dictionary) -> dict[str, Word]:
    """Every word that the corpus or the dictionary attests. Tweets vouch for capitals, but not for spelling."""
    general = general_frequencies(code)
    lines: Counter[str] = Counter()
    forms: Counter[str] = Counter()
    for name, text in sources.items():
        for written in map(tokens, text):
            lines.update(set(map(str.lower, written)) if name != TWEETS else ())
            forms.update(token for previous, token in pairwise(written) if previous[0].isalpha() or previous == ",")
    candidates = {key.casefold() for key in lines} | {key for key in general if general[key] >= _LEAST_FREQUENCY}
    listed = list(dictionary(sorted(filter(_WORD.fullmatch, candidates))))
    keys = filter(_WORD.fullmatch, sorted(lines.keys() | set(map(str.lower, [*listed, *forms]))))
    words = {key: Word(key, general.get(key.casefold(), 0.0), lines[key]) for key in keys}
    for form in listed:
        words[form.lower()].listed[form] = STANDARD
    for form, count in forms.items():
        if word := words.get(form.lower()):
            word.written[form] = count
    return words


def _bare(key: str) -> str:
    """As it is typed in a hurry: without accents, ß or œ."""
    return unicodedata.normalize("NFD", key.casefold().replace("œ", "oe")).encode("ascii", "ignore").decode()


def is_misspelling(word: Word, without_accents: set[str], slips: Slips) -> bool:
    """For a word that no dictionary lists."""
    if STRETCHED.search(word.key) or (word.key in without_accents and not word.is_name):
        return True
    if word.is_name:
        return word.frequency < 1e-6 and any(other.is_name for other in slips.meant(word.key))
    return word.lines < _WELL_USED and any(other.lines > 10 * word.lines for other in slips.meant(word.key))


def is_attested(word: Word) -> bool:
    """For a word that no dictionary lists. Corpora quote English, whose small words are no use here."""
    if word.is_name:
        return word.frequency >= (5e-8 if word.lines >= 2 else 1e-6)
    if wordfreq.word_frequency(word.key, "en") > max(5 * word.frequency, 2e-5):
        return False
    if not word.written:  # It may be a name that only ever starts a sentence.
        return word.frequency >= 2e-7 and word.lines >= 3
    if len(word.key) >= _LONG:  # Few long words are in any list, and few of a corpus's are wrong.
        return word.lines >= (1 if word.frequency else 2)
    return word.frequency >= 1e-7 and word.lines >= (1 if word.frequency >= 1e-6 else 2)


def is_worth_a_place(word: Word) -> bool:
    """Dictionaries list every letter and unit. They save no keys, and slips easily make them."""
    return len(word.key) > 2 or (word.frequency > 1e-3 if len(word.key) == 1 else word.lines >= _WELL_USED)


def without_variants(words: list[Word]) -> list[Word]:
    """Of two words that differ only in ß and ss, one that the corpus hardly uses is an old or a Swiss spelling."""
    most: Counter[str] = Counter()
    for word in words:
        most[word.key.casefold()] = max(most[word.key.casefold()], word.lines)
    return [word for word in words if 3 * word.lines >= most[word.key.casefold()]]


def usual_form(word: Word) -> str:
    """The form that the corpus writes most in mid-sentence. If the dictionary has only one, that counts as two uses."""
    votes = word.written.copy()
    for form in sorted(word.listed, reverse=True):  # Lower case comes first, and so wins a tie.
        votes[form] += 2 if len(word.listed) == 1 else 0
    return votes.most_common(1)[0][0] if votes else word.key


def lexicon(code: str, sources: dict[str, list[str]], dictionary: Dictionary, size: int) -> dict[str, float]:
    """The `size` commonest words, in their usual forms, with their frequencies."""
    words, general = gather(code, sources, dictionary), general_frequencies(code)
    known = [word for word in words.values() if word.listed]
    without_accents = {_bare(word.key) for word in known if word.lines and not word.key.isascii()}
    slips = Slips(word for word in known if word.lines >= 5)
    unknown = (word for word in words.values() if not word.listed and is_attested(word))
    kept = without_variants(known + [word for word in unknown if not is_misspelling(word, without_accents, slips)])

    written = {token.lower() for line in sources[WRITTEN] for token in tokens(line)} & words.keys()
    forms = {key: usual_form(words[key]) for key in written}
    forms |= {form.lower(): form for form in read_list("included", FOLDERS[code])}
    excluded = {*read_list("excluded", FOLDERS[code]), *language(code).words("junk")}
    total = sum(word.lines for word in words.values())
    for word in sorted(kept, key=lambda word: -word.frequency - word.lines / total):
        if len(forms) < size and word.key not in excluded and is_worth_a_place(word):
            forms.setdefault(word.key, usual_form(word))
    frequencies = {form: general.get(form.casefold(), FLOOR) for form in forms.values()}
    for key in forms.keys() & without_accents & words.keys():  # In wordfreq, most uses of "pagina" mean "página".
        frequencies[forms[key]] = min(frequencies[forms[key]], max(words[key].lines / total, FLOOR))
    return frequencies
