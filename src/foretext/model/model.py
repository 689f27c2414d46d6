"""An open model."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from numbers import Integral
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from foretext.arrays import Array
from foretext.atomic import StrPath, replacing
from foretext.errors import ForetextError
from foretext.model.container import MAGIC, SMALL, VERSION, Container, contents, damaged, write
from foretext.model.context import Reader
from foretext.model.distribution import Distribution
from foretext.model.layout import check_contents, check_lengths, require
from foretext.model.rows import Rows
from foretext.model.smoothing import IMPORTED, TALLIED, Method, smoother
from foretext.model.trie import counts_of, read_level
from foretext.model.vocabulary import END, RARE, SPECIALS, START, Vocabulary
from foretext.text.language import DATA
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import BREAK

if TYPE_CHECKING:
    from foretext.model.bulk import BulkScorer
    from foretext.model.scorer import Scorer

MAX_ORDER = 10
EMBEDDED = os.path.join(DATA, "english.foretext")
# What damage to the arrays makes Python's own checks raise
DAMAGE = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, NotImplementedError)


class Model:
    """An n-gram model under one smoothing method. Threads may share it."""

    def __init__(self, container: Container, method: str | None = None, path: StrPath | None = None) -> None:
        self.container = container
        self.path = None if path is None else os.path.abspath(path)  # the file that it was opened from
        self.private = path is None  # only its owner may read a saved copy
        header, arrays = container.header, container.arrays
        with self.reporting_damage():
            self.order: int = header["order"]
            require(type(self.order) is int and 1 <= self.order <= MAX_ORDER, "order")
            self.imported: bool = header["method"] == IMPORTED
            if self.imported and method:
                raise ForetextError(f"{container.name} came from ARPA, which has no counts. Leave out --method.")
            self.method = Method(IMPORTED) if self.imported else Method.parse(method or header["method"])
            self.tokenizer = Tokenizer.from_json(header["reading"])
            self.vocabulary = Vocabulary(arrays)
            self.best = int(header["options"].get("best", 0))
            index = header["index"]
            require(index in ("<u4", "<u8"), "index")
            self.levels = [read_level(arrays, n, header["shifts"][n], index) for n in range(self.order + 1)]
            check_lengths(self.levels, self.vocabulary.size, self.imported)
            counts_of_counts = [
                {kind: [abs(int(each[k])) for k in range(TALLIED)] for kind, each in header["tallies"][n].items()}
                for n in range(self.order)
            ]
            words = self.vocabulary.size - 1
            self.smoothers = [smoother(self.method, n, each, words) for n, each in enumerate(counts_of_counts, 1)]
            self.reader = Reader(self.vocabulary, self.tokenizer)
            self.rows = Rows(self.levels, self.smoothers)
        self._verified = False

    @classmethod
    def from_file(cls, file: IO[bytes], name: str) -> "Model":
        """The model in a temporary file, which the caller may then close."""
        return cls(Container(contents(file, copy=file.seek(0, os.SEEK_END) <= SMALL), name))

    def with_method(self, method: str) -> "Model":
        """The same counts under another smoothing method, such as 'katz' or 'stupid-backoff:0.4'."""
        model = Model(self.container, method, self.path)
        model.private = self.private
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        """A model is pickled as its path, or if it has no file as its bytes."""
        method = None if self.imported else str(self.method)
        if self.path is None:
            return _from_bytes, (bytes(self.container.data), self.container.name, method)
        return partial(open_model, method=method), (self.path,)

    @contextmanager
    def reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            raise self.damaged() from error

    def damaged(self) -> ForetextError:
        return damaged(self.container.name, "its parts do not fit together")

    def verify(self) -> None:
        """Read the whole file, once: check its checksum, and that every index in it is in range."""
        if not self._verified:
            self.container.verify()
            with self.reporting_damage():
                check_contents(self.levels, self.vocabulary.size)
            self._verified = True

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Without `force` it replaces only a model. The copy is no more readable than the original."""
        from foretext.outputs import MODEL, Outputs

        Outputs(force=force).claim(path, MODEL)
        self.container.verify()
        with replacing(path, private=self.private or Outputs([self.path]).private(path)) as file:
            write(file, {**self.container.header, "method": str(self.method)}, self.container.arrays.items())

    def info(self) -> dict[str, Any]:
        """The model card. The file's checksum is verified."""
        self.container.verify()
        header = self.container.header
        with self.reporting_damage():
            return {
                "format": VERSION,
                "bytes": self.container.size,
                "order": self.order,
                "method": str(self.method),
                "vocabulary": self.vocabulary.size,
                "ngrams": [len(level.words) for level in self.levels[1:]],
                **{key: header[key] for key in ("sources", "lines", "tokens", "options")},
            }

    def distribution(self, context: tuple[int, ...]) -> Distribution:
        """What follows some word ids. Only the last order - 1 of them matter."""
        context = context[1 - self.order :] if self.order > 1 else ()
        while self.method.name == "longest-match" and self.vocabulary.unknown in context:  # it matches nothing
            context = context[1:]
        chain = self.rows.chain(context)
        if self.method.name == "stupid-backoff":
            return Distribution(chain, self.smoothers[-1].parameter ** (len(context) + 1 - len(chain)))
        return Distribution(chain)

    def need_probabilities(self, purpose: str) -> None:
        if self.method.scores_only:
            raise ForetextError(
                f"{self.method.name} gives scores, not probabilities, so it has no {purpose}. "
                "Choose another, such as --method modified-kneser-ney."
            )

    def score(self, text: str, bos: bool = True, eos: bool = True) -> float:
        """The log10 probability of one line. With `bos` it starts a sentence, and with `eos` it ends one."""
        return self.scorer.score(text, bos, eos)

    def full_scores(self, text: str, bos: bool = True, eos: bool = True) -> list[tuple[float, int, bool]]:
        """For each token: its log10 probability, the length of the longest n-gram found, and whether it is unknown."""
        return self.scorer.full_scores(text, bos, eos)

    def perplexity(self, text: str) -> float:
        """Of one line, whose end counts as a token."""
        return self.scorer.perplexity(text)

    def __contains__(self, word: object) -> bool:
        """Whether scoring knows a word. It does not know <unk>, which stands for all others."""
        if not isinstance(word, str) or self.tokenizer.chunks(word) != [word]:
            return False
        if word in (SPECIALS[START], SPECIALS[END]):
            return True
        keys = [key for key in self.tokenizer.keys(word) if key != BREAK]
        return bool(keys) and all(key != RARE and self.vocabulary.find(key) for key in keys)

    def score_many(self, sentences: Iterable[str]) -> Array:
        """`score` for each line, compiled and on all cores."""
        return self.bulk.score_lines(sentences)

    def sample(self, text: str = "", *, words: int = 30, seed: int = 0) -> str:
        """Continue a text at random, for at most `words` tokens or to the end of a line."""
        from foretext.model.sentences import sample

        self.need_probabilities("random text")
        need_text(text)
        if not isinstance(words, Integral) or not isinstance(seed, Integral):
            raise ForetextError(f"`words` and `seed` must be whole numbers, not {words!r} and {seed!r}.")
        if seed < 0:
            raise ForetextError(f"The seed must be 0 or more, not {seed}.")
        with self.reporting_damage():
            return sample(self, text, words, seed)

    @cached_property
    def word_counts(self) -> Array:
        """How often each word occurs; for an imported model, in proportion."""
        if self.imported:
            return self.rows.chain(())[0].terms * 1e9
        return np.append(0, counts_of(self.levels[1].raw, 1, self.vocabulary.size))  # <s> is no word

    @cached_property
    def frequencies(self) -> Array:
        result: Array = self.word_counts / max(self.word_counts.sum(), 1)
        return result

    @cached_property
    def scorer(self) -> "Scorer":
        from foretext.model.scorer import Scorer

        self.need_probabilities("sentence probability or perplexity")
        return Scorer(self)

    @cached_property
    def bulk(self) -> "BulkScorer":
        from foretext.model.bulk import BulkScorer

        return BulkScorer(self)


