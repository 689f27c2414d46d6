"""PDF, which has no paragraphs: only pieces of text, each at a place on a page."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import hypot
from statistics import median_low
from typing import Any

from pypdf import PageObject, PdfReader, apply_configuration

from foretext.corpus.documents.document import Document
from foretext.corpus.documents.hyphens import soften_hyphens
from foretext.corpus.documents.wrapping import unwrap
from foretext.errors import ForetextError

_MARGIN = 0.1  # of a page's height, at its top and at its bottom
_STREAM = 75_000_000  # pypdf's own limit on an unpacked part of the file
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PAGE_NUMBER = re.compile(r"\W*(?:\w{1,6}\W+)?0(?:\W+(?:\w{1,3}\W+)?0)?\W*")  # with each number as 0: "Page 0 of 0"

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # It warns of every flaw that it works round.


@dataclass
class Line:
    text: str
    y: float
    size: float
    in_margin: bool
    reach: float = 0  # how far to the right its text could extend, at most

    def __len__(self) -> int:
        return len(self.text)

    @property
    def shape(self) -> str:
        return re.sub(r"\d+", "0", self.text.strip())


def read_pdf(document: Document) -> str:
    data = document.data()
    with document.parsing("a PDF"), apply_configuration(zlib_maximum_output_length=min(document.largest, _STREAM)):
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise ForetextError(f"{document.source.name} needs a password to open. Save a copy that has none.")
        lines = list(document.limited(line for page in reader.pages for line in _lines(page)))
    if not lines:
        raise ForetextError(f"{document.source.name} has no text, only pictures. Give it text with an OCR program.")
    repeats = Counter(line.shape for line in lines if line.in_margin)
    body = [line for line in lines if not (line.in_margin and (repeats[line.shape] > 1 or _is_page_number(line)))]
    return unwrap(soften_hyphens(list(_spaced(body))), proportional=True)


def _is_page_number(line: Line) -> bool:
    return len(line) < 30 and bool(_PAGE_NUMBER.fullmatch(line.shape))


def _lines(page: PageObject) -> list[Line]:
    """Each cell of a table is a line of its own."""
    lines: list[Line] = []
    bottom, height = float(page.mediabox.bottom), float(page.mediabox.height)
    ended = True

    def visit(text: str, outer: Any, inner: Any, _font: Any, font_size: float) -> None:
        nonlocal ended
        x, y = (inner[4] * outer[axis] + inner[5] * outer[2 + axis] + outer[4 + axis] for axis in (0, 1))
        size = font_size * hypot(inner[2], inner[3]) * hypot(outer[2], outer[3])
        for number, piece in enumerate(text.translate(_LIGATURES).split("\n")):
            ended = ended or number > 0
            if piece.strip() and (ended or x > lines[-1].reach):
                lines.append(Line("", y, size, not _MARGIN * height < y - bottom < (1 - _MARGIN) * height))
                ended = False
            if not ended:
                lines[-1].text += piece
                lines[-1].reach = max(lines[-1].reach, x + (len(piece) + 2) * size)

    page.extract_text(visitor_text=visit)
    return lines


def _spaced(lines: list[Line]) -> Iterator[str]:
    """The lines' text, with a blank line wherever they lie further apart than usual, or the type changes size."""
    steps = [(line.y - following.y, following.text.lstrip()[0].islower()) for line, following in pairwise(lines)]
    usual = median_low([step for step, continues in steps if continues and step > 0] or [0])
    for line, following in zip(lines, lines[1:] + lines[-1:], strict=True):
        yield line.text
        if 0 < 1.25 * usual < line.y - following.y or abs(line.size - following.size) > 0.15 * line.size:
            yield ""
