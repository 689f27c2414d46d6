"""Read the text before the cursor: the word in progress, its context, and the words that may be offered again."""

from typing import NamedTuple

from foretext.model.classes import WINDOW as CONTEXT
from foretext.model.context import ChunkWords, Word
from foretext.model.model import Model
from foretext.model.vocabulary import END, START
from foretext.predict.secrets import HIDDEN, looks_secret, without_secret_passages
from foretext.text.tokens import LONGEST_WORD, straighten, word_in_progress

WINDOW = 2000  # characters; no answer depends on text further back


class Query(NamedTuple):
    before: str  # the window, up to the word in progress
    line: str  # the last line of that
    typed: str  # the word in progress
    start: int
    words: list[Word]  # those of the window; START begins the last line, and UNKNOWN hides a secret
    context: tuple[int, ...]


class QueryReader:
    def __init__(self, model: Model, hide_secrets: bool) -> None:
        self._reader, self._reading = model.reader, model.reading
        self._chunks = ChunkWords(model.reading, model.reader.word, looks_secret if hide_secrets else None)

    def read(self, text: str, completing: bool) -> Query:
        typed = self._typed(text) if completing else ""
        start = len(text) - len(typed)
        before = text[max(start - WINDOW, 0) : start]
        if start > WINDOW:  # the window's first chunk may be cut
            before = " ".join([HIDDEN, *before.split(" ", 1)[1:]]) if " " in before[:200] else HIDDEN + before
        cut = max(before.rfind("\n"), before.rfind("\r")) + 1
        line = before[cut:]
        sentence = self._chunks.of(line)
        if self._reading.sentences and END in sentence:
            sentence = [START if word == END else word for word in sentence]
        words = [*self._chunks.of(before[:cut]), START, *sentence] if cut else [START, *sentence]
        context = self._reader.ids(words[-min(len(sentence) + 1, CONTEXT) :])
        if self._reading.sentences and START in context:
            context = context[-context[::-1].index(START) - 1 :]
        return Query(before, line, typed, start, words, context)

    def _typed(self, text: str) -> str:
        if not text or text[-1] == " ":
            return ""
        chunks = self._reading.chunks(text[-4 * LONGEST_WORD :])
        if not chunks or not text.endswith(chunks[-1]):
            return ""
        return chunks[-1] if self._reading.pretokenized else word_in_progress(straighten(chunks[-1]))

    def repeatable(self, query: Query) -> list[Word]:
        """The query's words, less any in an address or after "password:"."""
        safe = without_secret_passages(query.before)
        return query.words if safe == query.before else self.read(safe, False).words

    def written(self, query: Query, key: str) -> str:
        """A word as the text last wrote it, or "" if it has not."""
        if self._reading.pretokenized:
            return key
        for chunk in reversed(query.before.split()):
            if key in self._chunks[chunk]:
                return next(
                    self._reading.form(each)
                    for each in self._reading.tokens(chunk + " ")
                    if self._reading.key(each) == key
                )
        return ""
