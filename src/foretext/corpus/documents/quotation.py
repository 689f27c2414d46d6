"""The writer's own words in a mail: not the messages that it quotes or forwards, nor its signature.

A marked quotation ends where its marks end, so replies may stand above, between or below. Nothing shows where an
unmarked one ends, so all that follows its introduction is left out.
"""

import re

from foretext.corpus.documents.attribution import (
    EARLIER_MESSAGE,
    LONGEST,
    PERSONAL,
    always_marks,
    attribution_of_quote,
    introduction,
)
from foretext.corpus.documents.omissions import Omissions, Reason

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
# Yahoo and Samsung may run the writer's last line together with a rule and its header, or with an attribution.
_RUN_IN = re.compile(
    r"(?<!-)-{3,20} ?\w[^-\n]{,40}-{3,20}\s{,9}(?=\w[^:：\n]{,24}[:：])|(?<=\S) {3,9}(?=\S.{,200}@.{,80}:\s{,9}$)",
    re.MULTILINE,
)
_MARKED = re.compile(r">(?![._]<|:-?\(|>> .* >>>$)")  # Two faces and GroupWise's attribution are no quotations.
_LINK = re.compile(r"<(?:https?://|mailto:)[^\s<>]*>|\[(?:cid|image):[^\[\]\n]*\]")  # added for a link or a picture
_DEVICE = re.compile(
    r"iPhone|iPad|Android|Outlook|Samsung|Galaxy|BlackBerry|Huawei|Xperia|Windows|[Ss]martphone|Yahoo|Proton ?Mail"
)
_SENT = re.compile(
    r"(?:Sent (?:from|with|via)|Envoyé (?:de|depuis)|Enviado desde|Gesendet)\b|.* gesendet\.?$"
    r"|(?:\w+ )?Outlook \w+ (?:iOS|Android)\b"
)


def without_quotations(text: str, omissions: Omissions) -> str:
    """Each quotation becomes a blank line."""
    return "\n\n".join("\n".join(part) for part in _own_parts(text, omissions))


def own_words(text: str, omissions: Omissions) -> str:
    """The same for the body of a mail, which may also have a signature."""
    parts = ["\n".join(_unsigned(part, omissions)) for part in _own_parts(text, omissions)]
    return _LINK.sub("", "\n\n".join(parts)) + "\n"


def _own_parts(text: str, omissions: Omissions) -> list[list[str]]:
    """The runs of lines between quotations."""
    written = _RUN_IN.sub("\n\\g<0>\n", text).split("\n")
    parts: list[list[str]] = [[]]
    for line, quoted in zip(written, _quoted(written), strict=True):
        if not quoted:
            parts[-1].append(line)
            continue
        omissions.add(Reason.QUOTED, line)
        if parts[-1]:
            parts.append([])
    return parts


def _quoted(written: list[str]) -> list[bool]:
    lines = [_LINK.sub("", _INVISIBLE.sub("", line)).strip() for line in written]
    quoted = _marked(lines)
    for at, line in enumerate(lines):
        if not line or quoted[at]:
            continue
        last = _wrapped_end(lines, at, quoted)
        below = next((index for index in range(last + 1, min(last + 5, len(lines))) if lines[index]), last)
        start = introduction(lines, at)
        if last == at and quoted[below] and (attribution := attribution_of_quote(lines, at)) is not None:
            start = attribution
        if start is None:
            continue
        indented = written[below].startswith(("    ", "\t"))
        marked = quoted[below] or (always_marks(" ".join(lines[start : last + 1])) and not indented)
        end = last + 1 if marked and line != EARLIER_MESSAGE else len(lines)
        quoted[start:end] = [True] * (end - start)
    return quoted


def _wrapped_end(lines: list[str], at: int, quoted: list[bool]) -> int:
    """The line that closes an attribution which starts here."""
    for last in range(at, min(at + 3, len(lines))):
        if not lines[last] or quoted[last]:
            break
        if lines[last].endswith((":", "：", "--")):
            return last
    return at


def _marked(lines: list[str]) -> list[bool]:
    """A program that wraps quoted lines again may leave the end of one without its mark."""
    marked = [bool(_MARKED.match(line)) for line in lines]
    for at in range(1, len(lines) - 1):
        above, line = lines[at - 1], lines[at]
        if line and marked[at - 1] and marked[at + 1] and len(above) >= 60 and above[-1] not in ".!?":
            marked[at] = marked[at] or line[0].islower() or len(line.split()) == 1
    return marked


def _unsigned(lines: list[str], omissions: Omissions) -> list[str]:
    end = next((at for at, line in enumerate(lines) if line.rstrip() == "--"), len(lines))
    omissions.add(Reason.SIGNATURE, "\n".join(lines[end:]))
    filled = [at for at in range(end) if lines[at].strip()]
    kept = []
    for at, line in enumerate(lines[:end]):
        if _names_device(line, closing=len(filled) > 1 and at == filled[-1]):
            omissions.add(Reason.SIGNATURE, line)
        else:
            kept.append(line)
    return kept


def _names_device(line: str, closing: bool) -> bool:
    """In any language, "Sent from my iPhone" is a short closing line that has a brand and is no sentence."""
    line = _LINK.sub("", line).strip()
    if len(line) > LONGEST or len(line.split()) > 10:
        return False
    if not _DEVICE.search(line):
        return bool(re.fullmatch(r"Sent from my \w+(?: \w+)?", line))
    return bool(_SENT.match(line) or (closing and line[-1] not in ".!?:" and not PERSONAL.search(line)))
