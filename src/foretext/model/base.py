"""A model's n-grams and their smoothing: the part of `Model` that scoring and sampling are built on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from foretext.arrays import Array
from foretext.errors import ForetextError
from foretext.model.container import Container, damaged
from foretext.model.context import Reader
from foretext.model.layout import check_contents, check_lengths, require
from foretext.model.smoothing import IMPORTED, TALLIED, Method, smoother
from foretext.model.trie import counts_of, read_level
from foretext.model.vocabulary import Vocabulary
from foretext.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from foretext.model.distribution import Distribution
    from foretext.model.rows import Rows

MAX_ORDER = 10
CODES = "lexicon.code_of_word"  # the array of a lexicon's frequencies, which frequencies.py describes
# What damage to the arrays makes Python's own checks raise
DAMAGE = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, NotImplementedError)


class BackoffModel:
    def __init__(self, container: Container, method: str | None) -> None:
        self.container = container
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
            self.shared = header["options"].get("shared") is True
            self.junk = frozenset(header.get("junk", ()))  # words of a base's lexicon that are not to be offered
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
        self.has_lexicon = CODES in arrays
        self._verified = False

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

    @cached_property
    def rows(self) -> "Rows":
        from foretext.model.rows import Rows

        return Rows(self.levels, self.smoothers)

    def distribution(self, context: tuple[int, ...]) -> "Distribution":
        """What follows some word ids. Only the last order - 1 of them matter."""
        context = context[1 - self.order :] if self.order > 1 else ()
        while self.method.name == "longest-match" and self.vocabulary.unknown in context:  # it matches nothing
            context = context[1:]
        chain = self.rows.chain(context)
        if self.method.name == "stupid-backoff":
            return self.rows.distribution(chain, self.smoothers[-1].parameter ** (len(context) + 1 - len(chain)))
        return self.rows.distribution(chain)

    def ngram_probability(self, context: tuple[int, ...], word: int) -> float:
        """P(one word id | some others)."""
        return float(self.distribution(context).probabilities(slice(word, word + 1))[0])

    def need_probabilities(self, purpose: str) -> None:
        if self.method.scores_only:
            raise ForetextError(
                f"{self.method.name} gives scores, not probabilities, so it has no {purpose}. "
                "Choose another, such as --method modified-kneser-ney."
            )

    @cached_property
    def word_counts(self) -> Array:
        """How often each word occurs; for an imported model, in proportion."""
        if self.imported:
            return self.rows.chain(())[0].terms.values * 1e9
        return np.append(0, counts_of(self.levels[1].raw, 1, self.vocabulary.size))  # <s> is no word

    @cached_property
    def folded(self) -> int:
        """How many tokens of raw text were counted as <unk>. ARPA has no counts, so there the header says."""
        if self.tokenizer.pretokenized:
            return 0
        return int(
            self.container.header.get("folded", 0) if self.imported else self.word_counts[self.vocabulary.unknown]
        )

    @cached_property
    def frequencies(self) -> Array:
        result: Array = self.word_counts / max(self.word_counts.sum(), 1)
        return result


def need_text(text: object) -> str:
    if not isinstance(text, str):
        raise ForetextError(f"The text must be a string, not {type(text).__name__}.")
    return text
