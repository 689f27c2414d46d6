"""Cut an ARPA file at its headings, and keep count of its lines."""

import re
from collections.abc import Iterator

from foretext.corpus.corpus import blocks
from foretext.corpus.decoding import passages
from foretext.corpus.sources import Source
from foretext.errors import ForetextError
from foretext.model.model import MAX_ORDER

_BLOCK = 4 << 20


class Sections:
    def __init__(self, source: Source) -> None:
        self.name = source.name
        self.line = 1  # the number of the next line; whoever takes a body adds its lines
        self._blocks = blocks(passages(source), _BLOCK)
        self._rest = b""

    def malformed(self, problem: str, line: int | None = None) -> ForetextError:
        return ForetextError(f"{self.name}, line {line or self.line}: {problem}. Mend it, or export the model again.")

    def body(self) -> Iterator[bytes]:
        """Blocks of lines, up to the next line that starts with a backslash."""
        while block := self._rest or next(self._blocks, b""):
            at = block.find(b"\\")
            while at > 0 and block[block.rfind(b"\n", 0, at) + 1 : at].strip():
                at = block.find(b"\\", block.index(b"\n", at))
            if at < 0:
                self._rest = b""
                yield block
            else:
                start = block.rfind(b"\n", 0, at) + 1
                self._rest = block[start:]
                yield block[:start]
                return

    def heading(self, expected: str) -> None:
        found, _, self._rest = self._rest.partition(b"\n")
        if found.strip() != expected.encode():
            raise self.malformed(f"{expected} should stand here" + ("" if found else ", but the file ends"))
        self.line += 1

    def counts(self) -> list[tuple[int, int]]:
        """Read the header. For each order: how many n-grams it claims, and on which line."""
        for block in self.body():  # anything may stand before \data\
            self.line += block.count(b"\n")
        self.heading("\\data\\")
        counts: list[tuple[int, int]] = []
        for block in self.body():
            for text in block.split(b"\n")[:-1]:
                if match := re.fullmatch(rb"\s*ngram\s+%d\s*=\s*(\d{1,18})\s*" % (len(counts) + 1), text):
                    counts.append((int(match[1]), self.line))
                elif text.strip():
                    raise self.malformed(f"'ngram {len(counts) + 1}=COUNT' or \\1-grams: should stand here")
                if len(counts) > MAX_ORDER:
                    raise self.malformed(f"the highest order that foretext reads is {MAX_ORDER}")
                self.line += 1
        if not counts:
            raise self.malformed("'ngram 1=COUNT' should stand here")
        return counts
