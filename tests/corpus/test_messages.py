"""Mail and chats give only what their senders wrote."""

import mailbox
import textwrap
from email.message import EmailMessage
from pathlib import Path

import pytest

from foretext.errors import ChoiceNeeded, ForetextError
from tests.corpus.reading import lines_of

LETTER = lines_of(Path(__file__).with_name("letter.md"))


def mail(body, sender="Zoë Lee <zoe@example.org>", html=None, **content):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, "No"
    message.set_content(body, **content)
    if html:
        message.add_alternative(html, subtype="html")
    message.add_attachment("no", filename="no.txt")
    return message


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return lines_of(tmp_path / name, **options)

    return read


@pytest.mark.parametrize("width", [60, 66, 72, 78, 1000])
@pytest.mark.parametrize("coding", ["8bit", "base64", "quoted-printable"])
def test_a_letter_is_unwrapped(read, width, coding):
    body = "\n\n".join(textwrap.fill(line, width) for line in LETTER[:-1]) + "\n" + LETTER[-1]
    data = bytes(mail(body, cte=coding, charset="cp1252"))
    assert read("a.eml", data) == read("a.eml", b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")) == LETTER


def test_short_lines_stay_apart(read):
    lines = ["Hi Tom,", "I will bring the papers round on Tuesday, if that suits you and Ann.", "Thanks,", "Zoë"]
    assert read("a.eml", mail("\n".join(lines))) == lines


def test_flowed_lines_are_joined(read):
    assert read("a.eml", mail("One \ntwo\nThree\n-- \nno\n", params={"format": "flowed"})) == ["One two", "Three"]


@pytest.mark.parametrize(
    "body",
    [
        "Yes.\nGood.\n\nOn Sat, 2 Jan 2027 at 10:00, Tom Hall <tom@example.org>\nwrote:\n\n> no\n>> no\n",
        "Am 02.01.27 um 10:00 schrieb Tom:\n> no\n\nYes.\n\n> no\nGood.\n-- \nno\n",
        "Il giorno 2 gen 2027, alle ore 10:00, Tom ha scritto:\n> no\nYes.\nGood.\n\nSent from my iPhone",
        "Yes.\nGood.<https://example.org>\n\n-----Original Message-----\nFrom: Tom\nSubject: no\n\nno\n> no\nno",
        "Yes.\nGood.\n\nFrom: Tom Hall\nSent: Saturday\nTo: Zoë\nSubject: no\n\nno\n",
        "Yes.\nGood.\n\n---------- Forwarded message ---------\nFrom: Tom\nDate: Saturday\n\nno\n",
    ],
)
def test_quoted_messages_are_left_out(read, body):
    assert read("a.eml", mail(body)) == ["Yes.", "Good."]


@pytest.mark.parametrize(
    "quoted",
    [
        "<div>On Sat, 2 Jan 2027, Tom &lt;tom@example.org&gt; wrote:</div><blockquote><p>no</blockquote>",
        "<hr><div><b>From:</b> Tom<br><b>Sent:</b> Saturday<br><b>Subject:</b> no</div><p>no",
    ],
)
def test_quoted_html_is_left_out(read, quoted):
    assert read("a.eml", mail("no", html=f"<div>Yes.</div><div>Good.</div>{quoted}")) == ["Yes.", "Good."]


def test_a_mailbox_by_author(tmp_path, read):
    box = mailbox.mbox(path := tmp_path / "a.mbox")
    for body, sender in [
        ("From here on\n", "Zoë Lee <zoe@example.org>"),
        ("two", "Tom Lee <t@x.org>"),
        ("three", "a@x.org"),
    ]:
        box.add(mail(body, sender))
    box.close()
    data = path.read_bytes().replace(b"\r\n", b"\n")
    for saved in (data, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")):
        assert read("b.mbox", saved) == ["From here on", "two", "three"]
    for author in ("zoë lee", "Zoë", "ZOE@example.org"):
        assert lines_of(path, author=author) == ["From here on"]
    for author, choices in (("Lee", ["Zoë Lee", "Tom Lee"]), ("To", ["Zoë Lee", "Tom Lee", "a@x.org"])):
        with pytest.raises(ChoiceNeeded) as caught:
            lines_of(path, author=author)
        assert (caught.value.option, caught.value.choices) == ("author", choices)


def test_an_author_needs_messages(read):
    with pytest.raises(ForetextError, match="there are none"):
        read("a.txt", "plain words", author="Tom")


CHAT = """{0}Messages and calls are end-to-end encrypted.
{0}Ann: See you at 10:30: *don't* be late
and bring it
{0}Ann Lee: <Media omitted>
{0}Ann Lee: \u200eimage omitted
{0}Tom changed the subject to "Plan: B"
{0}Ann Lee: On my way <This message was edited>
{0}Ann: This message was deleted
{0}Ann: IMG-0001.jpg (file attached)
Our cat
"""


@pytest.mark.parametrize(
    "stamp",
    [
        "02/01/2027, 10:15 - ",
        "1/2/27, 9:15\u202fPM - ",
        "02.01.27, 10:15 - ",
        "2/1/27 9:15\u00a0p.\u00a0m. - ",
        "2.1.2027 klo 10.15 - ",
        "2027. 1. 2. 오전 10:15 - ",
        "٢\u200f/١\u200f/٢٠٢٧، ١٠:١٥ ص - ",
        "[02/01/2027, 10:15:03] ",
        "\u200e[1/2/27, 9:15:03\u202fPM] ",
        "[2027-01-02 10:15:03] ",
        "[10:15, 02/01/2027] ",
    ],
    ids=range(11),
)
def test_a_chat_in_any_locale(read, stamp):
    chat, anns = CHAT.format(stamp), ["See you at 10:30: don't be late", "and bring it", "Our cat"]
    for saved in (chat, "\ufeff" + chat.replace("\n", "\r\n"), chat.encode("utf-16")):
        assert read("chat.txt", saved) == [*anns[:2], "On my way", anns[2]]
        assert read("chat.txt", saved, author="Ann") == anns


def test_a_diary_is_no_chat(read):
    lines = ["02/01/2027, 10:15 - walked to town", "03/01/2027, 09:00 - rain"]
    assert read("a.txt", "\n".join(lines)) == lines
