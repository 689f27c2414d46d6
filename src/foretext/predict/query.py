"""Read the text before the cursor: the word in progress, its context, and the words that may be offered again."""

from foretext.cache import Recent
from foretext.model.classes import WINDOW as CONTEXT
from foretext.model.context import ChunkWords, Word
from foretext.model.model import Model
from foretext.model.vocabulary import END, START
from foretext.text.secrets import looks_secret, without_secret_passages
from foretext.text.tokens import LONGEST_WORD, straighten, word_in_progress

WINDOW = 2000  # characters; no answer depends on text further back


class Passage:
    """The window, up to the word in progress. Every letter of that word shares it."""

    __slots__ = ("_chunks", "_model", "_repeatable", "context", "text", "words")

    def __init__(self, text: str, chunks: ChunkWords, model: Model, earlier: "Passage | None" = None) -> None:
        """If `earlier` is given, `text` starts with its text, which ends in a space, and only the rest is read."""
        self.text, self._chunks, self._model = text, chunks, model
        self._repeatable: list[Word] | None = None
        rest, words, context = (
            (text[len(earlier.text) :], earlier.words, earlier.context) if earlier else (text, [START], (START,))
        )
        if "\n" in rest or "\r" in rest:
            *lines, rest = rest.replace("\r", "\n").split("\n")
            words, context = words + [word for line in lines for word in (*chunks.of(line), START)], (START,)
        new = chunks.of(rest)
        if model.tokenizer.sentences and END in new:
            ended = len(new) - new[::-1].index(END)
            words, context, new = (
                [*words, *(START if word == END else word for word in new[:ended])],
                (START,),
                new[ended:],
            )
        # START begins each line, and each sentence if the model keeps them apart. UNKNOWN hides a secret.
        self.words: list[Word] = words + new
        self.context: tuple[int, ...] = (context + model.reader.ids(new[-CONTEXT:]))[-CONTEXT:]

    @property
    def repeatable(self) -> list[Word]:
        """Its words, less any in an address or after "password:"."""
        if self._repeatable is None:
            safe = without_secret_passages(self.text)
            self._repeatable = self.words if safe == self.text else Passage(safe, self._chunks, self._model).words
        return self._repeatable

    def written(self, key: str) -> str:
        """A word as the text last wrote it, or "" if it has not."""
        tokenizer = self._model.tokenizer
        if tokenizer.pretokenized:
            return key
        for chunk in reversed(self.text.split()):
            if key in self._chunks[chunk]:
                return next(
                    tokenizer.form(each) for each in tokenizer.tokens(chunk + " ") if tokenizer.key(each) == key
                )
        return ""


class QueryReader:
    def __init__(self, model: Model, hide_secrets: bool) -> None:
        self._model = model
        self._chunks = ChunkWords(model.tokenizer, model.reader.word, looks_secret if hide_secrets else None)
        self._passages: Recent[str, Passage] = Recent()

    def read(self, text: str, completing: bool) -> tuple[Passage, str]:
        """What comes before the word in progress, and that word. Unless `completing`, a space is supplied."""
        typed = ""
        if text and text[-1] not in " \n":
            text, typed = (text, self._typed(text)) if completing else (text[-WINDOW:] + " ", "")
        start = len(text) - len(typed)
        before = text[:start] if start <= WINDOW else text[start - WINDOW : start]
        if start > WINDOW:  # the window's first chunk may be cut, so it is made to look like an address
            before = "a@" + before
        passage = self._passages.get(before)
        if passage is None:
            earlier = self._passages.get(before[: before.rfind(" ", 0, -1) + 1])
            passage = self._passages.note(before, Passage(before, self._chunks, self._model, earlier))
        return passage, typed

    def _typed(self, text: str) -> str:
        tokenizer, end = self._model.tokenizer, text[-4 * LONGEST_WORD :]
        chunks = tokenizer.chunks(end[end.rfind(" ") + 1 :])
        if not chunks or not text.endswith(chunks[-1]):
            return ""
        return chunks[-1] if tokenizer.pretokenized else word_in_progress(straighten(chunks[-1]))
