"""The text before a word, as the language models read it."""

import re
from functools import cached_property
from typing import Any

from foretext.cache import WRITERS, Cache, Recent
from foretext.model.context import ChunkWords, Word
from foretext.model.model import Model
from foretext.model.secrets import SafeText, may_announce, without_secrets
from foretext.model.vocabulary import END, START, UNKNOWN
from foretext.text.secrets import HIDDEN, REACH

WINDOW = 2000  # characters; no answer depends on text further back, or further on
MESSAGE_WINDOW = 4000  # the same, from the end of the message being answered
_LEAST_LINE = 3  # tokens; models of any order must give this many to the profile and to the list of harmful phrases
_WRAPPED_LENGTH = 50  # a line this long, if it stops in mid-sentence, was wrapped by a program
_WRAPPED_END = 0.004  # and so was a line that the n-grams give less than this probability of ending there
_LINE = re.compile(r"^(.*\S)[ \t]*\n(?![ \t]*\n)", re.MULTILINE)  # a line with text, if no blank one follows
_QUOTE_MARKS = re.compile(r"^[ \t>]+", re.MULTILINE)


class Context:
    """What precedes a word. Every letter of that word shares it."""

    imagined = False
    before: "Context | None" = None  # the context that an imagined one goes on from

    def __init__(
        self, reader: "ContextReader", text: str, line: tuple[Word, ...], cut: bool, message: "Context | None"
    ) -> None:
        self.reader, self.text, self.cut = reader, text, cut
        self.message = message  # what the writer is answering, with any text after the cursor
        self.line = line  # the last few tokens of the line, with START if they are all
        self.notes: dict[object, Any] = {}  # what a model has worked out here, for the contexts that go on from this

    @cached_property
    def tokens(self) -> list[Word]:
        """START unless the text is cut, and then its tokens, with one END for each run of line breaks."""
        return self.reader.tokens(self.text, self.cut, self.reader.all_words)

    @cached_property
    def safe(self) -> SafeText:
        # If the message ends by asking for a password, the text may start with one.
        label = "password\n" * bool(self.message and self.message.after_label)
        safe = without_secrets(label + self.text)
        del safe.lines[: len(label.split())]
        doubtful = REACH if self.cut else 0  # A secret this near the start of a cut window may have lost its label.
        for line in safe.lines:
            if not doubtful:
                break
            line[:doubtful] = [HIDDEN] * min(len(line), doubtful)
            doubtful = max(doubtful - len(line), 0)
        return safe

    @cached_property
    def safe_tokens(self) -> list[Word]:
        """As `tokens`, with UNKNOWN in the place of each secret."""
        return self.reader.tokens("\n".join(map(" ".join, self.safe.lines)), self.cut, self.reader.safe_words)

    @cached_property
    def after_label(self) -> bool:
        """Whether a secret may come next, so that nothing private may be offered."""
        return self.safe.announced

    @cached_property
    def repeats(self) -> tuple[list[Word], list[int]]:
        """The safe tokens of the message and then of the text, and the earlier places of the last one among them."""
        tokens, places, at = self.safe_tokens, list[int](), -1
        if self.message:
            tokens, at = [*self.message.safe_tokens, END, *tokens], len(self.message.safe_tokens) - 1
            if tokens[-1] != START:  # How a message opens says little about how its reply does.
                places += self.message.places.get(tokens[-1], ())
        while tokens and (at := tokens.index(tokens[-1], at + 1)) < len(tokens) - 1:
            places.append(at)
        return tokens, places

    @cached_property
    def places(self) -> dict[Word, list[int]]:
        """An index of the safe tokens. It pays only for a message, which every word of the reply looks up."""
        places: dict[Word, list[int]] = {}
        for at, word in enumerate(self.safe_tokens):
            places.setdefault(word, []).append(at)
        return places

    def after(self, word: Word) -> "Context":
        return _Imagined(self, word)

    def shortened(self, length: int) -> "Context":
        """With only the last tokens of its line."""
        return Context(self.reader, self.text, self.line[max(len(self.line) - length, 0) :], self.cut, self.message)

    def written(self, key: str) -> str:
        """A word that the vocabulary lacks, as the text last wrote it, or "" if it has not."""
        tokenizer = self.reader.tokenizer
        if tokenizer.pretokenized:
            return key
        if chunk := self._last_chunks.get(key):
            return tokenizer.form(next(each for each in tokenizer.tokens(chunk + " ") if tokenizer.key(each) == key))
        return self.message.written(key) if self.message else ""

    @cached_property
    def _last_chunks(self) -> dict[Word, str]:
        """The last chunk of the text that has each word."""
        if self.before:
            return self.before._last_chunks
        chunks = self.reader.chunks
        return {word: chunk for chunk in self.text.split() for word in chunks[chunk]}


