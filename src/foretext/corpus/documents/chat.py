"""WhatsApp's text export. Dates are recognised by their shape and never read, so the locale does not matter."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from foretext.corpus.documents.document import Document, Message
from foretext.corpus.documents.omissions import Reason, count_words

_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2068\u2069\ufeff"  # of direction; around dates, numbers and mentions
_DATE = rf"\d{{1,4}}[{_MARKS}]?[./-] ?\d{{1,2}}[{_MARKS}]?[./-] ?\d{{1,4}}"
_TIME = r"\d{1,2}(?:[:.]\d\d(?:[:.]\d\d)?|\s?h\s?\d\d(?:\s?min\s?\d\d\s?s)?)"
_STAMP = rf"[{_MARKS}]*(?:{_DATE}\D{{1,12}}{_TIME}[^\d:\[\]–-]{{,14}}|{_TIME}\D{{1,10}}{_DATE})"
# A name may hold a nickname in quotes. A colon within quotes belongs to a notice, such as one of a new subject.
_SENDER = r"(?:[^:\"“„«\n]|\"[^:\"\n]*\"|[“„«][^:“„«”»\n]*[”“»]){1,60}"
# An iPhone puts the stamp in brackets, and Android puts a dash after it. A notice has no sender.
_START = re.compile(rf"[{_MARKS}]*(?:\[{_STAMP}\]\s|{_STAMP}\s[–-]\s)(?:(?P<sender>{_SENDER}):(?:\s|$))?")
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
    r"|\A\u200e?[A-Z]{3}-\d{8}-WA\d+\.\w+ \([^()\n]+\)"
    r"|\u200e?<[^<>\n]+ [^<>\n]+>\Z|```[^`]*```|@\u2068[^\u2068\u2069]*\u2069"
)
# An iPhone's note of an attachment follows its caption, or a document's name.
_ATTACHMENT = re.compile(r"(?:\A[^\n\u200e]{1,99}\.\w{2,4} • |\A\S+\.\w{2,4} )?\u200e[^\n]{,300}\Z")
_ENCRYPTION = re.compile(r"end-to-end|Ende-zu-Ende|de bout en bout|de extremo a extremo")
_STYLED = re.compile(r"(?<!\w)([*_~])(?=\S)([^*_~\n]+)(?<=\S)\1(?!\w)")


def is_chat(head: str) -> bool:
    """Most lines with a stamp come from a sender or are notices about one.

    A diary has stamps and colons too, but what stands before its colons is seldom a name and does not recur.
    """
    lines = head.split("\n")
    if not any(map(_START.match, lines[:4])):
        return False
    starts = [start for line in lines if (start := _START.match(line))]
    counts = Counter(start["sender"] for start in starts if start["sender"])
    if not _START.match(head) and (len(counts) < 2 or 2 * len(starts) < sum(map(bool, lines))):
        return False  # A chat may have a title, but a letter may also quote a few lines of one.
    if counts and _ENCRYPTION.search(starts[0].string):
        return True
    senders = {sender for sender, count in counts.items() if count > 1 or _is_name(sender)}
    notices = [start.string[start.end() :] for start in starts if not start["sender"]]
    about_senders = sum(any(sender in notice for sender in senders) for notice in notices) if len(senders) > 1 else 0
    return 2 * (sum(counts[sender] for sender in senders) + about_senders) >= len(starts)


def _is_name(text: str) -> bool:
    words = text.split()
    return 0 < len(words) <= 2 or (0 < len(words) <= 6 and not words[-1].islower() and not re.search(r"\w{4}\. ", text))


def read_chat(passages: Iterable[str], document: Document) -> Iterator[Message]:
    for start, text in _entries(passages, document):
        prose = ""
        if start and start["sender"]:
            prose = _prose(text, attachment=start[0].startswith("\u200e["))
            name = " ".join(re.sub(f"[{_MARKS}]", "", start["sender"]).split())
            yield Message((name.removeprefix("~ "),), prose)  # "~" marks one who is no contact
        document.omissions[Reason.NOTICE] += count_words(text) - count_words(prose)


def _entries(passages: Iterable[str], document: Document) -> Iterator[tuple[re.Match[str] | None, str]]:
    """Each stamp with its sender, and the text up to the next stamp."""
    current: re.Match[str] | None = None
    lines: list[str] = []
    size = 0
    for line in (line for passage in passages for line in passage.split("\n")[:-1]):
        if start := _START.match(line):
            yield current, "\n".join(lines).strip()
            current, lines, size = start, [], 0
        lines.append(line[start.end() :] if start else line)
        document.check_size(size := size + len(line) + 1, "A message in ")
    yield current, "\n".join(lines).strip()


def _prose(text: str, attachment: bool) -> str:
    text = _ADDED.sub("", _ATTACHMENT.sub("", text) if attachment else text).strip()
    return "" if _NOTE.fullmatch(text) else _STYLED.sub(r"\2", text) + "\n"
