"""A corpus: some files, how to read them, and which of their lines to use."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice
from typing import AnyStr

import numpy as np

from foretext.atomic import StrPath
from foretext.corpus.decoding import LONGEST_LINE, passages
from foretext.corpus.sources import Paths, Source, find_sources
from foretext.corpus.tables import column_of, table_format
from foretext.errors import ForetextError

FORMATS = ("text", "csv", "tsv", "jsonl")


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    encoding: str = "utf-8"
    member: Sequence[str] | str = ()
    column: str | None = None
    format: str | None = None
    sample: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.sample <= 1:
            raise ForetextError(f"--sample is a share of the lines, above 0 and up to 1, not {self.sample}.")
        if self.seed < 0:
            raise ForetextError(f"--seed must be 0 or more, not {self.seed}.")
        if self.format not in (None, *FORMATS):
            raise ForetextError(f"Unknown --format {self.format!r}. Choose from {', '.join(FORMATS)}.")


class Corpus:
    def __init__(self, paths: Paths, options: InputOptions | None = None, longest_line: int = LONGEST_LINE) -> None:
        self.options = options = options or InputOptions()
        self.sources = find_sources(paths, [options.member] if isinstance(options.member, str) else options.member)
        self._longest_line = longest_line
        self._chance = np.random.default_rng([options.seed, 0]) if options.sample < 1 else None

    def passages(self, source: Source) -> Iterator[str]:
        """Runs of whole lines of the source's text, sampled."""
        options = self.options
        text = passages(source, options.encoding, self._longest_line)
        head = next(text, "")
        text = chain([head], text)
        kind = options.format or table_format(source.suffix, head, options.column)
        if kind != "text" and head:
            text = _joined(column_of(text, kind, options.column, source.name), 1 << 18)
        empty = True
        for passage in text:
            empty = empty and not passage.strip()
            yield split_lines(passage, options.sample, self._chance)[0] if self._chance else passage
        if empty and source.named:
            what = f"has no text in column {options.column!r}" if kind != "text" and head else "is empty"
            raise ForetextError(f"{source.name} {what}. Give a file that has text in it.")

    def lines(self, source: Source) -> Iterator[str]:
        """The lines that are not blank, stripped."""
        for passage in self.passages(source):
            yield from filter(None, map(str.strip, passage.split("\n")))

    @property
    def paths(self) -> list[str]:
        return [source.path for source in self.sources]

    def leave_out(self, path: StrPath) -> None:
        """Skip a file if it was only found in a folder."""
        self.sources = [each for each in self.sources if each.named or not os.path.samefile(each.path, path)]

    def all_passages(self) -> Iterator[str]:
        return chain.from_iterable(map(self.passages, self.sources))


def split_lines(passage: str, share: float, chance: "np.random.Generator") -> tuple[str, str]:
    """A random share of the lines, and the rest. Blank lines draw no number, so they do not change the choice."""
    lines = [line + "\n" for line in passage.split("\n") if line.strip()]
    chosen = chance.random(len(lines)) < share
    return "".join(compress(lines, chosen.tolist())), "".join(compress(lines, (~chosen).tolist()))


def as_passages(lines: Iterable[str]) -> Iterator[str]:
    """A newline within a line becomes a space. Passages are short, as one emoji makes a string four times as wide."""
    rest = iter(lines)
    while batch := list(islice(rest, 64)):
        yield "\n".join([each.replace("\n", " ") for each in batch]) + "\n"


def blocks(text: Iterable[str], size: int) -> Iterator[bytes]:
    """Passages gathered into UTF-8 blocks of about `size` bytes."""
    return map(b"".join, _batches((passage.encode(errors="replace") for passage in text), size))


def _joined(text: Iterable[str], size: int) -> Iterator[str]:
    return map("".join, _batches(text, size))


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
