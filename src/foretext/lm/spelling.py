"""How the words that a model lacks are spelt: character trigrams of its vocabulary, with Witten-Bell smoothing."""

import string
from collections import Counter
from math import log

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD
from foretext.text.language import Language

EDGE = "\n"  # before and after each word
_SAMPLE = 25_000  # words
_ALWAYS = string.ascii_letters + string.digits + string.punctuation + " ’‘“”„«»¿¡–—…€£°"
_LEAST_WORDS = 3  # a large vocabulary has stray letters of other alphabets in fewer words than this
_LARGE = 10_000


class SpellingModel:
    def __init__(self, model: Model, language: Language) -> None:
        keys = model.vocabulary.keys(FIRST_WORD)
        uses, least = Counter("".join(keys)), _LEAST_WORDS if len(keys) > _LARGE else 1
        known = {each for each, count in uses.items() if count >= least and each.isprintable()}
        known |= set("".join(language.keyboards[0]) + language.letters)
        known |= {each.upper() for each in known if len(each.upper()) == 1}
        self.characters = sorted({*known, *_ALWAYS, EDGE})
        self.places = {each: place for place, each in enumerate(self.characters)}
        text = (2 * EDGE).join(["", *filter(model.tokenizer.is_word, keys[:: len(keys) // _SAMPLE + 1]), ""])
        self._followers: dict[str, Counter[int]] = {}
        for (first, second, third), count in Counter(zip(text, text[1:], text[2:], strict=False)).items():
            if third in self.places and not second == third == EDGE:
                for history in ("", second, first + second):
                    self._followers.setdefault(history, Counter())[self.places[third]] += count
        self._known: Cache[str, Array] = Cache()

    def after(self, letters: str) -> Array:
        """The probability of each of `characters` after a word's first letters. EDGE is the word's end."""
        return self._after((2 * EDGE + letters)[-2:])

    def _after(self, history: str) -> Array:
        found = self._known.get(history)
        if found is None:
            found = self._after(history[1:]) if history else np.full(len(self.characters), 1 / len(self.characters))
            if followers := self._followers.get(history):
                found = found * len(followers)
                found[list(followers)] += list(followers.values())
                found /= found.sum()
            self._known.keep(history, found, 200 + found.nbytes)
        return found

    def log_probability(self, letters: str) -> float:
        """That a word starts with some letters. One that is none of `characters` counts as the least likely does."""
        steps = ((self.after(letters[:at]), self.places.get(each)) for at, each in enumerate(letters))
        return sum(log(following.min() if place is None else following[place]) for following, place in steps)
