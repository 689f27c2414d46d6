"""An editor's document, as a list of lines.

pygls's own class is not used: it also ends lines at form feed and U+2028, which editors do not, and it copies the
whole text at every key press.
"""

import re

from lsprotocol.types import Position, Range, TextDocumentContentChangeEvent, TextDocumentContentChangePartial

_LINE_END = re.compile(r"\r\n?|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}  # and bytes in a unit


class Document:
    """Positions count units of `encoding`; columns count code points."""

    def __init__(self, text: str, encoding: str, version: int = 0, language: str = "text") -> None:
        self.lines, self.version, self.language = _LINE_END.split(text), version, language
        self.last_change = (0, 0)  # the row and column of its end, where the writer's cursor most likely is
        self._codec, self._width = _CODECS[encoding]

    def apply(self, change: TextDocumentContentChangeEvent) -> None:
        if isinstance(change, TextDocumentContentChangePartial):
            (first, start), (last, end) = self.locate(change.range.start), self.locate(change.range.end)
            new = _LINE_END.split(change.text)
            new[0] = self.lines[first][:start] + new[0]
            self.last_change = (first + len(new) - 1, len(new[-1]))
            new[-1] += self.lines[last][end:]
            self.lines[first : last + 1] = new
        else:
            self.lines, self.last_change = _LINE_END.split(change.text), (0, 0)

    def locate(self, position: Position) -> tuple[int, int]:
        """The row and column. A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        line = self.lines[position.line]
        if line.isascii():
            return position.line, min(position.character, len(line))
        before = self._encode(line[: position.character])[: position.character * self._width]
        return position.line, len(before.decode(self._codec, "ignore"))

    def position(self, row: int, column: int) -> Position:
        line = self.lines[row]
        return Position(row, column if line.isascii() else self._units(line[:column]))

    def span(self, row: int, line: str, start: int, end: int) -> Range:
        """The range between two columns of a row whose text is `line`."""
        return Range(Position(row, self._units(line[:start])), Position(row, self._units(line[:end])))

    def _units(self, text: str) -> int:
        return len(self._encode(text)) // self._width

    def _encode(self, text: str) -> bytes:
        return text.encode(self._codec, "replace")  # half of a surrogate pair becomes one unit
