"""Cut an ARPA file at its headings, and keep count of its lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from foretext.corpus.corpus import blocks
from foretext.corpus.decoding import passages
from foretext.corpus.sources import Source
from foretext.errors import ForetextError
from foretext.model.base import DAMAGE, MAX_ORDER
from foretext.model.container import MAGIC, not_a_model
from foretext.outputs import ARPA_COMMENT
from foretext.text.tokenizer import Tokenizer

_BLOCK = 4 << 20
_PREAMBLE = 1 << 20  # the most bytes that may stand before \data\
_DATA = re.compile(rb"(?:^|[\r\n])(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[ \t]*\\data\\[ \t]*[\r\n]")
_FROM_IRSTLM = "Make ARPA of it with `compile-lm --text=yes IN OUT.arpa`."
# What other toolkits' files start with. IRSTLM's text formats look like ARPA, but their numbers mean something else.
_OTHER_FORMATS = {
    b"mmap lm http://kheafield.com/code": "is a KenLM binary, which only KenLM reads. Open the ARPA file that it was "
    "built from, or train on its text with `foretext train --pretokenized`.",
    b"iARPA": f"is in IRSTLM's intermediate format, iARPA. {_FROM_IRSTLM}",
    b"qARPA": f"is in IRSTLM's quantised format, qARPA. {_FROM_IRSTLM}",
    b"blmt": f"is an IRSTLM binary. {_FROM_IRSTLM}",
    b"Qblmt": f"is an IRSTLM binary. {_FROM_IRSTLM}",
    b"Trie Language Model": "is a Sphinx binary. Convert it with `sphinx_lm_convert -i IN -o OUT -ofmt arpa`.",
    MAGIC: "is a compressed foretext model. Unpack it first.",
}


def _need_arpa(source: Source) -> None:
    """A file is known by its content, as toolkits name ARPA .arpa, .lm, .3bo and more."""
    with source.open() as file:
        head = file.read(_PREAMBLE).replace(b"\0", b"")  # without its zeros, ASCII reads the same in UTF-16
    start = head.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    for magic, advice in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise ForetextError(f"{source.name} {advice}")
    if not _DATA.search(head):
        raise not_a_model(source.name)


def _passages(source: Source, encoding: str) -> Iterator[str]:
    try:
        yield from passages(source, encoding)
    except ForetextError as error:
        if isinstance(error.__cause__, UnicodeError):
            raise ForetextError(f"{error} For ARPA, --encoding is an option of `foretext convert`.") from error
        raise


class Sections:
    def __init__(self, source: Source, encoding: str) -> None:
        _need_arpa(source)
        self.name = source.name
        self.line = 1  # the number of the next line; whoever takes a body adds its lines
        # Fields of the model's header. A comment of ours replaces these.
        self.fields: dict[str, Any] = {"reading": Tokenizer(pretokenized=True).to_json(), "options": {}}
        self._blocks = blocks(_passages(source, encoding), _BLOCK)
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

    def _skip_preamble(self) -> None:
        """Anything may stand before \\data\\. The CMU toolkit describes the format there, headings and all."""
        block = next(self._blocks, b"")
        if not (found := re.search(rb"^[ \t]*\\data\\[ \t]*$", block, re.MULTILINE)):
            raise not_a_model(self.name)
        for line in block[: found.start()].split(b"\n")[:-1]:
            if line.startswith(ARPA_COMMENT + b"{"):
                self._read_comment(line.removeprefix(ARPA_COMMENT))
            self.line += 1
        self._rest = block[found.start() :]

    def _read_comment(self, text: bytes) -> None:
        try:
            fields = json.loads(text)
            reading = Tokenizer.from_json(fields["reading"]).to_json()
            self.fields = {"reading": reading, "folded": int(fields["folded"]), "options": dict(fields["options"])}
        except (*DAMAGE, RecursionError) as error:
            raise self.malformed("foretext's comment on the tokeniser is damaged") from error

    def counts(self) -> list[tuple[int, int]]:
        """Read the header. For each order: how many n-grams it claims, and on which line."""
        self._skip_preamble()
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
