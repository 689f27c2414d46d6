"""E-mail: what the sender wrote, without headers, attachments, signatures or the messages that they quote."""

import re
from codecs import BOM_UTF8, lookup
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage, MIMEPart
from email.utils import mktime_tz, parsedate_tz
from itertools import chain, pairwise

from foretext.corpus.decoding import PIECE
from foretext.corpus.documents.document import Document, Message
from foretext.corpus.documents.html_mail import mail_text
from foretext.corpus.documents.omissions import Reason
from foretext.corpus.documents.originals import Originals
from foretext.corpus.documents.quotation import own_words
from foretext.corpus.documents.wrapping import unwrap
from foretext.errors import ForetextError

_HEADERS = HeaderRegistry()
for _name in ("from", "date"):  # The strict parsers fail on real mail.
    _HEADERS.map_to_type(_name, UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = policy.default.clone(header_factory=_HEADERS)
_FIELD = re.compile(rb"[\w-]+:")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# Programs label Windows's code pages, which add curly quotes and dashes, as the standards that they extend.
_WINDOWS_CHARSETS = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "gb2312": "gb18030", "euc_kr": "cp949"}


def read_eml(document: Document) -> Iterator[Message]:
    if data := document.data().removeprefix(BOM_UTF8).lstrip():
        with document.parsing("e-mail"):
            message = _message(_parsed(data), document)
        if document.omissions[Reason.ENCRYPTED]:
            raise ForetextError(
                f"{document.source.name} is sealed with PGP or S/MIME. Open it in your mail program and save its text."
            )
        yield message


def read_mbox(document: Document) -> Iterator[Message]:
    originals = Originals(document.largest // 1000, document.omissions)  # A paragraph takes some 300 bytes there.
    for data in _split_mbox(document):
        with document.parsing("e-mail"):
            mail = _parsed(data)
            message = originals.without_copies(_message(mail, document), str(mail.get("subject", "")), _sent(mail))
        yield message


def _split_mbox(document: Document) -> Iterator[bytes]:
    """The standard `mailbox` needs a file on disk, where this may be a stream or a member of a zip."""
    held = bytearray()
    with document.source.open() as file:
        lines = iter(lambda: file.readline(PIECE), b"")
        for line, following in pairwise(chain([next(lines, b"").removeprefix(BOM_UTF8)], lines, [b""])):
            if line.startswith(b"From ") and _FIELD.match(following):
                if held.strip():
                    yield bytes(held)
                held.clear()
            else:
                held += line[1:] if line.startswith(b">From ") else line
                document.check_size(len(held), "A message in ")
    if held.strip():
        yield bytes(held)


def _parsed(data: bytes) -> EmailMessage:
    mail = message_from_bytes(data, EmailMessage, policy=_POLICY)
    if not mail.keys():
        raise ValueError("it has no headers")
    return mail


def _sent(mail: EmailMessage) -> int:
    date = parsedate_tz(str(mail.get("date", "")))
    return mktime_tz(date) if date and 1970 < date[0] < 3000 else 0


def _message(mail: EmailMessage, document: Document) -> Message:
    name, bracket, address = str(mail.get("from", "")).rpartition("<")
    sender = (name.strip(' "'), address.partition(">")[0].strip() if bracket else address.strip())
    return Message(tuple(filter(None, sender)), _prose(mail, document))


def _prose(mail: EmailMessage, document: Document) -> str:
    """The parts are joined first, because a forwarded message may go on below a picture."""
    parts = _body_parts(mail)
    text = "\n".join(_text(part, document) for part in parts)
    if mail.get_content_type() in _ENCRYPTED or text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        document.omissions[Reason.ENCRYPTED] += 1
        return ""
    own = own_words(text, document.omissions)
    if any(_is_html(part) or _is_flowed(part) for part in parts):
        return own
    return unwrap(own.split("\n"), proportional=False)


def _body_parts(part: MIMEPart) -> list[MIMEPart]:
    """HTML is preferred, because it marks paragraphs and quotations.

    Apple Mail goes on in a new part after each picture. Text that directly follows text is a mailing list's footer.
    """
    if part.is_attachment():
        return []
    if part.get_content_maintype() != "multipart":
        return [part] if part.get_content_type() in ("text/plain", "text/html") else []
    children = list(part.iter_parts())
    bodies = [_body_parts(child) for child in children]
    if part.get_content_subtype() == "alternative":
        return max(bodies, key=lambda body: (any(_is_html(each) for each in body), bool(body)), default=[])
    if part.get_content_subtype() != "mixed":
        return next(filter(None, bodies), [])
    found: list[MIMEPart] = []
    for child, body, previous in zip(children, bodies, [[], *bodies], strict=False):
        if not found or not (previous or child.get_filename()):
            found += body
    return found


def _is_html(part: MIMEPart) -> bool:
    return part.get_content_subtype() == "html"


def _is_flowed(part: MIMEPart) -> bool:
    return str(part.get_param("format")).lower() == "flowed"


def _text(part: MIMEPart, document: Document) -> str:
    text = _decoded(part, document)
    if _is_html(part):
        return mail_text(text, document.omissions)
    if _is_flowed(part):  # RFC 3676: a space at a line's end joins the next, unless only one of them is quoted.
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        return re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n])", rf"\1{joint}", text)
    return text


def _decoded(part: MIMEPart, document: Document) -> str:
    """A wrong byte in one message does not stop a mailbox."""
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    try:
        charset = lookup(part.get_content_charset(document.encoding)).name
        text = data.decode(_WINDOWS_CHARSETS.get(charset, charset), "replace")
    except LookupError:  # such as "unknown-8bit"
        text = data.decode(document.encoding, "replace")
    return "\n".join([*text.splitlines(), ""])
