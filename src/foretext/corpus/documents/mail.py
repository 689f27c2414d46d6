"""E-mail: what the sender wrote, without headers, attachments, signatures or the messages that they quote."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage, MIMEPart
from functools import partial
from itertools import chain, pairwise

from foretext.corpus.decoding import PIECE
from foretext.corpus.documents.document import Document, Message
from foretext.corpus.documents.markup import html_prose
from foretext.corpus.documents.wrapping import unwrap

_HEADERS = HeaderRegistry()
_HEADERS.map_to_type("from", UnstructuredHeader)  # type: ignore[arg-type]  # The strict parser fails on real mail.
_POLICY = policy.default.clone(header_factory=_HEADERS)
_FIELD = re.compile(rb"[\w-]+:")
_QUOTED = re.compile(r"(?:^ *>.*\n)+", re.MULTILINE)
_SIGNATURE = re.compile(r"^(?:-- ?|Sent from my [\w ]{,30}|Get Outlook for \w+.*)$", re.MULTILINE)
_TIME = re.compile(r"\d:\d\d")
_ATTRIBUTION = re.compile(r"@|\d[:.]\d\d|\d{4}|\bwrote:$")  # the marks of "On DATE, NAME wrote:", in any language
# Where an earlier message follows with no quote marks: a rule with a title, its headers, or an attribution.
_EARLIER = re.compile(
    r"^(?:-{4,} ?\w[\w ]{,40} ?-{4,}$"
    r"|(?:(?:.{,40}:|_{20,})\n\n?)?\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От)\s?:(?:.*\n\*?\w[\w \xa0-]{,15}:){2}"
    r"|(?=.*\d:\d\d)(?:On .* wrote|Am .{,60} schrieb .*|Le .* a écrit\s|El .* escribió):$)",
    re.MULTILINE,
)
_INSERTED = re.compile(r"<(?:https?://|mailto:)[^\s<>]*>|\[(?:cid|image):[^\[\]\n]*\]")  # for a link or a picture


def read_eml(document: Document) -> Iterator[Message]:
    if data := document.data().removeprefix(BOM_UTF8).lstrip():
        yield _message(data, document)


def read_mbox(document: Document) -> Iterator[Message]:
    """The standard `mailbox` needs a file on disk, where this may be a stream or a member of a zip."""
    held = bytearray()
    with document.source.open() as file:
        lines = iter(lambda: file.readline(PIECE), b"")
        for line, following in pairwise(chain([next(lines, b"").removeprefix(BOM_UTF8)], lines, [b""])):
            if line.startswith(b"From ") and _FIELD.match(following):
                if held.strip():
                    yield _message(bytes(held), document)
                held.clear()
            else:
                held += line[1:] if line.startswith(b">From ") else line
                document.check_size(len(held), "A message in ")
    if held.strip():
        yield _message(bytes(held), document)


def _message(data: bytes, document: Document) -> Message:
    with document.parsing("e-mail"):
        message = message_from_bytes(data, EmailMessage, policy=_POLICY)
        if not message.keys():
            raise ValueError("it has no headers")
        name, bracket, address = str(message.get("from", "")).rpartition("<")
    sender = (name.strip(' "'), address.partition(">")[0].strip() if bracket else address.strip())
    return Message(tuple(filter(None, sender)), partial(_prose, message, document))


def _prose(message: EmailMessage, document: Document) -> str:
    """HTML is preferred, because it marks paragraphs and quotations."""
    with document.parsing("e-mail"):
        body = message.get_body(("html", "plain"))
        if body is None:
            return ""
        text = _decoded(body, document)
        if body.get_content_subtype() == "html":
            return _own_words(html_prose(text, mail=True))
        if str(body.get_param("format")).lower() == "flowed":  # RFC 3676: a space at a line's end joins the next
            joint = "" if str(body.get_param("delsp")).lower() == "yes" else " "
            return _own_words(re.sub(r"(?m)(?<!^--) \n(?![>\n])", joint, text))
        return unwrap(_own_words(text).split("\n"), proportional=False)


def _decoded(body: MIMEPart, document: Document) -> str:
    """A wrong byte in one message does not stop a mailbox."""
    data = body.get_payload(decode=True)
    assert isinstance(data, bytes)
    try:
        text = data.decode(body.get_content_charset(document.encoding), "replace")
    except LookupError:  # such as "unknown-8bit"
        text = data.decode(document.encoding, "replace")
    return "\n".join([*text.splitlines(), ""])


def _own_words(text: str) -> str:
    """Replies may stand above, between or below quoted lines. All that follows a forwarded header is not theirs."""
    own = []
    *above_quotes, last = _QUOTED.split(text)
    for part in [*map(_unattributed, above_quotes), last]:
        words, *earlier = _EARLIER.split(part, 1)
        own.append(_SIGNATURE.split(words, 1)[0])
        if earlier:
            break
    return _INSERTED.sub("", "\n\n".join(own)) + "\n"


def _unattributed(text: str) -> str:
    """The text above a quotation, without the line that says whose it is. That line may be wrapped."""
    *above, last = text.rstrip().split("\n")
    if not last.endswith(":"):
        return text
    if above and _TIME.search(above[-1]) and not _TIME.search(last) and above[-1][-1] not in ".!?":
        return "\n".join(above[:-1])
    return "\n".join(above) if _ATTRIBUTION.search(last) else text
