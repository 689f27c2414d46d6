"""What word processors save: .docx and RTF."""

import io
import re
from typing import Any

from foretext.corpus.archives import Archive
from foretext.corpus.decoding import PIECE
from foretext.corpus.documents.document import Document
from foretext.corpus.documents.wrapping import LIST_MARKER

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Tracked changes that took text away, and the second copy of each text box, which is for old readers
_GONE = (f"{_WORD}del", f"{_WORD}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_NOT_PROSE = re.compile(r"source ?code|code(?: ?block)?|.*preformatted.*|macro ?text|(?:toc|contents) ?\d", re.I)
_RTF_LINK = re.compile(r'HYPERLINK\s+"')


def read_docx(document: Document) -> str:
    """Only the body is unpacked: pictures may be large, and the other parts are headers, notes and comments."""
    from docx.oxml import parse_xml
    from lxml.etree import strip_elements

    data = document.data()
    with document.parsing("a Word document"):
        archive = Archive(lambda: io.BytesIO(data))
        part = next((name for name in archive.members if re.fullmatch(r"word/document\d*\.xml", name)), None)
        if part is None:
            raise ValueError("it has no body")
        document.check_size(archive.members[part].file_size)
        with archive.open(part, document.source.name) as file:
            body = parse_xml(b"".join(iter(lambda: file.read(PIECE), b"")))  # Reading stops at the stated size.
        strip_elements(body, *_GONE)
        # Runs lie within links, insertions and fields too. A text box puts whole paragraphs within a run.
        texts: dict[Any, list[str]] = {paragraph: [] for paragraph in body.iter(f"{_WORD}p")}
        for run in body.iter(f"{_WORD}r"):
            texts[next(run.iterancestors(f"{_WORD}p"))].append(run.text)
        return "".join(
            "".join(runs) + "\n" for each, runs in texts.items() if not _NOT_PROSE.fullmatch(each.style or "")
        )


def read_rtf(document: Document) -> str:
    from striprtf.striprtf import rtf_to_text

    rtf = document.decode(document.data()).lstrip()
    with document.parsing("RTF"):
        if rtf and not rtf.startswith("{\\rtf"):
            raise ValueError("it does not start as RTF does")
        # striprtf would print each link's address, and a bar after each cell of a table.
        rtf = re.sub(r"(?<!\\)\\(?:nest)?cell\b", r"\\par", _RTF_LINK.sub('"', rtf))
        text: str = rtf_to_text(rtf, errors="replace")  # type: ignore[no-untyped-call]
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF spells an emoji in two halves
    return "".join(_unlisted(line) + "\n" for line in text.splitlines())


def _unlisted(line: str) -> str:
    """A tab follows the marker of a list that the program numbered."""
    marker = LIST_MARKER.match(line)
    return line[marker.end() :] if marker and "\t" in marker[0].lstrip() else line
