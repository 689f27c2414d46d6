"""Read a query's text as the model's corpus was read."""

from foretext.cache import Cache
from foretext.model.vocabulary import END, FIRST_WORD, SPECIALS, Vocabulary
from foretext.text.reading import Reading
from foretext.text.tokens import BREAK

Span = tuple[int, int]  # a range of word ids
Word = int | str  # a word's id, or its key if the vocabulary lacks it


class Reader:
    def __init__(self, vocabulary: Vocabulary, reading: Reading) -> None:
        self._vocabulary, self._reading = vocabulary, reading
        self._chunks: Cache[str, tuple[Word, ...]] = Cache()
        self._spans: Cache[str, Span] = Cache()
        self._everything = (FIRST_WORD, vocabulary.size)

    def words(self, text: str) -> list[Word]:
        """A text's tokens. END follows each sentence if the model keeps sentences apart."""
        known = self._chunks
        words: list[Word] = []
        for chunk in self._reading.chunks(text):
            words += known.get(chunk) or self._read(chunk)
        return words

    def _read(self, chunk: str) -> tuple[Word, ...]:
        words = tuple(map(self.word, self._reading.keys(chunk)))
        return self._chunks.keep(chunk, words, 200 + 50 * len(chunk))

    def word(self, key: str) -> Word:
        return END if key == BREAK and self._reading.sentences else self._vocabulary.find(key) or key

    def key(self, word: Word) -> str:
        return word if isinstance(word, str) else SPECIALS[word] if word < FIRST_WORD else self._vocabulary.key(word)

    def ids(self, words: list[Word]) -> tuple[int, ...]:
        unknown = self._vocabulary.unknown
        return tuple([word if type(word) is int else unknown for word in words])

    def span(self, prefix: str) -> Span:
        """The ids of the keys that start with `prefix`."""
        if not prefix:
            return self._everything
        return self._spans.get(prefix) or self._spans.keep(prefix, self._vocabulary.starting_with(prefix), 300)
