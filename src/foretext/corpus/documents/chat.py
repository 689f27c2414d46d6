"""WhatsApp's text export. Dates are recognised by their shape and never read, so the locale does not matter."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from foretext.corpus.documents.document import Document, Message

_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2068\u2069\ufeff"  # of direction; around dates, numbers and mentions
_DATE = rf"\d{{1,4}}[{_MARKS}]?[./-] ?\d{{1,2}}[{_MARKS}]?[./-] ?\d{{1,4}}"
_TIME = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
_STAMP = rf"[{_MARKS}]*(?:{_DATE}\D{{1,12}}{_TIME}[^\d:\[\]–-]{{,14}}|{_TIME}\D{{1,10}}{_DATE})"
# An iPhone puts the stamp in brackets, and Android puts a dash after it. A notice has no sender.
_START = re.compile(rf"[{_MARKS}]*(?:\[{_STAMP}\] |{_STAMP}\s[–-] )(?:(?P<sender>[^:\"“\n]{{1,60}}):(?: |$))?")
# What the app wrote in the place of a message. An iPhone starts each such note with a left-to-right mark.
_NOTE = re.compile(
    r"\u200e.*|<[^<>]*>|null|POLL:.*|location: http.*|[^\n]*\b(?:image|video|audio|sticker|GIF|document|card) omitted"
    r"|Missed (?:voice|video) call|This message was deleted\.?|You deleted this message\.?"
    r"|Diese Nachricht wurde gelöscht\.?|Du hast diese Nachricht gelöscht\.?|Se eliminó este mensaje\.?"
    r"|Eliminaste este mensaje\.?|Ce message a été supprimé\.?|Vous avez supprimé ce message\.?",
    re.DOTALL,
)
_ADDED = re.compile(
    r"\A\u200e?[^\n]{1,99}\.\w{2,4} \((?:file attached|Datei angehängt|archivo adjunto|fichier joint)\)"
    r"|\u200e?<[^<>\n]+ [^<>\n]+>\Z|```[^`]*```|@\u2068[^\u2068\u2069]*\u2069"
)
_STYLED = re.compile(r"(?<!\w)([*_~])(?=\S)([^*_~\n]+)(?<=\S)\1(?!\w)")


def is_chat(head: str) -> bool:
    """The first line has a stamp, and most lines that have one name a sender."""
    if not _START.match(head):
        return False
    senders = [start["sender"] for line in head.split("\n") if (start := _START.match(line))]
    return 2 * sum(map(bool, senders)) >= len(senders)


def read_chat(passages: Iterable[str], document: Document) -> Iterator[Message]:
    sender: str | None = None
    lines: list[str] = []
    size = 0
    for line in (line for passage in passages for line in passage.split("\n")[:-1]):
        if start := _START.match(line):
            if sender:
                yield _message(sender, lines)
            sender, lines, size = start["sender"], [], 0
        lines.append(line[start.end() :] if start else line)
        document.check_size(size := size + len(line) + 1, "A message in ")
    if sender:
        yield _message(sender, lines)


def _message(sender: str, lines: list[str]) -> Message:
    name = " ".join(re.sub(f"[{_MARKS}]", "", sender).split()).removeprefix("~ ")  # "~" marks one who is no contact
    return Message((name,), partial(_prose, "\n".join(lines).strip()))


def _prose(text: str) -> str:
    text = _ADDED.sub("", text).strip()
    return "" if _NOTE.fullmatch(text) else _STYLED.sub(r"\2", text) + "\n"
