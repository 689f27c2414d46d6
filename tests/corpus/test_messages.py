"""Mail and chats give only what their senders wrote."""

import mailbox
import textwrap
from email.message import EmailMessage
from html import escape
from pathlib import Path

import pytest

import foretext
from foretext.cli.main import main
from foretext.corpus.corpus import Corpus, InputOptions
from foretext.errors import ChoiceNeeded, ForetextError
from tests.corpus.mail_forms import ATTRIBUTIONS, HEADERS, OWN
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


def wrapped(text):
    return "\n".join(textwrap.fill(line, 72, break_on_hyphens=False) for line in text.split("\n"))


def as_mails(text):
    return [mail(text), mail("no", html=escape(text).replace("\n", "<br>"))]


@pytest.mark.parametrize("form", ATTRIBUTIONS + HEADERS, ids=range(len(ATTRIBUTIONS + HEADERS)))
def test_an_unmarked_message_is_left_out(read, form):
    for own in ("Yes.", "Note: look at this", "See below:"):
        text = f"{own}\n\n{form}\n\nno\n\nno"
        for message in [*as_mails(text), mail(wrapped(text))]:
            assert read("a.eml", message) == [own]


@pytest.mark.parametrize("form", ATTRIBUTIONS, ids=range(len(ATTRIBUTIONS)))
def test_replies_around_a_marked_quotation_are_kept(read, form):
    assert read("a.eml", mail(f"Yes.\n{wrapped(form)}\n> no\n\nGood.")) == ["Yes.", "Good."]


@pytest.mark.parametrize("form", OWN, ids=range(len(OWN)))
def test_the_writers_look_alikes_are_kept(read, form):
    text = f"Hello.\n\n{form}\n\nGood."
    for message in as_mails(text):
        assert " ".join(read("a.eml", message)).split() == text.split()


@pytest.mark.parametrize(
    "quoted",
    [
        '<div class="ydp1yahoo_quoted"><div>no</div></div>',
        '<hr><div id="x_divRplyFwdMsg">no</div><blockquote>no</blockquote><p>no',
        '<div class="moz-forward-container"><table><tr><th>no<td>no</table>no</div>',
        '<blockquote style="border:none;border-left:solid">no</blockquote>',
        '<div class="gmail_signature">no</div>',
    ],
    ids=range(5),
)
def test_containers_of_quotations_are_left_out_and_an_indent_is_not(read, quoted):
    own = 'Yes.<blockquote style="margin:0 0 0 40px;border:none">Good.</blockquote>'
    assert read("a.eml", mail("no", html=own + quoted)) == ["Yes.", "Good."]


def test_the_unmarked_end_of_a_quoted_line_is_left_out(read):
    assert read("a.eml", mail(f"> {'no ' * 22}no\nno no\n> no\nYes.\n> no")) == ["Yes."]


def test_the_writers_line_is_parted_from_an_attribution_on_the_same_line(read):
    assert read("a.eml", mail(f"Yes.    {ATTRIBUTIONS[0]}  \n\n no")) == ["Yes."]


def test_a_news_readers_attribution_takes_no_more_than_its_line(read):
    assert read("a.eml", mail(f"{'Tom ' * 9}<tom at example.org> writes:\nNotes:\nYes.")) == ["Notes:", "Yes."]


@pytest.mark.parametrize("line", ["Von meinem iPhone gesendet", "Lähetetty iPadista", "Obtenir Outlook pour iOS"])
def test_a_devices_signature_is_left_out(read, line):
    assert read("a.eml", mail(f"Yes.\n\n{line}\n\n> no")) == ["Yes."]


@pytest.mark.parametrize(("above", "expected"), [("One.", ["One.", "Two."]), (f"One.\n\n{HEADERS[0]}", ["One."])])
def test_text_goes_on_below_a_picture(read, above, expected):
    message = EmailMessage()
    message["From"] = "zoe@example.org"
    message.set_content(above)
    message.add_attachment(b"no", "image", "png", disposition="inline", filename="a.png")
    message.add_attachment("Two.", disposition="inline")
    message.add_attachment("a list's footer", disposition="inline")
    message.add_attachment(mail("no"), disposition="inline")
    assert read("a.eml", message) == expected


def test_latin_1_has_the_quotes_of_windows(read):
    assert read("a.eml", b"Content-Type: text/plain; charset=iso-8859-1\n\nIt\x92s \x93so\x94") == ["It’s “so”"]


def test_encrypted_mail_is_refused_by_name(read):
    with pytest.raises(ForetextError, match="PGP or S/MIME"):
        read("a.eml", mail("-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----"))


