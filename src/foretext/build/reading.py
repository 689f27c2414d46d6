"""Part of stage 1. In: blocks of marked text. Out: each as chunk ids, without marks, unused lines or secrets.

A block carries some of the text on each side, so that its secrets do not depend on where the corpus was cut.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.build.clues import CorpusClues
from foretext.corpus.interning import LINE_END, Interner
from foretext.corpus.marks import DOCUMENT_END, UNUSED
from foretext.corpus.ragged import Ragged
from foretext.jit import kernel
from foretext.text.secrets import HIDDEN, REACH, find_secrets

_MARGIN = 2 * REACH  # chunks; no rule looks so far
_MARKS = f"{UNUSED} {DOCUMENT_END}".encode()
# The interner splits only at ASCII white space, and the rules count chunks between any.
_WIDE_SPACES = np.array([chr(code).isspace() for code in range(0x3002)])


class Read(NamedTuple):
    stream: Array  # chunk ids in order of first appearance, and LINE_ENDs
    chunks: Ragged
    document_ends: Array  # the lines at which a document ends
    hidden: int  # how many chunks were taken out as possible secrets


def with_margins(blocks: Iterable[bytes]) -> Iterator[dict[str, Array]]:
    """Each block as "text", with what is "before" and "after" it. One too short for a margin is joined to the next."""
    before = text = following = b""
    for block in blocks:
        following += block
        if len(after := _head(following)) < len(following):
            if text:
                yield _arrays(before=before, text=text, after=after)
                before = _tail(before + text if len(tail := _tail(text)) == len(text) else tail)
            text, following = following, b""
    if text or following:
        yield _arrays(before=before, text=text + following, after=b"")


def _head(text: bytes) -> bytes:
    size = 4096
    while size < len(text) and not _fills_margin(text[:size]):
        size *= 2
    return text[:size]


def _tail(text: bytes) -> bytes:
    size = 4096
    while size < len(text) and not _fills_margin(text[-size:]):
        size *= 2
    return text[-size:]


def _fills_margin(text: bytes) -> bool:
    return len(text.decode(errors="ignore").replace(UNUSED, "").replace(DOCUMENT_END, "").split()) > _MARGIN


def _arrays(**parts: bytes) -> dict[str, Array]:
    return {name: np.frombuffer(part, np.uint8) for name, part in parts.items()}


def read_block(clues: CorpusClues | None, before: Array, text: Array, after: Array) -> Read:
    """Without `clues`, nothing is hidden."""
    interner = Interner(len(text) // 48 + 64)
    if clues is None:
        stream, hidden = interner.add(text), np.zeros(0, bool)
        if (interner.find(_MARKS) < 0).all():
            return Read(stream, interner.chunks, np.zeros(0, np.int64), 0)
    else:
        first, stream, last = (interner.add(_with_plain_spaces(each)) for each in (before, text, after))
    unused, document_end, stand_in = interner.add(_MARKS + b" " + HIDDEN.encode()).tolist()
    if clues is not None:
        skipped = len(_lines_of(first, unused, document_end)[0])
        chunks, lines = _lines_of(np.concatenate([first, stream, last]), unused, document_end)
        hidden = _hidden(clues, interner.chunks, chunks, lines)[skipped:]
    stream, kept, ends, count = _rewrite(stream, hidden, len(interner), unused, document_end, stand_in)
    return Read(stream, interner.chunks.take(kept), ends, count)


def _hidden(clues: CorpusClues, distinct: Ragged, chunks: Array, lines: Array) -> Array:
    secrets = find_secrets(clues.of(distinct).take(chunks), lines)
    hidden, suspects = secrets.hidden, np.flatnonzero(secrets.suspect & ~secrets.hidden)
    unlisted = np.zeros(distinct.rows, bool)
    unlisted[chunks[suspects]] = True
    unlisted[unlisted] = clues.unlisted(distinct.take(np.flatnonzero(unlisted)))
    hidden[suspects] = unlisted[chunks[suspects]]
    # A model keeps no number in any case. So a chunk without letters stays, and "in 1999." still ends its sentence.
    places = np.flatnonzero(hidden)
    hidden[places] = _has_letters(distinct.values, distinct.offsets, chunks[places])
    return hidden


@kernel
def _has_letters(text: Array, offsets: Array, chunks: Array) -> Array:
    """Whatever is not ASCII counts as a letter."""
    found = np.zeros(len(chunks), np.bool_)
    for i, chunk in enumerate(chunks):
        for at in range(offsets[chunk], offsets[chunk + 1]):
            found[i] |= (text[at] >= 128) | (97 <= text[at] | 32 <= 122)
    return found


def _with_plain_spaces(text: Array) -> Array:
    text = np.append(text, np.full(2, ord(" "), np.uint8))
    starts = np.flatnonzero(text >= 0xC2)
    lead, second, third = (text[starts + i].astype(np.int32) for i in range(3))
    codes = np.where(lead < 0xE0, (lead & 31) << 6 | second & 63, (lead & 31) << 12 | (second & 63) << 6 | third & 63)
    spaces = _WIDE_SPACES.take(codes, mode="clip")
    text[starts[spaces & (lead >= 0xE0)] + 2] = text[starts[spaces] + 1] = text[starts[spaces]] = ord(" ")
    return text


@kernel
def _lines_of(stream: Array, unused: int, document_end: int) -> tuple[Array, Array]:
    """The chunks that are text, and each one's line among the lines that have text."""
    chunks, lines = np.empty(len(stream), np.int32), np.empty(len(stream), np.int32)
    count, line, blank = 0, 0, True
    for chunk in stream:
        is_text = (chunk >= 0) & (chunk != unused) & (chunk != document_end)
        chunks[count], lines[count] = chunk, line
        count += is_text
        line += (chunk < 0) & (not blank)
        blank = (chunk < 0) | (blank & (not is_text))
    return chunks[:count], lines[:count]


@kernel
def _rewrite(
    stream: Array, hidden: Array, distinct: int, unused: int, document_end: int, stand_in: int
) -> tuple[Array, Array, Array, int]:
    """The stream with new ids, and the old id of each; then as in `Read`. A run of hidden chunks gets one stand-in."""
    new_ids, old_ids = np.full(distinct, -1, np.int32), np.empty(distinct, np.int32)
    document_ends = np.empty(len(stream) // 2 + 1, np.int64)
    size = place = line = documents = kept = count = 0
    in_use, in_run = True, False
    for chunk in stream:
        if chunk < 0:
            stream[size] = LINE_END
            size, line, in_use, in_run = size + 1, line + 1, True, False
        elif chunk == unused:
            in_use = False
        elif chunk == document_end:
            if not documents or document_ends[documents - 1] != line:
                document_ends[documents] = line
                documents += 1
        else:
            hide = len(hidden) > 0 and hidden[place]
            if in_use and not (hide and in_run):
                old = stand_in if hide else chunk
                if new_ids[old] < 0:
                    new_ids[old], old_ids[kept] = kept, old
                    kept += 1
                stream[size] = new_ids[old]
                size += 1
            place, count, in_run = place + 1, count + (hide & in_use), hide
    return stream[:size], old_ids[:kept], document_ends[:documents].copy(), count
