"""Which format a file has. Its suffix says; its first lines can only reveal a table, a chat or a wrong suffix."""

import re

from foretext.corpus.documents.chat import is_chat
from foretext.corpus.sources import Source
from foretext.corpus.tables import hidden_table
from foretext.errors import ChoiceNeeded

HEAD = 65536  # characters at the start of a file that are looked at
TABLES = ("csv", "tsv", "jsonl")
FORMATS = ("text", *TABLES, "docx", "pdf", "html", "md", "rtf", "eml", "mbox", "whatsapp")
_SUFFIXES = {
    **{f".{name}": name for name in FORMATS if name not in ("text", "whatsapp")},
    ".tab": "tsv",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".htm": "html",
    ".xhtml": "html",
    ".markdown": "md",
}
_HEADER = r"[\w-]+:.*\n(?:[ \t].*\n)*"
_MAIL = rf"(?:{_HEADER}){{,60}}?(?:mime-version|message-id|content-type|received|delivered-to):"
_DISGUISED = {
    "rtf": ("RTF", r"\{\\rtf"),
    "html": ("HTML", r"(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html[\s>]|head>|body[\s>])"),
    "mbox": ("a mailbox", rf"From .*\n(?:{_MAIL}|(?:{_HEADER}){{,60}}?from:)"),
    "eml": ("an e-mail message", _MAIL),
}


def by_suffix(source: Source) -> str | None:
    if source.name.replace("\\", "/").lower().endswith(".mbox/mbox"):  # as Apple Mail exports one
        return "mbox"
    return _SUFFIXES.get(source.suffix)


def by_content(source: Source, head: str, column: str | None) -> str:
    """For a suffix such as .txt, which says little."""
    head = head[:HEAD].lstrip()
    for kind, (description, start) in _DISGUISED.items():
        if re.match(start, head, re.IGNORECASE):
            fix = f"Add --format {kind} to read its prose, or --format text to read it whole."
            raise ChoiceNeeded(f"{source.name} is {description}, not plain text.", "format", [kind, "text"], fix)
    if is_chat(head):
        return "whatsapp"
    return hidden_table(head, column, source.suffix) or "text"
