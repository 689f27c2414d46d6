"""The calls of KenLM's Python module, so that a program changes only its import. See docs/kenlm.md.

>>> from foretext import kenlm
>>> model = kenlm.Model("english.arpa")
>>> model.score("this is a sentence .", bos=True, eos=True)
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from foretext.atomic import StrPath
from foretext.errors import ForetextError
from foretext.model.scorer import SENTENCE_START
from foretext.opening import open_model

__all__ = ["ARPALoadComplain", "Config", "FullScoreReturn", "LanguageModel", "LoadMethod", "Model", "State"]

LoadMethod = IntEnum("LoadMethod", ["LAZY", "POPULATE_OR_LAZY", "POPULATE_OR_READ", "READ", "PARALLEL_READ"], start=0)
ARPALoadComplain = IntEnum("ARPALoadComplain", ["ALL", "EXPENSIVE", "NONE"], start=0)


class LoadError(ForetextError, OSError):
    """KenLM raises OSError for a model that it cannot read."""


@dataclass
class Config:
    """READ and PARALLEL_READ work on a copy of the file, and LAZY maps it. Loading prints nothing in any case."""

    load_method: LoadMethod = LoadMethod.POPULATE_OR_READ
    show_progress: bool = True
    arpa_complain: ARPALoadComplain = ARPALoadComplain.ALL


class FullScoreReturn(NamedTuple):
    log_prob: float
    ngram_length: int
    oov: bool


@dataclass(order=True, unsafe_hash=True, slots=True)
class State:
    """The last words, as few as can bear on the next. Equal states give equal scores, so a decoder may merge them."""

    context: bytes = b""


class Model:
    def __init__(self, path: StrPath | bytes, config: Config | None = None) -> None:
        """Open ARPA or a foretext model."""
        copies = {LoadMethod.LAZY: False, LoadMethod.READ: True, LoadMethod.PARALLEL_READ: True}
        try:
            self._model = open_model(os.fsdecode(path), copy=copies.get(config.load_method) if config else None)
            self._scorer = self._model.scorer
        except ForetextError as error:
            raise LoadError(str(error)) from error
        self.path = os.path.abspath(os.fsencode(path))
        self.order = self._model.order

    def score(self, sentence: str | bytes, bos: bool = True, eos: bool = True) -> float:
        return self._scorer.score(sentence if isinstance(sentence, str) else _text(sentence), bos, eos)

    def perplexity(self, sentence: str | bytes) -> float:
        return self._scorer.perplexity(_text(sentence))

    def full_scores(
        self, sentence: str | bytes, bos: bool = True, eos: bool = True
    ) -> Iterator[tuple[float, int, bool]]:
        return iter(self._scorer.full_scores(_text(sentence), bos, eos))

    def BeginSentenceWrite(self, state: State) -> None:
        state.context = SENTENCE_START

    def NullContextWrite(self, state: State) -> None:
        state.context = b""

    def BaseScore(self, in_state: State, word: str, out_state: State) -> float:
        log_prob, _, _, out_state.context = self._scorer.next_word(in_state.context, word)
        return log_prob

    def BaseFullScore(self, in_state: State, word: str, out_state: State) -> FullScoreReturn:
        log_prob, ngram_length, oov, out_state.context = self._scorer.next_word(in_state.context, word)
        return FullScoreReturn(log_prob, ngram_length, oov)

    def __contains__(self, word: str | bytes) -> bool:
        return _text(word) in self._model

    def __repr__(self) -> str:
        return f"<Model from {os.path.basename(self.path)!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.path,)


LanguageModel = Model  # its older name


def _text(sentence: str | bytes) -> str:
    return sentence.decode(errors="replace") if isinstance(sentence, bytes) else sentence
