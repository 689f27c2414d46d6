"""Documents in, their prose out: a paragraph a line. Each library is imported only when its format is read."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

# format: the module that has its `read_FORMAT`, which takes a Document and gives text, or else messages
PROSE = {"docx": "office", "rtf": "office", "pdf": "pdf", "html": "markup", "md": "markup"}
MAIL = {"eml": "mail", "mbox": "mail"}


def reader(kind: str) -> Callable[..., Any]:
    read: Callable[..., Any] = getattr(import_module(f"{__name__}.{(PROSE | MAIL)[kind]}"), f"read_{kind}")
    return read
