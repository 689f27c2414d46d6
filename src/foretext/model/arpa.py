"""A model out as ARPA."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import numpy as np

from foretext.arrays import Array
from foretext.atomic import StrPath, replacing
from foretext.corpus.interning import padded
from foretext.corpus.ragged import Ragged
from foretext.errors import ForetextError
from foretext.fast_gzip import gzip
from foretext.jit import bare_kernel, load8, step, store8
from foretext.model.baking import logarithms, spell
from foretext.model.base import BackoffModel
from foretext.model.vocabulary import FIRST_WORD, SPECIALS, UNKNOWN
from foretext.outputs import ARPA_COMMENT
from foretext.parallel import thread_map

_PIECE = 1 << 15
_NUMBER = 12  # the most bytes that a number and its tab take
_PAIRS = np.array([int.from_bytes(b"%02d" % pair, "little") for pair in range(100)], np.uint64)


def write_arpa(model: BackoffModel, path: StrPath, *, private: bool = False) -> None:
    """Compressed if the name ends in .gz."""
    check_exportable(model.method.name)
    model.verify()
    names = _names(model)
    # ARPA has one <unk>. If the corpus spells it, that word takes the place of ours, as it does in queries.
    skipped = [UNKNOWN] if model.vocabulary.unknown != UNKNOWN else []
    sizes = [len(level.words) for level in model.levels]
    with replacing(path, private=private) as raw, ThreadPoolExecutor(1) as disk:
        flushed = disk.submit(os.fsync, raw.fileno())
        zipped = os.fspath(path).lower().endswith(".gz")
        with gzip.GzipFile("", "wb", 1, raw, 0) if zipped else nullcontext(raw) as file:
            file.write(_comment(model) + b"\\data\\\n")
            for n in range(1, model.order + 1):
                file.write(b"ngram %d=%d\n" % (n, sizes[n] - len(skipped) * (n == 1)))
            for n, (probabilities, backoffs) in enumerate(logarithms(model), 1):
                file.write(b"\n\\%d-grams:\n" % n)
                pieces = (np.arange(first, min(first + _PIECE, sizes[n])) for first in range(0, sizes[n], _PIECE))
                pieces = (np.setdiff1d(piece, skipped, True) if n == 1 else piece for piece in pieces)
                for text in thread_map(partial(_piece, model, names, n, probabilities, backoffs), pieces):
                    file.write(text.data)
                    if flushed.done():  # the disk works while we format, and not all at the end
                        flushed.result()
                        flushed = disk.submit(os.fsync, raw.fileno())
            file.write(b"\n\\end\\\n")
        flushed.result()


def check_exportable(method: str) -> None:
    if method in ("stupid-backoff", "longest-match", "add-k"):
        raise ForetextError(f"ARPA holds backoff probabilities, which {method} lacks. Use --method katz or kneser-ney.")


def _comment(model: BackoffModel) -> bytes:
    """What a model of raw text needs besides its n-grams, as fields of the header. KenLM skips such a line."""
    if model.tokenizer.pretokenized:
        return b""
    fields = {
        "reading": model.tokenizer.to_json(),
        "folded": model.folded,
        "options": {"shared": True} if model.shared else {},
    }
    return ARPA_COMMENT + json.dumps(fields).encode() + b"\n"


def _names(model: BackoffModel) -> Ragged:
    keys = model.vocabulary.keys()
    for marker in (SPECIALS[0], SPECIALS[2]):  # a corpus's own "<s>" must not be read as a sentence's start
        if word := model.vocabulary.find(marker):
            while keys[word] == marker or model.vocabulary.find(keys[word]):
                keys[word] += "_"
    names = Ragged.of_text([*SPECIALS, *keys[FIRST_WORD:]])
    if names.rows != model.vocabulary.size:
        raise model.damaged()
    return Ragged(padded(names.values), names.offsets)


def _piece(model: BackoffModel, names: Ragged, n: int, probabilities: Array, backoffs: Array, grams: Array) -> Array:
    words = spell(model.levels, n, grams)
    text = np.empty(2 * _NUMBER * len(grams) + _length(words, names.offsets) + 8, np.uint8)
    return text[: _format(grams, words, names, probabilities, backoffs, text)]


@step
def _put_number(text: Array, at: int, value: float) -> int:
    """Write a logarithm to six decimals; -99 stands for anything lower."""
    millionths = np.int64(min(99.0, abs(value)) * 1e6 + 0.5) if value == value else 99_000_000
    if millionths == 0:
        text[at] = 48
        return at + 1
    whole, fraction = millionths // 1_000_000, millionths % 1_000_000
    text[at] = 45
    at += not value > 0
    text[at] = 48 + whole // 10
    at += int(whole >= 10)
    digits = _PAIRS[fraction // 10_000] | _PAIRS[fraction // 100 % 100] << 16 | _PAIRS[fraction % 100] << 32
    store8(text, at, np.uint64(48 + whole % 10 | 46 << 8) | digits << np.uint64(16))
    return at + 8


@bare_kernel
def _length(words: Array, offsets: Array) -> int:
    size = 0
    for word in words.flat:
        size += offsets[word + 1] - offsets[word]
    return size


@bare_kernel
def _format(grams: Array, words: Array, names: Ragged, probabilities: Array, backoffs: Array, text: Array) -> int:
    """Returns the length written."""
    offsets, at = names.offsets, 0
    for i, gram in enumerate(grams):
        at = _put_number(text, at, probabilities[gram]) + 1
        text[at - 1] = 9
        for place in range(len(words)):
            start, end = offsets[words[place, i]], offsets[words[place, i] + 1]
            for done in range(0, end - start, 8):
                store8(text, at + done, load8(names.values, start + done))
            at += end - start
            text[at - 1] = 32
        if len(backoffs):
            text[at - 1] = 9
            at = _put_number(text, at, backoffs[gram]) + 1
        text[at - 1] = 10
    return at
