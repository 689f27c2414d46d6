"""A file's bytes in, passages of whole lines out, each line ending in a plain newline."""

import codecs
import io
import re
from collections.abc import Callable, Generator, Iterable, Iterator

from foretext.corpus.sources import Source
from foretext.errors import ChoiceNeeded, ForetextError
from foretext.sizes import show_size

LONGEST_LINE = 200_000_000  # characters
PIECE = 1 << 18  # how much is read at a time
# What an error offers: Western, Central European, Cyrillic, Greek, Turkish, Hebrew and Arabic Windows, and old Macs
_ENCODINGS = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman", "utf-8")
_NOT_TEXT = {
    b"%PDF-": "a PDF. Name it .pdf",
    b"PK\x03\x04": "a zip, or a document in one. Name it .zip or .docx, or save it as .docx or plain text",
    b"\x1f\x8b": "compressed. Add .gz to its name, or unpack it",
    b"\xd0\xcf\x11\xe0": "an old or locked Office file. Save it as .docx or plain text",
}
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def passages(source: Source, encoding: str = "utf-8", longest_line: int = LONGEST_LINE) -> Generator[str, None, None]:
    with source.open() as file:
        yield from decode_passages(file.read, source.name, encoding, longest_line)


def decode_passages(
    read: Callable[[int], bytes], name: str, encoding: str, longest_line: int = LONGEST_LINE
) -> Iterator[str]:
    """A byte-order mark overrules `encoding`."""
    return whole_lines(_decoded(read, name, encoding), name, longest_line)


def whole_lines(pieces: Iterable[str], name: str, longest_line: int) -> Iterator[str]:
    unfinished: list[str] = []
    length = 0
    for piece in pieces:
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
    data = read(PIECE)
    if hidden := next((what for start, what in _NOT_TEXT.items() if data.startswith(start)), None):
        raise ForetextError(f"{name} is not plain text, but {hidden}.")
    if data.startswith(_PICTURES):
        raise ForetextError(f"{name} is binary: a picture, not text. Give a file that has text in it.")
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
                raise _binary(name, data) from error
            line += len(re.split(r"\r\n?|\n", error.object[: error.start].decode(error.encoding, "replace")))
            offset += len(data) - len(error.object) + error.start
            problem = f"{name}, line {line}, byte {offset}: 0x{error.object[error.start]:02X} is not {encoding}."
            others = [each for each in _ENCODINGS if each != encoding]
            fix = "Give the file's encoding, such as --encoding cp1252, or save it as UTF-8."
            raise ChoiceNeeded(problem, "encoding", others, fix) from error
        except UnicodeError as error:
            raise ForetextError(f"{name} is not {encoding} ({error}). Try another --encoding.") from error
        if not offset and len(_CONTROL.findall(piece[:4096])) > 0.3 * len(piece[:4096]):
            raise _binary(name, data)
        yield piece
        if not data:
            return
        offset, line = offset + len(data), line + piece.count("\n")
        data = read(PIECE)


def _binary(name: str, data: bytes) -> ForetextError:
    """UTF-16 shows itself by its spaces and line ends, but only its owner can say that it is."""
    head = data[:4096]
    if sum(map(head.count, (b" \0", b"\0 ", b"\n\0", b"\0\n"))) > len(head) / 50:
        problem = f"{name} is binary, or UTF-16 with no byte-order mark."
        return ChoiceNeeded(problem, "encoding", ["utf-16-le", "utf-16-be"], "If it is text, add --encoding utf-16-le.")
    return ForetextError(f"{name} is binary, not text. Export it as plain text.")
