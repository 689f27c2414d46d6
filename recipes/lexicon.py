"""Build the English lexicon: the words that the included model may offer.

    FORETEXT_DATA=DIR python -m recipes.lexicon OUTPUT

Each line of OUTPUT is a word with its usual capitals, a tab, and its share of running text. Three sources vouch for a
word: SCOWL (Debian's `scowl`), the `wordfreq` package and the training corpus. The last two are full of misspellings,
so the less SCOWL thinks of a word, the commoner it must be, and the less it may resemble a commoner one. The lists in
english/included.words and english/excluded.words have the last say, with the junk that junk.py has found.
"""

import argparse
import gzip
import os
import re
import string
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import jellyfish
import wordfreq
from rapidfuzz.distance import OSA

from foretext.text.language import language
from foretext.text.tokens import scan, straighten

SCOWL = Path("/usr/share/dict/scowl")
LISTS = Path(__file__).parent / "english"
FLOOR = 1e-8  # the least frequency in wordfreq, and that of every word which it lacks

# SCOWL gives each word the size of the smallest dictionary that holds it.
COMMON, STANDARD, LARGE, HUGE, UNLISTED = 35, 60, 70, 80, 100

_LETTERS = "[A-Za-zÀ-ÖØ-öø-ÿ]+"
_WORD = re.compile(rf"{_LETTERS}(?:'{_LETTERS})*")
# Words that stand free: no part of an address, a handle, a hashtag or a number.
_FREE_WORD = re.compile(rf"(?<![\w@#/'.]){_WORD.pattern}(?![\w@/]|[.']\w)")
# After a word in lower case, a capital is the word's own and not the sentence's or a headline's.
_MID_SENTENCE = re.compile(rf"(?<![\w'])[a-z]+,? (?=({_FREE_WORD.pattern}))")
# A surname seldom stands there, so the word after a mid-sentence capital is evidence too: "saw Liam Neeson".
_AFTER_NAME = re.compile(rf"(?<![\w'])[a-z]+,? [A-Z][a-z]+ (?=({_FREE_WORD.pattern}))")
STRETCHED = re.compile(r"(.)\1\1|(..)\2\2")
_CONTRACTION = re.compile(r"'(?:s|t|d|m|ll|re|ve|all|mon|clock)$")
_PREFIXED_NAME = re.compile(r"[DO]'[A-Z][a-z]+")
_PLAIN_ENDING = re.compile(
    r"...(?:tions?|isms?|it(?:y|ies)|i[sz](?:e[drs]?|ing)|ness|able|ical|ally|omy|ogy|osis|itis)$"
)


@dataclass
class Word:
    """What the sources say about one case-folded word."""

    key: str
    frequency: float = 0.0  # in wordfreq
    lines: int = 0  # how many distinct lines of the corpus hold it
    written: Counter[str] = field(default_factory=Counter)  # its forms in mid-sentence there
    listed: dict[str, int] = field(default_factory=dict)  # SCOWL's size for each of its forms

    @property
    def size(self) -> int:
        return min(self.listed.values(), default=UNLISTED)

    @property
    def form(self) -> str:
        """The usual capitals. SCOWL's choice counts as three uses. With no evidence, the ending decides."""
        votes = self.written.copy()
        if self.listed.get(self.key, UNLISTED) <= COMMON:  # A plain word takes a capital in many names: South Africa.
            votes[self.key] *= 4
        elif self.size > HUGE:  # People often type a name in lower case.
            votes[self.key] //= 2
        if self.listed:
            votes[min(self.listed, key=lambda form: (self.listed[form], not form.islower()))] += 3
        if votes.total():
            return votes.most_common(1)[0][0]
        return self.key if self.written or _PLAIN_ENDING.search(self.key) else self.key.capitalize()

    @property
    def is_name(self) -> bool:
        """Whether the corpus mostly gives it a capital."""
        capitals = self.written.total() - self.written[self.key]
        return capitals >= 2 and capitals >= 0.6 * self.written.total()