class _Imagined(Context):
    """A context that goes on with a word that the writer has not written. Its `text` stops before that word."""

    imagined = True

    def __init__(self, before: Context, word: Word) -> None:
        line = (START,) if word == END else (*before.line, word)
        super().__init__(before.reader, before.text, line, before.cut, before.message)
        self.before, self.tokens, self.safe_tokens = before, [*before.tokens, word], [*before.safe_tokens, word]
        self.after_label = before.after_label or self.reader.announces(line[-_LEAST_LINE:])


class _SentenceWords(Cache[str, list[Word]]):
    """The tokens of finished sentences. A new word then costs only the reading of its own sentence."""

    def __init__(self, chunks: ChunkWords) -> None:
        super().__init__()
        self.unfinished = chunks.of

    def __missing__(self, sentence: str) -> list[Word]:
        return self.keep(sentence, self.unfinished(sentence), 200 + 10 * len(sentence))


class ContextReader:
    def __init__(self, model: Model, unwrap: bool) -> None:
        """With `unwrap`, a line break in hard-wrapped text is read as a space."""
        self._model, self._unwrap, self.tokenizer = model, unwrap, model.tokenizer
        self.key = model.reader.key
        self._line_length = max(model.order - 1, _LEAST_LINE)
        self.upper_case = model.tokenizer.pretokenized and _is_upper_case(model)
        self.chunks = ChunkWords(self.tokenizer, self._words)
        self.all_words = _SentenceWords(self.chunks)
        self.safe_words = _SentenceWords(ChunkWords(self.tokenizer, self._safe))
        self._may_announce: Cache[Word, bool] = Cache()
        self._messages: Recent[str, Context] = Recent(WRITERS)
        self._unfinished: Cache[str, bool] = Cache()

    def read(self, before: str, message: Context | None = None, window: int = WINDOW) -> Context:
        text, cut = before[-window:], len(before) > window
        if cut:  # the first chunk may be part of one
            text = re.sub(r"^\S+", "", text)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if self._unwrap and "\n" in text:
            text = _LINE.sub(lambda line: line[1] + " " if self._is_wrapped(line[1]) else line[0], text)
        return Context(self, text, self.last_tokens(text[text.rfind("\n") + 1 :]), cut, message)

    def message(self, text: str) -> Context | None:
        """Every key of a reply shares the message, so it is read once."""
        if not text:
            return None
        return self._messages.recall_or_make(text, lambda: self.read(_QUOTE_MARKS.sub("", text), None, MESSAGE_WINDOW))

    def last_tokens(self, line: str) -> tuple[Word, ...]:
        words: tuple[Word, ...] = ()
        for chunk in reversed(self.tokenizer.chunks(line)):
            words = self.chunks[chunk] + words
            if END in words:  # the model keeps sentences apart
                words = words[len(words) - words[::-1].index(END) :]
                break
            if len(words) >= self._line_length:
                break
        return (START, *words)[-self._line_length :]

    def tokens(self, text: str, cut: bool, words: _SentenceWords) -> list[Word]:
        tokens: list[Word] = [] if cut else [START]
        lines = text.split("\n")
        for number, line in enumerate(lines, 1):
            if tokens and tokens[-1] not in (START, END):
                tokens.append(END)
            # Each chunk is read on its own, so a wrong guess at where a sentence ends changes no token.
            *finished, last = line.replace(". ", ".\n").split("\n")
            for sentence in finished:
                tokens += words[sentence]
            tokens += words[last] if number < len(lines) else words.unfinished(last)
        return tokens

    def announces(self, words: tuple[Word, ...]) -> bool:
        """Whether a secret may follow these words, by them alone."""
        for word in words:
            may = self._may_announce.get(word)
            if may is None:
                may = self._may_announce.keep(word, any(map(may_announce, self.key(word).split())), 150)
            if may:
                return without_secrets(" ".join(map(self.key, words))).announced
        return False

    def _words(self, chunk: str) -> tuple[Word, ...]:
        return self._model.reader.chunk(chunk.upper() if self.upper_case else chunk)

    def _safe(self, chunk: str) -> tuple[Word, ...]:
        return (UNKNOWN,) if chunk == HIDDEN else self.chunks[chunk]

    def _is_wrapped(self, line: str) -> bool:
        if len(line) >= _WRAPPED_LENGTH:
            return line[-1].isalnum() or line[-1] in ",;"
        if not line[-1].isalpha():
            return False
        unfinished = self._unfinished.get(line)
        if unfinished is None:
            ending = self._model.ngram_probability(self._model.reader.ids(self.last_tokens(line)), END)
            unfinished = self._unfinished.keep(line, ending < _WRAPPED_END, 300)
        return unfinished


def _is_upper_case(model: Model) -> bool:
    """Speech recognisers' models often have no small letters, and must be asked in capitals."""
    vocabulary = model.vocabulary
    small, capital = (vocabulary.starting_with(z)[1] - vocabulary.starting_with(a)[0] for a, z in ("az", "AZ"))
    return capital > 0 and small == 0
