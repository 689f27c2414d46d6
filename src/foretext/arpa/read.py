"""ARPA in as a model. Each order is parsed, grouped by first word, and then sorted into the trie group by group."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, NamedTuple

import numpy as np

from foretext.arpa.parse import BACKOFF, LINE, PROBABILITY, Parsed, parse
from foretext.arpa.sections import Sections
from foretext.arrays import Array, word_type
from foretext.atomic import StrPath
from foretext.build.columns import fan_column
from foretext.build.pack import pack
from foretext.build.partitions import first_levels
from foretext.build.store import Stored
from foretext.build.words import sort_order, vocabulary_arrays
from foretext.corpus.interning import Interner
from foretext.corpus.sources import find_sources
from foretext.jit import bare_kernel, kernel, unsigned
from foretext.model.compiled import find
from foretext.model.model import Model, open_binary
from foretext.model.smoothing import IMPORTED
from foretext.model.trie import ABSENT
from foretext.model.vocabulary import END, FIRST_WORD, SPECIALS, START
from foretext.outputs import Output
from foretext.parallel import thread_map

_GROUPS = 256
_MISSING_UNKNOWN = -100.0  # the log10 probability of <unk> in a file that lacks it, as in KenLM


class _Block(NamedTuple):
    rows: Array  # by group
    starts: Array  # of each group
    first_line: int


class _Step(NamedTuple):
    """From one finished level to the next."""

    starts: Array  # where each node's continuations start
    words: Array


def read_arpa(path: StrPath, output: Output | None = None, encoding: str = "utf-8") -> Model:
    """Convert an ARPA file, and save the model as `output` if one is given."""
    sections = Sections(find_sources(path)[0], encoding)
    if output is None:
        with tempfile.TemporaryFile() as file:
            _convert(sections, file)
            return Model.from_file(file, sections.name)
    with output.open() as file:
        _convert(sections, file)
    return open_binary(output.path, copy=False)


def _convert(sections: Sections, file: IO[bytes]) -> None:
    declared_counts = sections.counts()
    sections.heading("\\1-grams:")
    vocabulary, unigrams = _unigrams(sections, declared_counts[0])
    words = len(vocabulary)
    root = {"0.log_probability": np.zeros(1, np.float32), "0.log_backoff": np.zeros(1, np.float32)}
    pieces = [first_levels(words) | root | _logarithms(unigrams, 1, len(declared_counts))]
    trie: list[_Step] = []
    for n, declared in enumerate(declared_counts[1:], 2):
        sections.heading(f"\\{n}-grams:")
        pieces += (level := _level(sections, declared, n, len(declared_counts), vocabulary, trie))
        if n < len(declared_counts):
            starts = np.concatenate([[0], *(piece[f"{n - 1}.fan"] for piece in level)], dtype=np.int64)
            trie.append(_Step(starts.cumsum(out=starts), np.concatenate([piece[f"{n}.words"] for piece in level])))
    sections.heading("\\end\\")
    header = {
        "order": len(declared_counts),
        "method": IMPORTED,
        "tallies": [{}] * len(declared_counts),
        "tokens": 0,
        "lines": 0,
        "sources": [os.path.basename(sections.name)],
        **sections.fields,
    }
    pack(file, header, vocabulary_arrays(vocabulary.chunks.part(FIRST_WORD, words)), list(map(Stored, pieces)))


def _checked(sections: Sections, blocks: Iterable[tuple[Parsed, Array]], declared: tuple[int, int]) -> Iterator[_Block]:
    found = 0
    for parsed, starts in blocks:
        first_line, sections.line = sections.line, sections.line + parsed.lines
        if parsed.problem:
            raise sections.malformed(parsed.problem)
        found += len(parsed.rows)
        yield _Block(parsed.rows, starts, first_line)
    count, line = declared
    if found != count:
        raise sections.malformed(f"the section ends after {found} n-grams, but line {line} promised {count}")


def _unigrams(sections: Sections, declared: tuple[int, int]) -> tuple[Interner, Array]:
    """The words by id, and a row for each."""
    text, chunks = b"".join(sections.body()), Interner()
    chunks.add(_markers(text))
    chunks.add(text)
    [(rows, _, first_line)] = _checked(sections, [(parse(text, 1, chunks.table), np.zeros(0))], declared)
    listed, places = np.unique(rows[:, 0], return_index=True)
    if len(listed) < len(rows):
        raise sections.malformed("this word is listed twice", first_line + int(np.delete(rows, places, 0)[0, LINE]))
    for marker in (START, END):
        if marker not in listed[:FIRST_WORD]:
            raise sections.malformed(f"the 1-grams end without {SPECIALS[marker]}")
    words = listed[listed >= FIRST_WORD]
    words = np.append(np.arange(FIRST_WORD), words[sort_order(chunks.chunks.take(words))])
    by_chunk = np.zeros((len(chunks), rows.shape[1]), np.uint32)
    by_chunk.view(np.float32)[:, PROBABILITY] = _MISSING_UNKNOWN
    by_chunk[rows[:, 0]] = rows
    vocabulary = Interner(len(words))
    vocabulary.add(chunks.chunks.take(words).values)
    return vocabulary, by_chunk[words]


def _markers(unigrams: bytes) -> bytes:
    """<s>, <unk> and </s> as this file spells them: some toolkits write <UNK>."""
    listed = set(re.findall(rb"(?i)<(?<=\s<)(?:/?s|unk)>(?=\s)", unigrams))
    markers = (marker.encode() for marker in SPECIALS)
    return b" ".join(each.upper() if each not in listed and each.upper() in listed else each for each in markers)


def _logarithms(rows: Array, n: int, order: int) -> dict[str, Array]:
    floats = rows.view(np.float32)
    backoffs = {f"{n}.log_backoff": floats[:, BACKOFF].copy()} if n < order else {}
    return {f"{n}.log_probability": floats[:, PROBABILITY].copy(), **backoffs}


def _level(
    sections: Sections, declared: tuple[int, int], n: int, order: int, vocabulary: Interner, trie: list[_Step]
) -> list[dict[str, Array]]:
    contexts = np.arange(len(vocabulary) + 1)  # where those with each first word start
    for step in trie:
        contexts = step.starts[contexts]
    group_of = (contexts[:-1] * _GROUPS // (contexts[-1] + 1)).astype(np.uint8)
    bounds = contexts[group_of.searchsorted(np.arange(_GROUPS + 1))]

    def grouped(text: bytes) -> tuple[Parsed, Array]:
        parsed = parse(text, n, vocabulary.table)
        rows, starts = _group(parsed.rows, group_of)
        return parsed._replace(rows=rows), starts

    blocks = list(_checked(sections, thread_map(grouped, sections.body()), declared))
    return list(thread_map(partial(_sort, sections, blocks, trie, bounds, n, order, len(vocabulary)), range(_GROUPS)))


def _sort(
    sections: Sections,
    blocks: list[_Block],
    trie: list[_Step],
    bounds: Array,
    n: int,
    order: int,
    words: int,
    group: int,
) -> dict[str, Array]:
    parts = [block.rows[block.starts[group] : block.starts[group + 1]] for block in blocks]
    rows = np.concatenate([np.zeros((0, n + 3), np.uint32), *parts])

    def line_of(row: int) -> int:
        return blocks[np.cumsum(list(map(len, parts))).searchsorted(row, "right")].first_line + int(rows[row, LINE])

    nodes = rows[:, 0].astype(np.int64)
    for place, step in enumerate(trie, 1):
        if (missing := _descend(nodes, rows, place, step)) != ABSENT:
            raise sections.malformed(f"its first {place + 1} words are not listed as an n-gram", line_of(missing))
    nodes -= bounds[group]
    keys = nodes * words + rows[:, n - 1]
    places = _sort_order(keys)
    if len(twice := np.flatnonzero(np.diff(keys[places]) == 0)):
        raise sections.malformed("this n-gram is listed twice", line_of(places[twice[0] : twice[0] + 2].max()))
    ordered, fan = rows.take(places, 0), np.bincount(nodes, minlength=bounds[group + 1] - bounds[group])
    return (
        {f"{n}.words": ordered[:, n - 1].astype(word_type(words))}
        | fan_column(n - 1, fan)
        | _logarithms(ordered, n, order)
    )


def _sort_order(keys: Array) -> Array:
    """Like argsort, in a third of the time: each key carries its place. Keys too long for that take further rounds."""
    bits = len(keys).bit_length()
    places = rank = np.arange(len(keys))
    for shift in range(0, int(keys.max(initial=0)).bit_length(), 64 - bits):
        tagged = (keys.take(places) >> shift << bits | rank).view(np.uint64)
        tagged.sort()
        places = places.take(tagged.view(np.int64) & ((1 << bits) - 1))
    return places


@kernel
def _group(rows: Array, group_of: Array) -> tuple[Array, Array]:
    starts = np.zeros(_GROUPS + 1, np.int64)
    for row in range(len(rows)):
        starts[group_of[rows[row, 0]] + 1] += 1
    starts = starts.cumsum()
    grouped, filled = np.empty_like(rows), starts.copy()
    for row in range(len(rows)):
        group = group_of[rows[row, 0]]
        to = unsigned(filled[group])
        filled[group] += 1
        for column in range(rows.shape[1]):
            grouped[to, column] = rows[row, column]
    return grouped, starts


@bare_kernel
def _descend(nodes: Array, rows: Array, place: int, step: _Step) -> int:
    """Follow each row's word at `place` from its node. Returns the first row that cannot, or ABSENT."""
    for row, node in enumerate(nodes):
        nodes[row] = find(step.words, rows[row, place], step.starts[node], step.starts[node + 1])
        if nodes[row] == ABSENT:
            return row
    return ABSENT