def read_scowl() -> Iterator[tuple[str, int]]:
    """Each American or British form with its size. Possessives are left out, as SCOWL has one for every noun."""
    for spelling in ("english", "american", "british", "british_z", "variant_1", "british_variant_1"):
        for path in sorted(SCOWL.glob(f"{spelling}-*")):
            size = int(path.suffix[1:])
            if "variant" in spelling:
                size = max(size, STANDARD)
            for form in path.read_text(encoding="utf-8").split():
                if not form.endswith("'s"):
                    yield form, size
                    if not form.isascii():  # Most people type café as cafe.
                        yield unicodedata.normalize("NFD", form).encode("ascii", "ignore").decode(), size


def read_list(name: str, folder: Path = LISTS) -> list[str]:
    lines = (folder / f"{name}.words").read_text(encoding="utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def count_words(corpus_files: Iterable[Path]) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """How many distinct lines hold each folded word, and how often each form follows a plain word and a name."""
    lines: Counter[str] = Counter()
    forms: Counter[str] = Counter()
    surnames: Counter[str] = Counter()
    seen: set[int] = set()
    for path in corpus_files:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            for line in map(straighten, file):
                if hash(line) not in seen:
                    seen.add(hash(line))
                    lines.update(set(_FREE_WORD.findall(line.lower())))
                    forms.update(_MID_SENTENCE.findall(line))
                    surnames.update(_AFTER_NAME.findall(line))
    return lines, forms, surnames


def gather(corpus_files: Iterable[Path]) -> dict[str, Word]:
    """Every word that wordfreq or the corpus has."""
    frequencies = wordfreq.get_frequency_dict("en")
    lines, forms, surnames = count_words(corpus_files)
    keys = frequencies.keys() | lines.keys()
    words = {key: Word(key, frequencies.get(key, 0.0), lines[key]) for key in keys if _WORD.fullmatch(key)}
    for form, count in forms.items():
        if word := words.get(form.lower()):
            word.written[form] = count
    for form, size in read_scowl():
        if word := words.get(form.lower()):
            word.listed[form] = min(size, word.listed.get(form, UNLISTED))
    for form, count in surnames.items():
        if (word := words.get(form.lower())) and word.size > STANDARD:
            word.written[form] += count
    return words


class Slips:
    """Finds the well-known words of which a string may be a misspelling."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._index: defaultdict[str, list[Word]] = defaultdict(list)
        for word in words:
            for signature in self._signatures(word.key):
                self._index[signature].append(word)

    @staticmethod
    def _signatures(key: str) -> set[str]:
        """Words one edit apart share one of these, and so do words that sound alike."""
        return {key, "/" + jellyfish.metaphone(key), *(key[:at] + key[at + 1 :] for at in range(len(key)))}

    def meant(self, key: str) -> Iterator[Word]:
        """The words one edit away, and for a long string those two away that sound the same."""
        sound = jellyfish.metaphone(key)
        for signature in self._signatures(key):
            for word in self._index.get(signature, ()):
                edits = OSA.distance(key, word.key)
                if edits == 1 or (edits == 2 and len(key) >= 6 and jellyfish.metaphone(word.key) == sound):
                    yield word


def is_attested(word: Word) -> bool:
    """Whether a word is used enough to earn a place. A short string must do more, as slips so easily make one."""
    if word.size <= COMMON:
        return True
    if word.size <= STANDARD:
        return word.frequency >= 1.5e-8 or word.lines >= 1
    if len(word.key) <= 5 and word.frequency < 5e-7 and word.lines < 6:
        return False
    if word.size <= HUGE:
        return word.frequency >= (2.5e-8 if len(word.key) >= 8 else 2e-7) or word.lines >= 3
    if word.is_name:
        return word.lines >= 3 and bool(word.frequency or word.listed)
    if word.listed and len(word.key) >= 9:
        return word.frequency >= 6e-8
    if word.written or word.listed:
        return word.frequency >= 2e-7 or (word.frequency >= 3e-8 and word.lines >= 5)
    return word.frequency >= 4e-7


def is_slip_for(word: Word, other: Word) -> bool:
    """Whether a word is so much rarer than one that it resembles that a writer likelier meant the other."""
    ratio = other.frequency / max(word.frequency, FLOOR)
    is_plural = word.key == other.key + "s"
    if word.size <= STANDARD:
        return ratio > 1000 and word.frequency < 2e-7 and word.lines < 3 and not is_plural
    if word.is_name and not other.is_name:  # Its capital shows that it is another word.
        return ratio > 100 and word.lines < (4 if word.listed else 8)
    if word.is_name:
        return ratio > 30 and word.frequency < 1e-6 and (word.lines < 10 or len(word.key) > 6) and not is_plural
    if word.size <= HUGE:
        return ratio > (50 if word.frequency < 1e-6 and not is_plural else 300)
    return ratio > (100 if is_plural else 5)


def is_run_together(word: Word, words: dict[str, Word]) -> bool:
    """Whether a rare word is two common ones that lost their space: "eventhough"."""
    if word.is_name or word.frequency >= 1e-6:
        return False
    splits = ((word.key[:at], word.key[at:]) for at in range(2, len(word.key) - 1))
    return any(all(half in words and words[half].frequency >= 8e-5 for half in halves) for halves in splits)


def is_misspelling(word: Word, words: dict[str, Word], slips: Slips) -> bool:
    if word.size <= COMMON:
        return False
    if word.size > STANDARD and STRETCHED.search(word.key) and not (word.form.isupper() and len(word.key) <= 4):
        return True
    if word.size > HUGE and is_run_together(word, words):
        return True
    return any(is_slip_for(word, other) for other in slips.meant(word.key))


def is_possessive(word: Word, words: dict[str, Word]) -> bool:
    """Whether the corpus attests a word in 's, and too often for it to be a slip for the word in s: "get's"."""
    plain = words.get(word.key.replace("'", ""))
    return word.key.endswith("'s") and word.lines >= max(3, plain.lines / 200 if plain else 0)


def choose(words: dict[str, Word]) -> dict[str, str]:
    """The form of each word that the lexicon holds, by its key."""
    included = {form.lower(): form for form in read_list("included")}
    known = [word for word in words.values() if word.size <= STANDARD or word.key in included]
    slips = Slips(word for word in known if word.frequency >= 1e-7)
    without_apostrophe = {word.key.replace("'", "") for word in known if _CONTRACTION.search(word.key)}

    forms = {letter: letter for letter in string.ascii_lowercase}
    for key, word in words.items():
        if key in without_apostrophe and word.size > COMMON:
            continue
        if "'" in key and word.size > LARGE and not (word.is_name and _PREFIXED_NAME.fullmatch(word.form)):
            continue
        if is_attested(word) and not is_misspelling(word, words, slips):
            forms.setdefault(key, word.form)
    forms |= included
    excluded = {*read_list("excluded"), *language("en").words("junk")}
    for key, word in words.items():
        stem = key.removesuffix("'s")
        if stem in forms and stem not in excluded and is_possessive(word, words):
            forms.setdefault(key, forms[stem] + "'s")
    # The tokeniser splits some words after an apostrophe, as it does l'homme.
    return {key: form for key, form in forms.items() if key not in excluded and scan(form + " ") == [form]}


def write_lexicon(corpus_files: Iterable[Path], output: Path) -> None:
    forms = choose(gather(map(Path, corpus_files)))
    frequencies = wordfreq.get_frequency_dict("en")
    write_frequencies({form: frequencies.get(key, FLOOR) for key, form in forms.items()}, output)


def write_frequencies(frequencies: dict[str, float], output: Path) -> None:
    """Write a lexicon, commonest word first. A reader of `output` never sees half of one."""
    rows = sorted((-frequency, form) for form, frequency in frequencies.items())
    draft = Path(f"{output}.part")
    draft.write_text("".join(f"{form}\t{-negated:.3g}\n" for negated, form in rows), encoding="utf-8")
    draft.replace(output)


def training_files(data: Path) -> list[Path]:
    """The English training text, less Ubuntu's chat, whose own words are nicknames and package names."""
    files = [*data.glob("hc-en/train/*"), *data.glob("everyday-en/train/*"), data / "aac/train.txt"]
    return sorted(path for path in files if not path.name.startswith("ubuntu-irc"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the English lexicon from the corpora under $FORETEXT_DATA.")
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    if "FORETEXT_DATA" not in os.environ:
        parser.error("set FORETEXT_DATA to the folder that holds hc-en, everyday-en and aac")
    if not SCOWL.is_dir():
        parser.error(f"{SCOWL} is missing: install Debian's scowl")
    write_lexicon(training_files(Path(os.environ["FORETEXT_DATA"])), output)


if __name__ == "__main__":
    main()
