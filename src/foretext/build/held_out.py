"""The file of lines that training sets aside.

Plain text does not show who wrote it, so a model records its held-out file's checksum. An existing file is replaced
only if the model that is also being replaced knows it, or if the new lines turn out the same.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

import numpy as np
from xxhash import xxh3_64

from foretext.atomic import StrPath
from foretext.build.options import TrainOptions
from foretext.corpus.marks import DOCUMENT_END, UNUSED, split_lines, without_lines
from foretext.errors import ForetextError
from foretext.model.model import open_binary
from foretext.outputs import MODEL, Output, holds_something, kind_of, occupied


class HeldOut:
    def __init__(self, options: TrainOptions, file: BinaryIO, must_equal: BinaryIO | None) -> None:
        self._options, self._file, self._must_equal = options, file, must_equal
        self.checksum = xxh3_64()

    def split(self, text: Iterable[str]) -> Iterator[str]:
        """Write a share of the lines, and yield the text with those marked as unused."""
        generator = np.random.default_rng([self._options.seed, 1])
        for passage in text:
            held, kept = split_lines(passage, self._options.held_out_share, generator)
            data = without_lines(held, UNUSED, DOCUMENT_END).encode(errors="replace")
            self._compare(data, len(data))
            self._file.write(data)
            self.checksum.update(data)
            yield kept
        self._compare(b"", 1)

    def _compare(self, data: bytes, size: int) -> None:
        if self._must_equal and self._must_equal.read(size) != data:
            raise occupied(self._must_equal.name, "the held-out text of this run or of the model that it replaces")


@contextmanager
def holding_out(output: Output, options: TrainOptions) -> Iterator[HeldOut]:
    unknown = holds_something(output.path) and not options.force and not is_earlier(output.path, options.output)
    with output.open() as file, ExitStack() as stack:
        yield HeldOut(options, file, stack.enter_context(open(output.path, "rb")) if unknown else None)


def is_earlier(path: StrPath, model: StrPath | None) -> bool:
    """Whether a file is, unchanged, what was held out from a model."""
    if model is None or kind_of(model) != MODEL:
        return False
    try:
        with open(path, "rb") as file:
            checksum = hashlib.file_digest(file, xxh3_64).hexdigest()
        return open_binary(model).container.header.get("held_out") == checksum
    except (OSError, ForetextError):
        return False
