"""The lines that a mail program puts above an earlier message: an attribution, or a block of header fields.

They are found by what they hold in every language: an address, or a date and a time. The words listed here only
settle the cases that have too little of either.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

LONGEST = 300  # characters of an attribution, or of a field that is looked at
EARLIER_MESSAGE = "\ufffc"  # a line that stands for an introduction that was found in the markup

_ADDRESS = re.compile(r"\w@\w|<[\w.+-]+ at [\w.-]+>")  # List archives write "at".
_NAMED_ADDRESS = re.compile(r"(?:<|\[mailto:|\() ?[\w.+'=-]+(?:@| at )[\w-]+\.[\w.-]+ ?[>\])]|\[mailto:")
_NUMERIC_DATE = r"(?<![\d.])\d{1,4}([./-]) ?\d{1,2}\1 ?\d{2,4}(?!\d)"
_YEAR = r"(?:(?:19|20|25)\d\d|[^\D0-9]{4})"  # also in the Thai calendar, and in other scripts' digits
_DATE = re.compile(rf"{_NUMERIC_DATE}|(?<!\d){_YEAR}(?!\d)")
_TIME = re.compile(r"(?<!\d)[012]?\d(?:[:.]| ?[h時时시] ?)[0-5]\d(?!\d)|(?<!\d)\d{1,2}[:.]\d\d(?!\d)")
_FIELD = re.compile(r"\*?([^\W\d_][^\d:：<>@,!?*]{,24}?)\s?[:：](?!//)\*?\s*(.*)")
_LABEL = re.compile(r"[^\d:@]{1,25}:")
_DASHES = r"[-_=–—─‐*]"
_RULE = re.compile(rf"{_DASHES}{{2}}.*{_DASHES}{{2}}")

_FROM = re.compile(r"from|von|de|da|van|från|fra|od|от", re.IGNORECASE)
_SUBJECT = re.compile(r"subject|sent|betreff|gesendet|objet|sujet|envoyé|asunto|enviado(?: el)?", re.IGNORECASE)
_WROTE = re.compile(r"\b(?:wrote|writes|a écrit|escribió)$|\bschrieb\b")
_TITLE = re.compile(
    r"\W*(?:(?:begin )?forwarded message|original message|(?:anfang der )?weitergeleiteten? nachricht"
    r"|ursprüngliche nachricht|(?:début du )?message (?:transféré|réexpédié|d['’]origine)"
    r"|(?:inicio del )?mensaje (?:reenviado|original))\W*",
    re.IGNORECASE,
)
# No mail program writes these, so they show that a line with a date or an address is the writer's own sentence.
PERSONAL = re.compile(
    r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Yy]our?|[Pp]lease|[Hh]ere|[Tt]his|the|is|are|will|for|with"
    r"|[Ii]ch|[Ww]ir|[Bb]itte|ist|sind|für|Je|[Nn]ous|vous|[Vv]oici|est|pour|[Aa]quí|favor|para|que)\b"
)


class Field(NamedTuple):
    label: str
    value: str


def introduction(lines: Sequence[str], at: int) -> int | None:
    """If this line shows that an earlier message follows, the number of the line at which its introduction starts."""
    line = lines[at][:LONGEST]
    if line == EARLIER_MESSAGE or _TITLE.fullmatch(line) or _is_stamped_rule(line):
        return at
    above = next((index for index in range(at - 1, max(at - 4, -1), -1) if lines[index]), at)
    ruled = above < at and bool(_RULE.fullmatch(lines[above][:LONGEST]))
    if ruled and _NAMED_ADDRESS.search(line) and not PERSONAL.search(line):
        return above
    if _is_header(_fields(lines, at), ruled):
        return above if ruled else _sender_above(lines, at, above)
    start, text = _unwrapped(lines, at)
    return start if _is_attribution(text) else None


def attribution_of_quote(lines: Sequence[str], at: int) -> int | None:
    """The same for the line above a marked quotation, where a date or a verb is proof enough."""
    start, text = _unwrapped(lines, at)
    bare = text.rstrip(":： ")
    marked = _WROTE.search(bare) or ((_DATE.search(bare) or _TIME.search(bare)) and not PERSONAL.search(bare))
    return start if _is_attribution(text) or (marked and bare != text and len(text) <= LONGEST) else None


def always_marks(attribution: str) -> bool:
    """Only news readers such as Gnus write "NAME writes:" with no date, and they mark every line that they quote."""
    return attribution.endswith(" writes:") and not _is_stamp(attribution)


def _sender_above(lines: Sequence[str], at: int, above: int) -> int:
    """Lotus Notes writes the sender and the time on lines of their own, with no labels."""
    if not re.fullmatch(r"[\d ./:-]{12,20}(?:[AP]M)?", lines[above]):
        return at
    return above - 1 if above and _is_name(lines[above - 1]) else above


def _is_stamp(text: str) -> bool:
    """A date and a time. The date is taken out first, since 02.11.21 would pass for a time too."""
    return bool(_DATE.search(text) and _TIME.search(_DATE.sub(" ", text)))


def _is_stamped_rule(line: str) -> bool:
    """As in "----- Forwarded message from NAME <ADDRESS> -----", whose end may be on the next line."""
    if not re.match(rf"{_DASHES}{{3}}|>>>", line):
        return False
    return bool(_NAMED_ADDRESS.search(line) or _is_stamp(line) or _WROTE.search(line.rstrip("- ")))


def _unwrapped(lines: Sequence[str], at: int) -> tuple[int, str]:
    """A line, with up to two above it if they may be the start of the same attribution."""
    start, text = at, lines[at]
    while start > max(at - 2, 0) and len(text) <= LONGEST and not _is_stamp(text):
        above = lines[start - 1]
        full = 45 < len(above) + len(text.partition(" ")[0]) < LONGEST
        if not full or above[-1:] in "!?:" or above[0] == ">" or PERSONAL.search(above):
            break
        if not (_DATE.search(above) or _TIME.search(above) or _ADDRESS.search(above)):
            break
        start, text = start - 1, f"{above} {text}"
    return start, text


def _is_attribution(text: str) -> bool:
    if len(text) > LONGEST:
        return False
    bare = text.rstrip(":： ")
    named, personal = _NAMED_ADDRESS.search(bare), PERSONAL.search(bare)
    if bare == text:  # A few programs write no colon.
        if _WROTE.search(bare) and _is_stamp(bare) and not personal:
            return True
        return bool(named and not personal and (_is_stamp(bare) or (_DATE.match(bare) and bare.endswith(">"))))
    if _WROTE.search(bare):
        return bool(not personal or _ADDRESS.search(bare) or _DATE.search(bare) or _TIME.search(bare))
    if _is_stamp(bare):
        has_words = len(re.findall(r"[^\W\d_]+", bare)) > 1
        return bool(named or (has_words and not personal))
    return bool(_ADDRESS.search(bare) and not personal)


def _fields(lines: Sequence[str], at: int) -> list[Field]:
    """The "label: value" lines from here on. A list of recipients may be wrapped, and a table puts values below."""
    fields: list[Field] = []
    blanks = 0
    table = sum(bool(_LABEL.fullmatch(line)) for line in lines[at : at + 5 : 2]) == 3
    for whole in lines[at : at + 24]:
        line = whole[:LONGEST]
        blanks = 0 if line else blanks + 1
        if (field := _FIELD.fullmatch(line)) and len(field[1].split()) <= 3:
            fields.append(Field(field[1].strip(), field[2]))
        elif not fields or blanks > 1:
            break
        elif line:
            label, value = fields[-1]
            if not (_continues_list(value, line) if value else table):
                break
            fields[-1] = Field(label, f"{value} {line}".strip())
    return fields


def _continues_list(recipients: str, line: str) -> bool:
    if line.endswith(":") or _is_stamp(line) or _is_stamped_rule(line):
        return False
    return bool(_ADDRESS.search(line) or ";" in line or recipients.endswith((";", ",")))


def _is_header(fields: list[Field], ruled: bool) -> bool:
    """A timetable, an invitation or a contact's details have fields too, but not a sender with a time of sending."""
    if not fields:
        return False
    labels, values = zip(*fields, strict=True)
    stamped, named = any(map(_is_stamp, values)), any(map(_NAMED_ADDRESS.search, values))
    addresses = sum(bool(_ADDRESS.search(value)) for value in values)
    sender, subject = any(map(_FROM.fullmatch, labels)), any(map(_SUBJECT.fullmatch, labels))
    if ruled and (named or (stamped and (addresses or len(fields) >= 4)) or (sender and addresses)):
        return True
    first = fields[0]
    # Outlook writes the sender, the time and the recipient in this order, and omits the addresses of colleagues.
    name = _is_name(first.value) or (addresses and len(first.value.split()) == 1)
    if len(fields) >= 4 and _is_stamp(values[1]) and name:
        return True
    known = _FROM.fullmatch(first.label) or _SUBJECT.fullmatch(first.label)
    subject_first = len(fields) >= 4 and _ADDRESS.search(values[-1]) and all(map(_is_envelope, values[1:]))
    if not (known or (subject_first and not subject) or _is_envelope(first.value)):
        return False  # This is the writer's "Note: see below". A header may yet start on the next line.
    if stamped and (named or addresses >= 2 or _ADDRESS.search(first.value)):
        return len(fields) >= 2 or named
    if len(fields) >= 3 and _NAMED_ADDRESS.search(first.value) and addresses < len(fields):
        return True
    return (sender and subject) or (len(fields) >= 3 and subject and bool(addresses or "cc" in labels))


def _is_envelope(value: str) -> bool:
    """What each field but the subject holds."""
    return bool(_ADDRESS.search(value) or _is_stamp(value) or _is_name(value))


def _is_name(text: str) -> bool:
    words = text.split()
    return 0 < len(words) <= 9 and not (words[0][0].islower() or words[-1][0].islower() or text[-1] in ".!?")
