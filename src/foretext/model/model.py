"""An open model, with what the library offers for it: scoring, sampling and saving."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from numbers import Integral
from typing import IO, TYPE_CHECKING, Any

from foretext.arrays import Array
from foretext.atomic import StrPath, replacing
from foretext.errors import ForetextError
from foretext.locations import open_input
from foretext.model.base import BackoffModel, need_text
from foretext.model.container import MAGIC, SMALL, VERSION, Container, contents, write
from foretext.model.sentences import sample
from foretext.model.vocabulary import END, RARE, SPECIALS, START
from foretext.text.language import DATA
from foretext.text.tokens import BREAK

if TYPE_CHECKING:
    from foretext.model.bulk import BulkScorer
    from foretext.model.scorer import Scorer

EMBEDDED = os.path.join(DATA, "english.foretext")


class Model(BackoffModel):
    """An n-gram model under one smoothing method. Threads may share it."""

    def __init__(self, container: Container, method: str | None = None, path: StrPath | None = None) -> None:
        super().__init__(container, method)
        self.path = None if path is None else os.path.abspath(path)  # the file that it was opened from
        self.private = path is None  # only its owner may read a saved copy
        self.omissions = ""  # after training, what was left out of the text, and why
        self.opener: Callable[..., Model] = open_binary  # what reads `path` again in another process

    @property
    def included(self) -> bool:
        return self.path is not None and os.path.dirname(self.path) == DATA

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
        return partial(self.opener, method=method), (self.path,)

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """As ARPA if the name ends in .arpa or .arpa.gz. The copy is no more readable than the original.

        Without `force` it replaces only a model of that format.
        """
        from foretext.outputs import ARPA, Outputs, model_kind

        Outputs(force=force).claim(path, model_kind(path))
        private = self.private or Outputs([self.path]).private(path)
        if model_kind(path) == ARPA:
            from foretext.model.arpa import write_arpa

            write_arpa(self, path, private=private)
            return
        self.container.verify()
        with replacing(path, private=private) as file:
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
                **({"adaptation": self._adaptation()} if "adaptation" in header else {}),
            }

    def _adaptation(self) -> dict[str, float]:
        """What `--base` did. A damaged header fails here, and not where the facts are shown."""
        facts = self.container.header["adaptation"]
        counts = {key: int(facts[key]) for key in ("tokens", "weight", "words", "rows")}
        return counts | {key: float(facts[key]) for key in ("passes", "base_perplexity", "perplexity")}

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
        self.need_probabilities("random text")
        need_text(text)
        if not isinstance(words, Integral) or not isinstance(seed, Integral):
            raise ForetextError(f"`words` and `seed` must be whole numbers, not {words!r} and {seed!r}.")
        if seed < 0:
            raise ForetextError(f"The seed must be 0 or more, not {seed}.")
        with self.reporting_damage():
            return sample(self, text, words, seed)

    @cached_property
    def scorer(self) -> "Scorer":
        from foretext.model.scorer import Scorer

        self.need_probabilities("sentence probability or perplexity")
        return Scorer(self)

    @cached_property
    def bulk(self) -> "BulkScorer":
        from foretext.model.bulk import BulkScorer

        return BulkScorer(self, self.scorer)


def _from_bytes(data: bytes, name: str, method: str | None) -> Model:
    return Model(Container(memoryview(data), name), method)


def open_binary(path: StrPath, *, method: str | None = None, copy: bool | None = None) -> Model:
    """Open a file in foretext's own format. `opening.open_model` also takes ARPA, and describes `copy`."""
    with _opened(path) as file:
        return Model(Container(contents(file, copy), os.fspath(path)), method, path)


def is_model(path: StrPath) -> bool:
    """Whether a file is in foretext's own format."""
    with _opened(path) as file:
        return file.read(len(MAGIC)) == MAGIC


@contextmanager
def _opened(path: StrPath) -> Iterator[IO[bytes]]:
    try:
        with open_input(path) as file:
            yield file
    except OSError as error:
        raise ForetextError(f"Cannot open the model {path}: {error.strerror or error}. Check the path.") from error
