"""HTML and Markdown."""

import re
from collections.abc import Mapping

from lxml import etree

from foretext.corpus.documents.document import Document
from foretext.errors import ForetextError

_NOT_PROSE = frozenset(
    "head title script style template noscript nav footer pre svg math select button textarea iframe object rt".split()  # noqa: SIM905
)
_BLOCKS = frozenset(
    """address article aside blockquote br caption center dd details div dl dt figcaption figure footer form h1 h2 h3
    h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
_INVISIBLE = re.compile(r"display:\s*none|mso-list:\s*ignore", re.IGNORECASE)  # the second is Word's list marker
_FURNITURE = {"footnote-ref", "footnote-backref", "footnote-back", "gmail_signature", "moz-signature"}
_CHARSET = re.compile(rb"<meta[^<>]+charset=[\"']?([\w-]+)", re.IGNORECASE)
_MARK_COST = 30  # Parsing a mark of Markdown takes the memory of this many characters of prose.
_BROWSER_CHARSETS = {"iso-8859-1": "cp1252", "us-ascii": "cp1252", "utf-16": "utf-8", "unicode": "utf-8"}


def read_html(document: Document) -> str:
    """The page's own declaration takes the place of the default encoding, and means what it does to a browser."""
    data = document.data()
    if document.encoding == "utf-8" and (declared := _CHARSET.search(data, 0, 4096)):
        charset = declared[1].decode().lower()
        document = document._replace(encoding=_BROWSER_CHARSETS.get(charset, charset))
    with document.parsing("HTML"):
        return html_prose(document.decode(data))


def read_md(document: Document) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    markdown = MarkdownIt().enable(["table", "strikethrough"])
    markdown.use(front_matter_plugin).use(footnote_plugin).use(tasklists_plugin)
    text = document.decode(document.data())
    if _MARK_COST * sum(map(text.count, "\n*_[|`<>-")) > document.largest:
        raise ForetextError(
            f"{document.source.name} has too much markup to parse in this much memory. Split it, or add --format text."
        )
    with document.parsing("Markdown"):
        return html_prose(markdown.render(text))


def html_prose(html: str, *, mail: bool = False) -> str:
    """In `mail`, each quotation becomes a line of ">", as in plain text."""
    parser = etree.HTMLParser(target=_Prose(mail), encoding="utf-8", huge_tree=True)
    parser.feed(html.encode(errors="replace") + b"\n")
    return "".join(" ".join(line.split()) + "\n" for line in parser.close().split("\n") if line.strip())


class _Prose:
    """Takes lxml's events, which are balanced however the page is written. No tree is built."""

    def __init__(self, mail: bool) -> None:
        self._mail = mail
        self._pieces: list[str] = []
        self._skipping = 0  # the depth within an element that is not prose

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        quoted = self._mail and tag == "blockquote"
        if tag in _BLOCKS and not self._skipping:
            self._pieces.append("\n>\n" if quoted else "\n")
        if self._skipping or quoted or tag in _NOT_PROSE or _is_furniture(attributes):
            self._skipping += 1

    def end(self, tag: str) -> None:
        self._skipping = max(self._skipping - 1, 0)
        if tag in _BLOCKS and not self._skipping:
            self._pieces.append("\n")

    def data(self, text: str) -> None:
        if not self._skipping:
            self._pieces.append(text.replace("\n", " "))

    def close(self) -> str:
        return "".join(self._pieces)


def _is_furniture(attributes: Mapping[str, str]) -> bool:
    return (
        "hidden" in attributes
        or attributes.get("title") in ("header", "footer")  # of the page, from LibreOffice
        or bool(_INVISIBLE.search(attributes.get("style", "")))
        or not _FURNITURE.isdisjoint(attributes.get("class", "").split())
    )
