"""HTML and Markdown."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from lxml import etree

from foretext.corpus.documents.document import Document
from foretext.errors import ForetextError

if TYPE_CHECKING:
    from markdown_it.token import Token

# <head> is not listed, since the parser leaves prose in it when a page has no <body>.
_NOT_PROSE = frozenset(
    """button del footer iframe math nav noembed noframes noscript object pre rt script select style svg template
    textarea title xml""".split()  # noqa: SIM905
)
_BLOCKS = frozenset(
    """address article aside blockquote br caption center dd details div dl dt figcaption figure footer form h1 h2 h3
    h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905
# "mso-list: ignore" is Word's list marker, and "mso-hide: all" its hidden text.
_INVISIBLE = re.compile(r"display:\s*none|visibility:\s*hidden|mso-list:\s*ignore|mso-hide:\s*all", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-z][\w-]*)", re.IGNORECASE)
_PAGE_END = re.compile(r"</html\s*>", re.IGNORECASE)
_LINE_OPENER = re.compile(r"^([ \t>*+\d.)-]*)<(!--|\?|!\[CDATA\[|[a-z][\w-]*(?=[\s>]))", re.IGNORECASE | re.MULTILINE)
_CLOSERS = {"!--": "-->", "?": "?>", "![cdata[": "]]>"} | {tag: f"</{tag}" for tag in [*_NOT_PROSE, "plaintext", "xmp"]}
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
        env: dict[str, object] = {}
        blocks = markdown.parse(_escape_open_blocks(text), env)
        for block in blocks:
            _escape_open_tags(block.children or [])
        return html_prose(markdown.renderer.render(blocks, markdown.options, env))


def _escape_open_blocks(text: str) -> str:
    """A line that starts with "<script>" or "<!--" would hide all that follows. If nothing closes it, it is text."""
    last = dict.fromkeys(_CLOSERS, -1)
    for opener, closer in _CLOSERS.items():
        for match in re.finditer(re.escape(closer), text, re.IGNORECASE):
            last[opener] = match.start()

    def escape(match: re.Match[str]) -> str:
        return f"{match[1]}\\<{match[2]}" if last.get(match[2].lower(), len(text)) < match.start() else match[0]

    return _LINE_OPENER.sub(escape, text)


def _escape_open_tags(tokens: Sequence["Token"]) -> None:
    """A tag that its own paragraph does not close is being written about, so it is text."""
    unclosed: defaultdict[str, list[Token]] = defaultdict(list)
    for token in tokens:
        if token.type == "html_inline" and (tag := _TAG.match(token.content)):
            name = tag[2].lower()
            if tag[1]:
                del unclosed[name][-1:]
            elif name not in _VOID and (name in _NOT_PROSE or name not in _BLOCKS):  # <li> and <p> need no end tag.
                unclosed[name].append(token)
    for token in chain.from_iterable(unclosed.values()):
        if not token.content.endswith("/>"):
            token.type = "text"


def html_prose(html: str) -> str:
    parser = etree.HTMLParser(target=_Prose(), encoding="utf-8", huge_tree=True)
    # A browser reads on after </html>, where the older libxml2 in lxml's wheels for Windows would stop.
    parser.feed(_PAGE_END.sub("", html).encode(errors="replace") + b"\n")
    return "".join(" ".join(line.split()) + "\n" for line in parser.close().split("\n") if line.strip())


class _Prose:
    """Takes lxml's events, which are balanced however the page is written. No tree is built."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._skipping = 0  # the depth within an element that is not prose

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _BLOCKS and not self._skipping:
            self._pieces.append("\n")
        if self._skipping or tag in _NOT_PROSE or _is_furniture(attributes):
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
