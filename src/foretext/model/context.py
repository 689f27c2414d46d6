"""Read a query's text as the model's corpus was read."""

from collections.abc import Callable, Iterable
from itertools import chain

from foretext.cache import Cache
from foretext.model.vocabulary import END, FIRST_WORD, SPECIALS, Vocabulary
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import BREAK

Span = tuple[int, int]  # a range of word ids
Word = int | str  # a word's id, or its key if the vocabulary lacks it


class ChunkWords(Cache[str, tuple[Word, ...]]):
    """Each chunk's words, read when first asked for."""

    def __init__(self, tokenizer: Tokenizer, read: Callable[[str], tuple[Word, ...]]) -> None:
        super().__init__()
        self._tokenizer, self._read = tokenizer, read

    def __missing__(self, chunk: str) -> tuple[Word, ...]:
        return self.keep(chunk, self._read(chunk), 200 + 50 * len(chunk))

    def of(self, text: str) -> list[Word]:
        """A text's tokens. END follows each sentence if the model keeps sentences apart."""
        return list(chain.from_iterable(map(self.__getitem__, self._tokenizer.chunks(text))))


class Reader:
    def __init__(self, vocabulary: Vocabulary, tokenizer: Tokenizer) -> None:
        self._vocabulary, self._tokenizer = vocabulary, tokenizer
        self.words = ChunkWords(tokenizer, self.chunk).of
        self._spans: Cache[str, Span] = Cache()
        self._keys: Cache[int, str] = Cache()
        self._everything = (0, vocabulary.size)

    def chunk(self, chunk: str) -> tuple[Word, ...]:
        return tuple(map(self.word, self._tokenizer.keys(chunk)))

    def word(self, key: str) -> Word:
        return END if key == BREAK and self._tokenizer.sentences else self._vocabulary.find(key) or key

    def key(self, word: Word) -> str:
        if isinstance(word, str):
            return word
        known = self._keys.get(word)
        return known or self._keys.keep(word, SPECIALS[word] if word < FIRST_WORD else self._vocabulary.key(word), 150)

    def ids(self, words: Iterable[Word]) -> tuple[int, ...]:
        unknown = self._vocabulary.unknown
        return tuple([word if type(word) is int else unknown for word in words])

    def span(self, prefix: str) -> Span:
        """The ids of the keys that start with `prefix`."""
        if not prefix:
            return self._everything
        return self._spans.get(prefix) or self._spans.keep(prefix, self._vocabulary.starting_with(prefix), 300)