def _from_bytes(data: bytes, name: str, method: str | None) -> Model:
    return Model(Container(memoryview(data), name), method)


def need_text(text: object) -> str:
    if not isinstance(text, str):
        raise ForetextError(f"The text must be a string, not {type(text).__name__}.")
    return text


def open_model(path: StrPath | None = None, *, method: str | None = None, copy: bool | None = None) -> Model:
    """Open a model file, an ARPA file, or the included English model.

    copy: True works on a copy, so that the file may be overwritten while a server runs. False maps the file itself,
          which is quickest for a short run. By default a file is copied if it is up to 64 MB, or on Windows.
    """
    if path is None:
        path, copy = EMBEDDED, bool(copy)
    if not isinstance(path, str | os.PathLike):
        raise ForetextError(f"Give the model's path as a string or a Path, not {type(path).__name__}.")
    if not is_model(path):
        from foretext.arpa.read import read_arpa

        return Model(read_arpa(path).container, method, path)
    with _opened(path) as file:
        return Model(Container(contents(file, copy), os.fspath(path)), method, path)


def is_model(path: StrPath) -> bool:
    """Whether a file is in foretext's own format."""
    with _opened(path) as file:
        return file.read(len(MAGIC)) == MAGIC


@contextmanager
def _opened(path: StrPath) -> Iterator[IO[bytes]]:
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise ForetextError(f"Cannot open the model {path}: {error.strerror or error}. Check the path.") from error
