"""The German, Spanish and French corpora: public sources without their habits, and model-written lines."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import wordfreq

from benchmarks.texts import data, files, lines
from foretext.text.tokens import scan, straighten

FOLDERS = {
    code: Path(__file__).parent / name for code, name in {"de": "german", "es": "spanish", "fr": "french"}.items()
}
TWEETS, WRITTEN = "tweets", "written"

# A word may be this many times commoner in a source than in wordfreq. Plain words such as "apple" reach about 20.
_MOST_EXCESS, _MOST_EXCESS_OF_STOCK = 25, 2
_LEAST_FREQUENCY = 1e-6  # A rarer word counts as this common, or every rare word would be in excess.
_STOCK = re.compile(
    "toms?|tomás|marys?|mar[ií]as?|marie|ken|sami|liisa|marika|boston|tatoeba|esp[eé]ranto|französisch|francés"
    "|japanisch|tok[iy]o|kyoto|yens?|yahvé|davis|hawái|amendements?"
)
_STRANGER = "Nnn"  # No lexicon has it, so the model learns from it what stands around a name that it does not know.
_LETTERS = re.compile(r"(?<!aujourd['’])\b[^\W\d_]+(?![\w'’])", re.IGNORECASE)  # Elisions are left alone.

_TWITTER = re.compile(r"(?i)\b(?:rt|ff|cc|via|tl)\b|follow|tweet|twitter|timeline|hashtag|www|http|\b(?:the|and|you)\b")
_TWEET_DEBRIS = re.compile(r"(?:\s+(?:#\w+|[@/:|-]+))+$|^[\s.:@]+|@(?!\w)|#(?=\w)")
# French Common Voice has thousands of made-up addresses with their numbers in words.
_ADDRESS = re.compile(r"[a-z]|(?:Rue|Avenue|Allée|Impasse|Route|Chemin|Boulevard|Place)\b|.* au numéro ")
_ADDRESSES_KEPT = 0.3


def tokens(line: str) -> list[str]:
    return scan(straighten(line) + " ")


def with_ligatures(french: str) -> str:
    """Many keyboards have no œ, so a corpus has both "coeur" and "cœur"."""
    return re.sub(r"oe(?=u|il)", "œ", re.sub(r"Oe(?=u|il)", "Œ", french))


@cache
def general_frequencies(code: str) -> dict[str, float]:
    """wordfreq's frequencies, for words as our tokeniser cuts them. Its keys have ss for ß."""
    found: Counter[str] = Counter()
    for word, frequency in wordfreq.get_frequency_dict(code).items():
        if frequency < 5e-8:
            break
        if code == "fr":  # wordfreq drops the apostrophe of l' and qu', and leaves jusqu'à whole.
            word = word + "'" if re.fullmatch("[cdjlmnst]|qu", word) else with_ligatures(word)
        for token in tokens(word) if "'" in word else [word]:
            found[token] += frequency
    return found


def sources(code: str) -> dict[str, list[str]]:
    """Each source's lines, as they are trained on."""
    paths = {path.name.partition(".")[0]: path for path in files(f"everyday-{code}/train")}
    if code == "de":
        paths[TWEETS] = data("languages/de.txt.gz")
    generator = random.Random(0)
    general, public = general_frequencies(code), {}
    for name, path in paths.items():
        public[name] = list(thinned(list(_cleaned(code, name, path, generator)), general, generator))
    return public | {WRITTEN: list(lines(*sorted((FOLDERS[code] / WRITTEN).glob("*.txt"))))}


def _cleaned(code: str, name: str, path: Path, generator: random.Random) -> Iterator[str]:
    for line in dict.fromkeys(lines(path)):
        if name == TWEETS:
            line = "" if _TWITTER.search(line) else _TWEET_DEBRIS.sub("", line).strip()
        elif name == "tatoeba" and line.startswith("/"):  # The copy holds the paths of the files that it was made from.
            line = ""
        elif (code, name) == ("fr", "common-voice") and _ADDRESS.match(line):
            line = "" if generator.random() > _ADDRESSES_KEPT else line
        if line:
            yield with_ligatures(line) if code == "fr" else line


def thinned(text: list[str], general: Mapping[str, float], generator: random.Random) -> Iterator[str]:
    """A source without the excess of its favourite words. A name is replaced, and another word takes its line away."""
    forms = Counter(word for line in text for word in _LETTERS.findall(line))
    counts: Counter[str] = Counter()
    for form, count in forms.items():
        counts[form.casefold()] += count
    total, kept = counts.total(), {}
    for form in forms:
        key = form.casefold()
        excess = _MOST_EXCESS_OF_STOCK if _STOCK.fullmatch(key) else _MOST_EXCESS
        allowed = excess * max(general.get(key, 0) * total, _LEAST_FREQUENCY * total, 1)
        if counts[key] > allowed:
            kept[form] = allowed / counts[key]
    names = {form for form in kept if form[0].isupper() and forms[form] > 10 * forms[form.lower()]}

    def renamed(match: re.Match[str]) -> str:
        return _STRANGER if match[0] in names and generator.random() > kept[match[0]] else match[0]

    for line in text:
        favorites = kept.keys() & _LETTERS.findall(line)
        if generator.random() < min((kept[form] for form in favorites - names), default=1):
            yield _LETTERS.sub(renamed, line) if favorites else line
