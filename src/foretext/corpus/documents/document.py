"""What every reader of documents takes and gives."""

import io
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from foretext.corpus.decoding import PIECE, decode_passages
from foretext.corpus.documents.omissions import Omissions
from foretext.corpus.sources import Source
from foretext.errors import ForetextError
from foretext.sizes import show_size

Piece = TypeVar("Piece", bound=Sized)


class Message(NamedTuple):
    sender: tuple[str, ...]  # their name, their address, or both
    prose: str


class Document(NamedTuple):
    source: Source
    encoding: str
    largest: int  # the most bytes to hold at once: of a file, of the text unpacked from it, or of one message
    omissions: Omissions  # The reader adds what it leaves out.

    def data(self) -> bytes:
        with self.source.open() as file:
            return b"".join(self.limited(iter(lambda: file.read(PIECE), b"")))

    def decode(self, data: bytes) -> str:
        return "".join(decode_passages(io.BytesIO(data).read, self.source.name, self.encoding, self.largest))

    def limited(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        size = 0
        for piece in pieces:
            self.check_size(size := size + len(piece))
            yield piece

    def check_size(self, size: int, what: str = "") -> None:
        if size > self.largest:
            raise ForetextError(
                f"{what}{self.source.name} holds over {show_size(self.largest)}, the limit with this much memory. "
                "Split it, or save it as plain text."
            )

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """On a damaged file, a parser may raise anything."""
        try:
            yield
        except (ForetextError, MemoryError):
            raise
        except Exception as error:
            cause = " ".join(str(error).split())[:80] or type(error).__name__
            raise ForetextError(
                f"Cannot read {self.source.name} as {kind} ({cause}). It is damaged, locked or misnamed: save it again."
            ) from error
