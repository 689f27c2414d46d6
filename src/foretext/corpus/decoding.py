"""A file's bytes in, passages of whole lines out, each line ending in a plain newline."""

import codecs
import io
import re
from collections.abc import Callable, Iterator

from foretext.corpus.sources import Source
from foretext.errors import ForetextError
from foretext.sizes import show_size

LONGEST_LINE = 200_000_000  # characters
_READ = 1 << 18
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def passages(source: Source, encoding: str = "utf-8", longest_line: int = LONGEST_LINE) -> Iterator[str]:
    with source.open() as file:
        yield from decode_passages(file.read, source.name, encoding, longest_line)


def decode_passages(
    read: Callable[[int], bytes], name: str, encoding: str, longest_line: int = LONGEST_LINE
) -> Iterator[str]:
    """A byte-order mark overrules `encoding`."""
    unfinished: list[str] = []
    length = 0
    for piece in _decoded(read, name, encoding):
        end = piece.rfind("\n") + 1
        if end:
            yield "".join([*unfinished, piece[:end]])
            unfinished, length = [], 0
        unfinished.append(piece[end:])
        length += len(piece) - end
        if length > longest_line:
            raise ForetextError(
                f"{name} has a line of over {show_size(longest_line)}, the limit with this much memory. "
                "Put each sentence or paragraph on its own line."
            )
    if length:
        yield "".join([*unfinished, "\n"])


def _decoded(read: Callable[[int], bytes], name: str, encoding: str) -> Iterator[str]:
    data = read(_READ)
    encoding = next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), encoding)
    try:
        "".encode(encoding)  # unlike a look-up, this also refuses codecs that are not for text
    except (LookupError, ValueError) as error:
        raise ForetextError(f"Unknown encoding {encoding!r}. Try --encoding utf-8, cp1252 or utf-16.") from error
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    offset = line = 0
    while True:
        try:
            piece = decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            if not offset and data.count(0) > len(data) // 1000:
                raise _binary(name) from error
            line += len(re.split(r"\r\n?|\n", error.object[: error.start].decode(error.encoding, "replace")))
            offset += len(data) - len(error.object) + error.start
            raise ForetextError(
                f"{name}, line {line}, byte {offset}: 0x{error.object[error.start]:02X} is not {encoding}. "
                "Give the file's encoding, such as --encoding cp1252, or save it as UTF-8."
            ) from error
        except UnicodeError as error:
            raise ForetextError(f"{name} is not {encoding} ({error}). Try another --encoding.") from error
        if not offset and len(_CONTROL.findall(piece[:4096])) > 0.3 * len(piece[:4096]):
            raise _binary(name)
        yield piece
        if not data:
            return
        offset, line = offset + len(data), line + piece.count("\n")
        data = read(_READ)


def _binary(name: str) -> ForetextError:
    return ForetextError(
        f"{name} is binary, not text. Export it as plain text, or leave it out. "
        "If it is UTF-16 with no byte-order mark, add --encoding utf-16-le."
    )
