"""The rows of a TSV file.

A spreadsheet quotes a cell that holds a quote, a tab or a line end. Most other writers quote nothing, so a cell may
start with a stray quote. Each row is judged alone, by the header's width, so its place in the file does not matter.
"""

import csv
from collections import deque
from collections.abc import Iterator

_MOST_LINES = 10_000  # in a quoted cell


class TsvRows:
    """Like `csv.reader`. Set `width` once the header is known."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._ahead: deque[str] = deque()  # lines that were read in search of a closing quote
        self.line_num = 0
        self.width = 0

    def __iter__(self) -> "TsvRows":
        return self

    def __next__(self) -> list[str]:
        if not (line := self._next_line()):
            raise StopIteration
        self.line_num += 1
        cells = line.rstrip("\n").split("\t")
        if '"' in line and any(cell.lstrip(" ").startswith('"') for cell in cells):
            return self._quoted(line, len(cells) == self.width > 1) or cells
        return cells

    def _next_line(self) -> str:
        return self._ahead.popleft() if self._ahead else next(self._lines, "")

    def _quoted(self, line: str, full: bool) -> list[str] | None:
        """The row if its quotes are a spreadsheet's. They are not if they would join cells or rows that are `full`."""
        taken: list[str] = []

        def lines() -> Iterator[str]:
            yield line
            while len(taken) < _MOST_LINES and (more := self._next_line()):
                taken.append(more)
                if full and more.count("\t") + 1 == self.width:
                    return
                yield more

        try:
            row = next(csv.reader(lines(), delimiter="\t", strict=True, skipinitialspace=True))
        except csv.Error:
            row = None
        if row is None or (full and len(row) != self.width):
            self._ahead.extendleft(reversed(taken))
            return None
        self.line_num += len(taken)
        return row
