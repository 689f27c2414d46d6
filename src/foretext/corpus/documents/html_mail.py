"""An HTML mail as the plain text that `quotation` reads, in which each quotation is a line that starts with ">"."""

import re

from lxml import etree

from foretext.corpus.documents.attribution import EARLIER_MESSAGE
from foretext.corpus.documents.markup import html_prose
from foretext.corpus.documents.omissions import Omissions, Reason

# These are classes and ids. A program may put a prefix before them, as Yahoo's "ydp1a2byahoo_quoted".
_CONTAINER = re.compile(r"yahoo_quoted|moz-forward-container|protonmail_quote|zmail_extra|OLK_SRC_BODY_SECTION")
_OUTLOOK_HEADER = re.compile(r"divRplyFwdMsg|mail-editor-reference-message-container")  # The message follows it.
_SIGNATURE = re.compile(r"gmail_signature|moz-signature|ms-outlook-mobile-signature")
_NO_BORDER = re.compile(r"border:\s*(?:none|0|medium)")


def mail_text(html: str, omissions: Omissions) -> str:
    root = etree.fromstring(html.encode(errors="replace") + b"\n", etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return ""
    pending = [root]
    while pending:
        element = pending.pop()
        names = f"{element.get('class', '')} {element.get('id', '')}"
        if _OUTLOOK_HEADER.search(names):
            omissions.add(Reason.QUOTED, _words(element))
            _replace(element, EARLIER_MESSAGE)
        elif _CONTAINER.search(names) or _is_quotation(element):
            _replace(element, "> " + _words(element))
        elif _SIGNATURE.search(names):
            omissions.add(Reason.SIGNATURE, _words(element))
            _replace(element, "")
        else:
            pending.extend(element.iterchildren("*"))
    return html_prose(etree.tostring(root, encoding="unicode", method="html"))


def _is_quotation(element: etree._Element) -> bool:
    """An editor's indent button makes a blockquote too, but switches its border off."""
    style = element.get("style", "").lower()
    indent = _NO_BORDER.search(style) and "border-left" not in style and "quote" not in element.get("class", "")
    return element.get("type") == "cite" or (element.tag == "blockquote" and not indent)


def _words(element: etree._Element) -> str:
    return " ".join(map(str, element.itertext()))


def _replace(element: etree._Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "div", text
