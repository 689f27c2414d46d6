"""A corpus: some files or strings, how to read them, and which of their lines to use."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain, islice, repeat
from typing import Any, AnyStr, Self

import numpy as np

from foretext.atomic import StrPath
from foretext.corpus.decoding import LONGEST_LINE, PIECE, passages
from foretext.corpus.documents import MAIL, PROSE, reader
from foretext.corpus.documents.authors import full_name, prose_of
from foretext.corpus.documents.chat import read_chat
from foretext.corpus.documents.document import Document, Message
from foretext.corpus.documents.omissions import Omissions
from foretext.corpus.documents.quotation import without_quotations
from foretext.corpus.formats import FORMATS, HEAD, TABLES, by_content, by_suffix
from foretext.corpus.marks import DOCUMENT_END, UNUSED, split_lines, without_lines
from foretext.corpus.sources import Paths, Source, find_sources, skippable
from foretext.corpus.strings import Strings, Texts
from foretext.corpus.tables import column_of
from foretext.errors import ForetextError


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    encoding: str = "utf-8"
    member: Sequence[str] | str = ()
    exclude: Sequence[str] | str = ()
    column: str | None = None
    author: str | None = None
    format: str | None = None
    sample: float = 1.0
    seed: int = 0

    @classmethod
    def of(cls, call: str, choices: Mapping[str, Any]) -> Self:
        """From the keywords of a public call."""
        if unknown := choices.keys() - {field.name for field in fields(cls)}:
            raise ForetextError(f"{call} has no option {min(unknown)!r}. `foretext {call} --help` lists them.")
        return cls(**choices)

    def __post_init__(self) -> None:
        if not 0 < self.sample <= 1:
            raise ForetextError(f"--sample is a share of the lines, above 0 and up to 1, not {self.sample}.")
        if self.seed < 0:
            raise ForetextError(f"--seed must be 0 or more, not {self.seed}.")
        if self.format not in (None, *FORMATS):
            raise ForetextError(f"Unknown --format {self.format!r}. Choose from {', '.join(FORMATS)}.")


class Corpus:
    """`longest_line` also bounds each document and message, since one is held whole.

    With `personal`, plain text is one person's letter, and so loses the mail that is quoted in it.
    """

    def __init__(
        self,
        paths: Paths | None,
        options: InputOptions | None = None,
        longest_line: int = LONGEST_LINE,
        texts: Texts | None = None,
        *,
        personal: bool = False,
    ) -> None:
        if (paths is None) == (texts is None):
            raise ForetextError("Give either files, as the first argument, or strings, as texts=[...].")
        self.options = options = options or InputOptions()
        self.files = [] if paths is None else find_sources(paths, _listed(options.member), _listed(options.exclude))
        self._strings = [] if texts is None else [Strings(texts)]
        self._longest_line, self._personal = longest_line, personal
        self._omissions: dict[str, Omissions] = {}  # by the name of each file that has been read
        self._document_end, self._by_line, self._keeps_unused = "", False, False
        self._chance = np.random.default_rng([options.seed, 0]) if options.sample < 1 else None

    @property
    def sources(self) -> list[Source | Strings]:
        return [*self.files, *self._strings]

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(source.path for source in self.files))

    def leave_out(self, path: StrPath) -> None:
        """Skip a file if it was only found in a folder."""
        real = os.path.realpath(path)
        self.files = [each for each in self.files if not each.found_as or os.path.realpath(each.path) != real]

    def omissions(self, source: Source | Strings | None = None) -> str:
        """A sentence on what reading has left out of a source, or of them all. It is empty if nothing was."""
        names = [source.name] if source else self._omissions
        return Omissions.merged(self._omissions.get(name, Omissions()) for name in names).sentence()

    def keep_unused_lines(self) -> None:
        """From now on, mark the lines that sampling leaves out, and do not drop them."""
        self._keeps_unused = True

    def mark_documents(self, by_line: bool) -> None:
        """From now on, mark the end of each mail, row, string and file; `by_line`, also of each line of plain text."""
        self._document_end, self._by_line = f"\n{DOCUMENT_END}\n", by_line

    def all_passages(self) -> Generator[str, None, None]:
        for source in self.sources:
            yield from self.passages(source)
            if self._document_end:
                yield self._document_end

    def lines(self, source: Source | Strings) -> Iterator[str]:
        """The lines that are not blank, stripped."""
        for passage in self.passages(source):
            yield from filter(None, map(str.strip, passage.split("\n")))

    def passages(self, source: Source | Strings) -> Iterator[str]:
        """Runs of whole lines of the source's text, sampled."""
        author = self._author
        if isinstance(source, Strings):
            text = source.passages(self._longest_line, self._document_end or "\n")
        else:
            text = self._prose(source, author)
        empty = True
        for passage in text:
            empty = empty and not passage.replace(DOCUMENT_END, "").strip()
            if self._chance:
                sampled = split_lines(passage, self.options.sample, self._chance)[0]
                yield sampled if self._keeps_unused else without_lines(sampled, UNUSED)
            else:
                yield passage
        if empty and isinstance(source, Strings):
            raise ForetextError("texts= has no text in it. An iterator can be read only once.")
        if empty and isinstance(source, Source) and not source.found_as and not (author and len(self.files) > 1):
            problem = f"{source.name} {self._lack()}. {self.omissions(source)}".strip()
            raise ForetextError(f"{problem} Give a file that has text in it.")

    def _lack(self) -> str:
        if self.options.author:
            return f"has no prose from {self.options.author}"
        return f"has no text in column {self.options.column!r}" if self.options.column else "is empty, or has no prose"

    @cached_property
    def _author(self) -> str | None:
        """Standard input or a pipe cannot be read twice, so there the name must be given in full."""
        if self.options.author is None or not all(map(os.path.isfile, self.paths)):
            return self.options.author
        return full_name(self.options.author, self._messages())

    def _messages(self) -> Iterator[Message]:
        for source in self.files:
            with skippable(source):
                contents = self._contents(source, Omissions(), messages_only=True)
                yield from (each for each in contents if isinstance(each, Message))

    def _prose(self, source: Source, author: str | None) -> Iterator[str]:
        omissions = self._omissions[source.name] = Omissions()
        with skippable(source):
            pieces = (prose_of(each, author, omissions) for each in self._contents(source, omissions))
            yield from map("".join, _batches(pieces, PIECE // 2))

    def _contents(self, source: Source, omissions: Omissions, messages_only: bool = False) -> Iterator[str | Message]:
        options = self.options
        document = Document(source, options.encoding, self._longest_line, omissions)
        kind = options.format or by_suffix(source)
        if kind in MAIL:
            yield from self._as_documents(reader(kind)(document))
        elif kind in PROSE:
            if not messages_only:
                yield reader(kind)(document)
        else:
            # Closing it at once, and not when it is collected, lets Windows delete a file that was refused.
            with closing(passages(source, options.encoding, self._longest_line)) as rest:
                head = "".join(next(_batches(rest, HEAD), []))
                text, kind = chain([head], rest), kind or by_content(source, head, options.column)
                if kind == "whatsapp":
                    yield from read_chat(text, document)
                elif kind == "text" and self._personal and not options.format and not messages_only:
                    yield without_quotations("".join(document.limited(text)), omissions) + "\n"
                elif messages_only:
                    return
                elif kind in TABLES and head:
                    yield from self._as_documents(column_of(text, kind, options.column, source.name))
                else:
                    yield from (each.replace("\n", self._document_end) for each in text) if self._by_line else text

    def _as_documents(self, pieces: Iterable[str | Message]) -> Iterable[str | Message]:
        return chain.from_iterable(zip(pieces, repeat(self._document_end))) if self._document_end else pieces


def _listed(patterns: Sequence[str] | str) -> Sequence[str]:
    return [patterns] if isinstance(patterns, str) else patterns


def as_passages(lines: Iterable[str]) -> Iterator[str]:
    """A newline within a line becomes a space. Passages are short, as one emoji makes a string four times as wide."""
    rest = iter(lines)
    while batch := list(islice(rest, 64)):
        yield "\n".join([each.replace("\n", " ") for each in batch]) + "\n"


def blocks(text: Iterable[str], size: int) -> Iterator[bytes]:
    """Passages gathered into UTF-8 blocks of about `size` bytes."""
    return map(b"".join, _batches((passage.encode(errors="replace") for passage in text), size))


def _batches(pieces: Iterable[AnyStr], size: int) -> Iterator[list[AnyStr]]:
    batch: list[AnyStr] = []
    length = 0
    for piece in pieces:
        batch.append(piece)
        length += len(piece)
        if length >= size:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
