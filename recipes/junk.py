"""List the words that an included model has, but that its lexicon should not have let in.

    python -m recipes.junk

foretext treats them as it does any word outside the lexicon, and the next build of the model leaves them out. So a
word stays listed once the model lacks it. This needs SCOWL and the Hunspell dictionaries, as the lexicons do.

A word is junk if excluded.words has it. Any other must be in no dictionary, nor in included.words, and then:

- `wordfreq` lacks it too, so it is a user name, a misspelt name or a stray product of one English corpus; or
- it is some words that lost the spaces, hyphens or apostrophes between them, and that the corpus has far more often
  with those: "shutup", "peutêtre".

German is left out, since there two words run together are mostly a good compound.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import wordfreq

import foretext
from foretext.text.language import DATA, language
from recipes.dictionaries import HUNSPELL, hunspell
from recipes.european_corpus import FOLDERS
from recipes.lexicon import LISTS, read_list, read_scowl

_TIMES_COMMONER = 10
_LEAST_USES = 30  # of the words apart
_HEADER = "# Words of the included model that are no words. recipes/junk.py writes this file, and gives the rules.\n"


def _splits(key: str) -> Iterator[tuple[str, ...]]:
    """The tokens of each way to part a word in two."""
    for at in range(1, len(key) - 1):
        first, second = key[:at], key[at:]
        yield from ((first + "'", second), (first, "-", second))
        if len(first) > 1:
            yield first, second


def _uses(model: foretext.Model, keys: tuple[str, ...]) -> float:
    """How often the n-grams expect some tokens in their corpus."""
    words = tuple(model.vocabulary.find(key) or 0 for key in keys)
    if not all(words):
        return 0.0
    uses = float(model.word_counts[words[0]])
    for at in range(1, len(words)):
        uses *= model.ngram_probability(words[:at], words[at])
    return uses


def junk(code: str, dictionary: Callable[[list[str]], list[str]]) -> Iterator[str]:
    model = foretext.load(language=code).model
    keys = list(filter(str.isalpha, model.vocabulary.keys()))
    vouched = {form.lower() for form in dictionary(keys) + read_list("included", FOLDERS.get(code, LISTS))}
    yield from filter(model.vocabulary.find, read_list("excluded", FOLDERS.get(code, LISTS)))
    general = wordfreq.get_frequency_dict(code)
    for key in sorted(set(keys) - vouched):
        form = model.vocabulary.form(model.vocabulary.find(key) or 0)
        apart = max((_uses(model, each) for each in _splits(key)), default=0.0)
        # A capital inside a word shows that it is joined on purpose: "LinkedIn". French surnames are, too: "Laroche".
        may_be_joined = form.islower() or (form.istitle() and code == "en" and len(key) >= 6)
        is_joined = may_be_joined and apart >= max(_LEAST_USES, _TIMES_COMMONER * _uses(model, (key,)))
        if is_joined or (code == "en" and key not in general):
            yield key


def main() -> None:
    dictionaries: dict[str, Callable[[list[str]], list[str]]] = {
        "en": lambda _: [form for form, _ in read_scowl()],
        "es": lambda keys: hunspell(HUNSPELL["es"], keys),
        "fr": lambda keys: hunspell(HUNSPELL["fr"], keys),
    }
    for code, dictionary in dictionaries.items():
        keys = sorted({*language(code).words("junk"), *junk(code, dictionary)})
        Path(DATA, "languages", code, "junk.txt").write_bytes((_HEADER + "".join(f"{key}\n" for key in keys)).encode())


if __name__ == "__main__":
    main()
