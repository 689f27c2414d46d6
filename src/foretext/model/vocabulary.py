"""A model's words, sorted so that a prefix is a range of ids."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.layout import require

START, UNKNOWN, END = 0, 1, 2
SPECIALS = ("<s>", "<unk>", "</s>")  # ids 0 to 2; the same spellings in a corpus are ordinary words, with other ids
FIRST_WORD = len(SPECIALS)
RARE = "<unk>"  # the ordinary word that stands for all those cut from a limited vocabulary
_PAGE = 128  # keys are decoded a page at a time, so that opening a model reads almost none
_LAST = "\U0010ffff"


class Vocabulary:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        require(all(arrays[name].ndim == 1 and arrays[name].dtype == np.uint8 for name in ("keys", "forms")), "words")
        self._keys, self._key_offsets = arrays["keys"].data, arrays["key_offsets"].data
        self._forms, self._form_offsets = arrays["forms"].data, arrays["form_offsets"].data
        self.size = len(self._key_offsets) - 1
        self._first_keys = [self.key(word) for word in range(FIRST_WORD + _PAGE, self.size, _PAGE)]
        self._pages: Cache[int, list[str]] = Cache()
        self.unknown = self.find(RARE) or UNKNOWN  # the id that a word outside the vocabulary is read as

    def key(self, word: int) -> str:
        return str(self._keys[self._key_offsets[word] : self._key_offsets[word + 1] - 1], "utf-8", "replace")

    def form(self, word: int) -> str:
        """The word as it is usually written."""
        form = self._forms[self._form_offsets[word] : self._form_offsets[word + 1] - 1]
        return str(form, "utf-8", "replace") or self.key(word)

    def keys(self, first: int = 0, end: int | None = None) -> list[str]:
        end = self.size if end is None else min(end, self.size)
        return str(self._keys[self._key_offsets[first] : self._key_offsets[end]], "utf-8", "replace").split("\n")[:-1]

    def lines(self, words: Array) -> str:
        """The keys of any words, one on each line. For thousands, this is many times quicker than `key`."""
        offsets = np.asarray(self._key_offsets)
        starts = offsets.take(words).astype(np.intp)
        lengths = offsets.take(words + 1).astype(np.intp) - starts
        places = (starts - (lengths.cumsum() - lengths)).repeat(lengths) + np.arange(lengths.sum())
        return str(np.asarray(self._keys).take(places[:-1]).data, "utf-8", "replace")

    def _at_or_after(self, key: str) -> tuple[int, str]:
        """The first word that does not sort before `key`, and its key; past the end, an empty one."""
        number = bisect_left(self._first_keys, key)
        first, page = FIRST_WORD + number * _PAGE, self._pages.get(number)
        if page is None:
            page = self._pages.keep(number, [*self.keys(first, first + _PAGE + 1), ""], 70 * _PAGE)
        place = bisect_left(page, key, 0, len(page) - 1)
        return first + place, page[place]

    def find(self, key: str) -> int | None:
        word, found = self._at_or_after(key)
        return word if found == key and key else None

    def starting_with(self, prefix: str) -> tuple[int, int]:
        """The first id and one past the last."""
        return self._at_or_after(prefix)[0], self._at_or_after(prefix + _LAST)[0]

    def extensions(self, prefix: str) -> Iterator[tuple[str, tuple[int, int]]]:
        """Each start of a key that is one character longer than `prefix`, and its ids as `starting_with` gives them."""
        first, key = self._at_or_after(prefix + "\0")
        while len(key) > len(prefix) and key.startswith(prefix):
            longer = key[: len(prefix) + 1]
            end, key = self._at_or_after(longer + _LAST)
            if end <= first:  # the keys are out of order, or hold the last code point
                return
            yield longer, (first, end)
            first = end
