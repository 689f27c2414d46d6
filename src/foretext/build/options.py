"""What `train` can be asked for. Each option has the name of its command-line flag."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from foretext.atomic import StrPath
from foretext.corpus.corpus import InputOptions
from foretext.corpus.lists import STOP_LISTS, stop_words
from foretext.corpus.sources import find_sources
from foretext.errors import ForetextError
from foretext.model.base import MAX_ORDER
from foretext.model.smoothing import DEFAULT, Method
from foretext.sizes import parse_size
from foretext.text.language import INCLUDED
from foretext.text.tokenizer import Tokenizer

SHARED_DOCUMENTS = 5  # under --shared, so many documents must have a word or an n-gram
_BASE_PASSES = 2  # the default with --base
_PATHS = ("stop_words", "dictionary", "lexicon", "favor", "word_vectors")
# The options that do not go with --base, under the reason for it
_NOT_WITH_BASE = {
    "the text is read as the base's was": ("pretokenized", "lowercase", "ascii", "sentences", "drop", "stop_words"),
    "the base's words and capitals are kept": (
        "vocabulary_size",
        "vocabulary_coverage",
        "dictionary",
        "lexicon",
        "capitals",
    ),
    "the text's n-grams join the base's": ("order",),
    "only the default method uses a network": ("method", "best"),
    "the network is the base's": ("network_width", "word_vectors"),
    "fine-tuning favors the whole text": ("favor",),
    "fine-tuning saves no checkpoint": ("checkpoint",),
}
_UNRECORDED = (
    "output",
    "held_out",
    "checkpoint",
    "force",
    "exclude",
    "author",
    "memory",
    "scratch",
    "scheduler",
    "progress",
    "order",
    "method",
)


@dataclass(frozen=True, kw_only=True)
class TrainOptions(InputOptions):
    order: int = 5
    method: str = DEFAULT
    language: str | None = None
    # Reading
    pretokenized: bool = False
    lowercase: bool = False
    ascii: bool = False
    sentences: bool = False
    drop: Sequence[str] | str = ()
    stop_words: StrPath | None = None
    held_out: StrPath | None = None
    held_out_share: float = 0.1
    # Privacy
    public_text: bool = False
    shared: bool = False
    line_documents: bool = False
    # Vocabulary
    vocabulary_size: int | None = None
    vocabulary_coverage: float | None = None
    dictionary: StrPath | None = None
    lexicon: StrPath | None = None
    capitals: bool = False
    # Pruning
    drop_unknown: bool = False
    min_count: Sequence[int] | int = 1
    min_lines: int = 1
    best: int | None = None
    max_size: int | str | None = None
    quantize: bool = False
    # The network
    base: StrPath | None = None
    network_passes: float | None = None
    network_width: int = 256
    word_vectors: StrPath | None = None
    favor: StrPath | None = None
    # Where and how the work is done; the model does not depend on these.
    output: StrPath | None = None
    checkpoint: StrPath | None = None
    force: bool = False
    memory: int | str | None = None
    scratch: StrPath | None = None
    scheduler: str | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.base is not None:
            self._check_for_base()
        if not isinstance(self.order, int) or not 1 <= self.order <= MAX_ORDER:
            raise ForetextError(f"--order must be from 1 to {MAX_ORDER}, not {self.order}.")
        for name in ("vocabulary_size", "min_lines", "best"):
            if (value := getattr(self, name)) is not None and not 1 <= value < 2**31:
                raise ForetextError(f"--{name.replace('_', '-')} must be a whole number from 1 up, not {value}.")
        if self.vocabulary_coverage is not None and not 0 < self.vocabulary_coverage <= 1:
            raise ForetextError("--vocabulary-coverage is a share of the text, above 0 and up to 1, such as 0.9.")
        if not 0 < self.held_out_share < 1:
            raise ForetextError("--held-out-share is a share of the lines, between 0 and 1, such as 0.1.")
        if Method.parse(self.method).name != "longest-match" and self.best:
            raise ForetextError("--best keeps too little for a probability. Add --method longest-match.")
        if self.lexicon is not None and (self.dictionary or self.vocabulary_size or self.vocabulary_coverage):
            raise ForetextError("--lexicon sets the vocabulary. Leave out --dictionary and the --vocabulary options.")
        if self.capitals and (self.pretokenized or self.lowercase):
            raise ForetextError("--capitals does not go with --pretokenized or --lowercase. Leave one out.")
        if self.capitals and self.shared:
            raise ForetextError("--capitals keeps pairs of words from single documents. Leave out it or --shared.")
        if self.favor is not None and self.shared:
            raise ForetextError("--favor shows the network words that --shared has not counted. Leave one out.")
        if self.line_documents and not self.shared:
            raise ForetextError("--line-documents tells --shared what to count. Add --shared.")
        if self.language is not None and not re.fullmatch("[a-z]{2,3}", self.language):
            raise ForetextError(
                f"--language is a code of two or three small letters, such as de, not {self.language!r}."
            )
        if not 0 <= self.passes <= 1000:
            raise ForetextError(f"--network-passes must be from 0 to 1000, not {self.network_passes}.")
        if self.network_width not in range(64, 1025, 64):
            raise ForetextError(f"--network-width must be a multiple of 64, up to 1024, not {self.network_width}.")
        for name in ("favor", "word_vectors", "checkpoint"):
            if getattr(self, name) is not None and not self.network_passes:
                raise ForetextError(f"--{name.replace('_', '-')} is for the network. Add --network-passes N.")
        counts = self.min_counts
        if counts != sorted(counts) or not 1 <= counts[0] <= counts[-1] < 2**62:
            raise ForetextError("--min-count is 1 or more, and may not fall from one order to the next, as in 1,2,2.")
        for size in (self.max_size, self.memory):
            if size is not None:
                parse_size(size)

    def _check_for_base(self) -> None:
        if not isinstance(self.base, str | os.PathLike):
            raise ForetextError(f"--base is a language or a model's path, not a {type(self.base).__name__}.")
        for reason, names in _NOT_WITH_BASE.items():
            for name in names:
                if getattr(self, name) not in (getattr(TrainOptions, name), []):
                    raise ForetextError(f"With --base, {reason}. Leave out --{name.replace('_', '-')}.")
        if self.network_passes == 0:
            raise ForetextError("--base fine-tunes the network. Leave out --network-passes, or make it more than 0.")

    @property
    def passes(self) -> float:
        """How many times the network reads the text, at most."""
        return self.network_passes or (0 if self.base is None else _BASE_PASSES)

    @property
    def base_path(self) -> StrPath | None:
        """The base's file, unless it is an included language's."""
        return None if isinstance(self.base, str) and self.base.lower() in INCLUDED else self.base

    @property
    def min_counts(self) -> list[int]:
        """The least count kept at each order from 2 up; the last one given serves all higher orders."""
        given = list(self.min_count) if isinstance(self.min_count, Sequence) else [self.min_count]
        return given + (given[-1:] or [1]) * MAX_ORDER

    @property
    def hides_secrets(self) -> bool:
        return not (self.public_text or self.pretokenized)

    @property
    def min_documents(self) -> int:
        """How many documents must have a word or an n-gram. Without --shared, each line counts as one."""
        return max(self.min_lines, SHARED_DOCUMENTS if self.shared else 1)

    @property
    def checkpoint_path(self) -> StrPath | None:
        """By default it is beside the output, and is removed once the model is written."""
        saves = self.output and self.passes and self.base is None
        return self.checkpoint or (f"{self.output}.checkpoint" if saves else None)

    @property
    def side_inputs(self) -> list[str]:
        """The files that training reads besides the corpus."""
        given = [getattr(self, name) for name in _PATHS if name != "stop_words" or self.stop_words not in STOP_LISTS]
        paths = [source.path for path in given if path is not None for source in find_sources(path, ["*"])]
        return paths if self.base_path is None else [*paths, os.fspath(self.base_path)]

    def tokenizer(self) -> Tokenizer:
        drop = self.drop.replace(",", " ").split() if isinstance(self.drop, str) else self.drop
        tokenizer = Tokenizer(self.pretokenized, self.lowercase, self.ascii, self.sentences, drop=frozenset(drop))
        if self.stop_words is not None:
            tokenizer = tokenizer._replace(stop_words=frozenset(stop_words(self.stop_words)))
        return tokenizer.checked()

    def recorded(self) -> dict[str, Any]:
        """The choices that shaped the model. A path is cut to its file's name, as a model may be shared."""
        record = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if value != field.default and value != [] and field.name not in _UNRECORDED:
                record[field.name] = os.path.basename(value) if field.name in (*_PATHS, "base") else value
        return record | ({"held_out_share": self.held_out_share} if self.held_out else {})