def test_a_mailboxs_originals_show_an_unmarked_copy(tmp_path):
    news, box = "The results came back today.", mailbox.mbox(path := tmp_path / "a.mbox")
    box.add(mail(news, "Tom <tom@example.org>"))
    box.add(mail(f"So sorry.\n\n{news}\n\n-- \nZoë Lee"))
    box.add(mail("-----BEGIN PGP MESSAGE-----"))
    box.close()
    corpus = Corpus(path, InputOptions(author="Zoë"))
    assert "".join(corpus.all_passages()) == "So sorry.\n"
    assert corpus.omissions() == (
        "Left out 5 words of quoted or forwarded mail, 2 words of signatures, 5 words from other senders, "
        "1 encrypted message."
    )
    assert lines_of(path, author="Tom") == [news]


FORWARD = f"Have a look.\n\n{HEADERS[0]}\n\nThe biopsy was positive.\n"
LEFT_OUT = "Left out 19 words of quoted or forwarded mail."


@pytest.mark.parametrize("name", ["a.txt", "a.eml"])
def test_the_profile_says_what_it_left_out(tmp_path, capsys, name):
    (path := tmp_path / name).write_bytes(FORWARD.encode() if name == "a.txt" else bytes(mail(FORWARD)))
    for arguments in (["on"], ["learn", str(path)], ["list"]):
        main(["profile", *arguments, "--profile", str(tmp_path / "profile")])
    printed = capsys.readouterr().out
    assert f"learned 3 words. {LEFT_OUT}" in printed
    assert "biopsy" not in printed


def test_training_says_what_it_left_out(tmp_path, capsys):
    (path := tmp_path / "a.eml").write_bytes(bytes(mail(FORWARD)))
    main(["train", str(path), "-o", str(tmp_path / "model")])
    assert LEFT_OUT in capsys.readouterr().err


def test_a_corpus_of_lines_and_text_read_whole_lose_nothing(tmp_path, read):
    assert read("a.txt", FORWARD)[-1] == "The biopsy was positive."
    corpus = Corpus(tmp_path / "a.txt", InputOptions(format="text"), personal=True)
    assert "".join(corpus.all_passages()) == FORWARD


def test_a_predictor_learns_no_quoted_mail(tmp_path):
    predictor = foretext.load(profile=tmp_path / "profile")
    predictor.learn(FORWARD)
    assert {word.lower() for word, _ in predictor.profile.words()} == {"have", "a", "look"}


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
        "2027-01-02 10 h 15 - ",
    ],
    ids=range(12),
)
def test_a_chat_in_any_locale(read, stamp):
    chat, anns = CHAT.format(stamp), ["See you at 10:30: don't be late", "and bring it", "Our cat"]
    for saved in (chat, "\ufeff" + chat.replace("\n", "\r\n"), chat.encode("utf-16")):
        assert read("chat.txt", saved) == [*anns[:2], "On my way", anns[2]]
        assert read("chat.txt", saved, author="Ann") == anns


def test_a_diary_is_no_chat(read):
    lines = ["02/01/2027, 10:15 - walked to town", "03/01/2027, 09:00 - rain"]
    assert read("a.txt", "\n".join(lines)) == lines


def test_a_chat_may_have_a_title_and_fixed_spaces(read):
    chat = "Our trip\n\n" + "[02.01.27, 10:15] Ann: one\n[02.01.27, 10:16] Tom: two\n".replace(" ", "\xa0")
    assert read("a.txt", chat, author="Ann") == ["one"]


def test_a_diary_with_colons_is_no_chat(read):
    lines = ["02/01/2027 08:30 - Slept badly. Sky: clear.", "03/01/2027 09:00 - Jobs to do: the hedge"]
    assert read("a.txt", "\n".join(lines)) == lines


def test_a_new_group_with_a_nickname_is_a_chat(read):
    entries = ["Ann created a group", "Ann added you", "Ann added Cy", "Ann: one", 'Thomas "Tom" Hall: two']
    chat = "".join(f"02/01/2027, 10:15 - {entry}\n" for entry in entries)
    assert read("a.txt", chat) == ["one", "two"]
    assert read("a.txt", chat, author="Tom") == ["two"]


def test_an_iphones_caption_is_kept_without_its_note(read):
    entries = ["unser Hund \u200eBild weggelassen", "Plan.pdf • \u200e3 Seiten \u200eDokument weggelassen"]
    chat = "".join(f"\u200e[02.01.27, 10:15:03] Ann: {entry}\n" for entry in entries)
    assert read("a.txt", chat) == ["unser Hund"]
