"""A model's words, sorted so that a prefix is a range of ids."""

from bisect import bisect_left
from collections.abc import Mapping

from foretext.arrays import Array

START, UNKNOWN, END = 0, 1, 2
SPECIALS = ("<s>", "<unk>", "</s>")  # ids 0 to 2; the same spellings in a corpus are ordinary words, with other ids
FIRST_WORD = len(SPECIALS)
RARE = "<unk>"  # the ordinary word that stands for all those cut from a limited vocabulary


class Vocabulary:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._keys, self._key_offsets = arrays["keys"].data, arrays["key_offsets"].data
        self._forms, self._form_offsets = arrays["forms"].data, arrays["form_offsets"].data
        self.size = len(self._key_offsets) - 1
        self._ids = range(self.size)
        self.unknown = self.find(RARE) or UNKNOWN  # the id that a word outside the vocabulary is read as

    def _encoded(self, word: int) -> bytes:
        return self._keys[self._key_offsets[word] : self._key_offsets[word + 1] - 1].tobytes()

    def key(self, word: int) -> str:
        return self._encoded(word).decode(errors="replace")

    def form(self, word: int) -> str:
        """The word as it is usually written."""
        form = self._forms[self._form_offsets[word] : self._form_offsets[word + 1] - 1]
        return str(form, "utf-8", "replace") or self.key(word)

    def keys(self) -> list[str]:
        return str(self._keys, "utf-8", "replace").split("\n")[: self.size]

    def find(self, key: str) -> int | None:
        encoded = key.encode(errors="surrogatepass")
        word = bisect_left(self._ids, encoded, FIRST_WORD, key=self._encoded)
        return word if word < self.size and self._encoded(word) == encoded else None

    def starting_with(self, prefix: str) -> tuple[int, int]:
        """The first id and one past the last."""
        encoded = prefix.encode(errors="surrogatepass")
        first = bisect_left(self._ids, encoded, FIRST_WORD, key=self._encoded)
        return first, bisect_left(self._ids, encoded + b"\xff", first, key=self._encoded)
