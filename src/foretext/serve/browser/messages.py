"""Native messaging: each message is its length in four bytes of native order, and then that much JSON."""

import json
import struct
from typing import Any, BinaryIO

from foretext.errors import ForetextError

Message = dict[str, Any]
LONGEST = 4 << 20  # bytes; the longest draft that the extension learns from fits several times
_LENGTH = struct.Struct("=I")


def read_message(stream: BinaryIO) -> Message | None:
    """None once the browser has closed the stream."""
    header = stream.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    try:
        message = json.loads(stream.read(length)) if length <= LONGEST else None
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise ForetextError("This is not the extension's input. The browser starts this program; nothing else need.")
    return message


def write_message(stream: BinaryIO, message: Message) -> None:
    content = json.dumps(message).encode()
    stream.write(_LENGTH.pack(len(content)) + content)
    stream.flush()
