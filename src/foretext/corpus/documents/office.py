"""What word processors save: .docx and RTF."""

import io
import re
from collections.abc import Iterator
from typing import Any

from foretext.corpus.archives import Archive
from foretext.corpus.decoding import PIECE
from foretext.corpus.documents.document import Document
from foretext.corpus.documents.wrapping import LIST_MARKER
from foretext.errors import ForetextError

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
# Tracked changes that took text away, and the second copy of each text box, which is for old readers
_GONE = (f"{_WORD}del", f"{_WORD}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_NOT_PROSE = re.compile(r"source ?code|code(?: ?block)?|.*preformatted.*|macro ?text|(?:toc|contents) ?\d", re.I)
_RTF_LINK = re.compile(r'HYPERLINK\s+"')
_RTF_TOKEN = re.compile(r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+", re.DOTALL)
_RTF_HIDING = ("v", "deleted", "mvf")  # hidden, deleted and moved away
_RTF_CHARACTER = re.compile(r"u|tab|line|bullet|e[mn]dash|(?:e[mn]|qm)space|[lr](?:dbl)?quote")


def read_docx(document: Document) -> str:
    """Only the body and styles are unpacked: pictures may be large, and the rest is headers, notes and comments."""
    from lxml.etree import strip_elements

    data = document.data()
    with document.parsing("a Word document"):
        archive = Archive(lambda: io.BytesIO(data))
        body = _part(document, archive, "document")
        if body is None or body.tag != f"{_WORD}document":
            raise ValueError("it has no body")
        strip_elements(body, *_GONE)
        if body.find(f".//{_WORD}altChunk") is not None:
            raise ForetextError(
                f"{document.source.name} has text in an embedded document. Open it in Word, and save it again."
            )
        styles = _styles_hiding(_part(document, archive, "styles"))
        # Runs lie within links, insertions and fields too. A text box puts whole paragraphs within a run.
        texts: dict[Any, list[str]] = {paragraph: [] for paragraph in body.iter(f"{_WORD}p")}
        for run in body.iter(f"{_WORD}r"):
            paragraph = next(run.iterancestors(f"{_WORD}p"))
            hidden = _vanishes(run)
            if hidden is None:
                hidden = bool(styles) and not styles.isdisjoint([run.style, paragraph.style])
            if not hidden:
                texts[paragraph].append(run.text)
        return "".join(
            "".join(runs) + "\n" for each, runs in texts.items() if not _NOT_PROSE.fullmatch(each.style or "")
        )


def _part(document: Document, archive: Archive, kind: str) -> Any:
    """The root of an XML part, or None. The text of Strict Open XML differs only in its namespace."""
    from docx.oxml import parse_xml

    part = next((name for name in archive.members if re.fullmatch(rf"word/{kind}\d*\.xml", name)), None)
    if part is None:
        return None
    document.check_size(archive.members[part].file_size)
    with archive.open(part, document.source.name) as file:
        xml = b"".join(iter(lambda: file.read(PIECE), b""))  # Reading stops at the stated size.
    return parse_xml(xml.replace(_STRICT, _WORD.strip("{}").encode()))


def _vanishes(element: Any) -> bool | None:
    """Whether a run or a style hides its text, or None if it does not say."""
    vanish = element.find(f"{_WORD}rPr/{_WORD}vanish")
    return None if vanish is None else vanish.get(f"{_WORD}val") not in ("0", "false", "off")


def _styles_hiding(part: Any) -> set[str]:
    """The styles that hide their text, and those that inherit this."""
    found: list[str] = []
    heirs: dict[str, list[str]] = {}
    for style in [] if part is None else part.iterfind(f"{_WORD}style[@{_WORD}styleId]"):
        name, hidden, parent = style.get(f"{_WORD}styleId"), _vanishes(style), style.find(f"{_WORD}basedOn")
        if hidden:
            found.append(name)
        elif hidden is None and parent is not None:
            heirs.setdefault(parent.get(f"{_WORD}val"), []).append(name)
    hiding = set()
    while found:
        hiding.add(name := found.pop())
        found += heirs.pop(name, [])
    return hiding


def read_rtf(document: Document) -> str:
    from striprtf.striprtf import rtf_to_text

    rtf = document.decode(document.data()).lstrip()
    with document.parsing("RTF"):
        if rtf and not rtf.startswith("{\\rtf"):
            raise ValueError("it does not start as RTF does")
        # striprtf would print each link's address, and a bar after each cell of a table.
        rtf = re.sub(r"(?<!\\)\\(?:nest)?cell\b", r"\\par", _RTF_LINK.sub('"', rtf))
        text: str = rtf_to_text("".join(_shown(rtf)), errors="replace")  # type: ignore[no-untyped-call]
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF spells an emoji in two halves
    return "".join(_unlisted(line) + "\n" for line in text.splitlines())


def _shown(rtf: str) -> Iterator[str]:
    """The RTF without its hidden and deleted characters, which striprtf would print. Its structure stays."""
    groups: list[frozenset[str]] = [frozenset()]  # for each open group, the properties that hide its text
    for token in _RTF_TOKEN.finditer(rtf):
        word = token["word"]
        if token[0] == "{":
            groups.append(groups[-1])
        elif token[0] == "}":
            if len(groups) > 1:
                groups.pop()
        elif word == "plain":
            groups[-1] = frozenset()
        elif word in _RTF_HIDING:
            groups[-1] = groups[-1] - {word} if token["number"] == "0" else groups[-1] | {word}
        elif groups[-1] and (_RTF_CHARACTER.fullmatch(word) if word else token[0] != r"\*"):
            continue
        yield token[0]


def _unlisted(line: str) -> str:
    """A tab follows the marker of a list that the program numbered."""
    marker = LIST_MARKER.match(line)
    return line[marker.end() :] if marker and "\t" in marker[0].lstrip() else line
