import bz2
import gzip
import lzma
import os
import pickle
import zipfile
from pathlib import Path

import pytest

import foretext
from foretext.errors import ChoiceNeeded
from tests.corpus.reading import lines_of, peak_of_refusal, zipped
from tests.support import arrays_of, ngram_counts

TEXT = 'She said "don\'t go".\nThe café is shut, I think.\n'


@pytest.mark.parametrize(
    "saved",
    [
        *(("\ufeff" + TEXT).encode(codec) for codec in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")),
        *(TEXT.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n \n", "\x1a\n")),
        TEXT.strip().encode(),
        TEXT.replace(" is", "\0 is").replace("The ", "The\u00a0").encode(),
        TEXT.replace('"d', "“d").replace('"', "”").replace("'", "’").replace("é", "e\u0301").encode(),
    ],
)
def test_however_a_file_is_saved_the_model_is_the_same(trained, saved):
    assert arrays_of(trained(saved)) == arrays_of(trained(TEXT))


def test_compressed_files_folders_and_zip_members(tmp_path):
    for suffix, codec in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
        (tmp_path / f"a.txt.{suffix}").write_bytes(codec.compress(suffix.encode()))
    (tmp_path / ".hidden").write_bytes(b"\xff")
    assert lines_of(tmp_path) == ["bz2", "gz", "xz"]
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in ("final/en_US/en_US.blogs.txt", "final/en_US/en_US.news.txt", "final/de_DE/de_DE.news.txt"):
            archive.writestr(name, name[12:])
    assert lines_of(tmp_path / "all.zip", member="*en_US*") == ["en_US.blogs.txt", "en_US.news.txt"]
    with pytest.raises(foretext.ForetextError, match=r"3 files.*--member"):
        lines_of(tmp_path / "all.zip")
    with pytest.raises(foretext.ForetextError, match="No file"):
        lines_of(tmp_path / "all.zip", member="*fi_FI*")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", None, "a.txt does not exist"),
        ("a.txt", b"", "a.txt is empty"),
        ("a.txt", b"\xef\xbb\xbf\r\n \n", "a.txt is empty"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.png is binary"),
        ("a.bin", bytes(500), "a.bin is binary"),
        ("a.txt", TEXT.encode("utf-16-le"), "--encoding utf-16-le"),
        ("a.txt", b"ok\n" * 100_000 + b"caf\xe9 x\n", r"a.txt, line 100001, byte 300003: 0xE9 .*--encoding"),
        ("a.txt", b"ok\r" * 100_000 + b"caf\xe9 x\r", r"a.txt, line 100001, byte 300003: 0xE9"),
        ("a.txt", ("上\n" * 100_000).encode("utf-16") + b"\x00\xdc", "a.txt, line 100001, byte 400002"),
        ("a.gz", gzip.compress(b"one two")[:-9], "Cannot unpack"),
        ("a.xz", b"plain", "Cannot unpack"),
        ("a.zip", b"plain", "Cannot unpack"),
        ("a.csv", b"id,text\n1,hi\n", "--column .*id, text"),
        ("a.dat", b"id;text\n1;hi\n", "--column"),
        ("a.txt", b'{"text": "hi"}\n', "--column"),
        ("a.txt", b"id\ttext\n1\thi\n", "--column"),
        ("a.txt", b"12 34\n... !\nhttp://a.org\n", "no word"),
        ("a.txt", b"{\\rtf1{\\fonttbl}hi}", "is RTF.*--format rtf"),
        ("a.txt", b"\xef\xbb\xbf\r\n<!DOCTYPE HTML><p>hi", "is HTML.*--format html"),
        ("Sent", b"From a@b.org Sat Jan  2 10:00:00 2027\nFrom: a@b.org\n\nhi\n", "is a mailbox.*--format mbox"),
        ("a.txt", b"To: a@b.org\nMIME-Version: 1.0\n\nhi\n", "is an e-mail.*--format eml"),
        ("a.txt", b"%PDF-1.4\n", "a PDF"),
        ("a.odt", b"PK\3\4", "save it as .docx"),
    ],
    ids=range(23),
)
def test_a_bad_file_is_named_with_its_fix(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(foretext.ForetextError, match=message):
        foretext.train(tmp_path / name)


def test_another_encoding_can_be_named(trained):
    assert arrays_of(trained(TEXT.encode("cp1252"), encoding="cp1252")) == arrays_of(trained(TEXT))
    with pytest.raises(foretext.ForetextError, match="Unknown encoding"):
        trained(TEXT, encoding="base64")


def test_a_literal_marker_is_an_ordinary_word(trained):
    assert ngram_counts(trained("a <s> b </s> c\n", pretokenized=True), 5).keys() == {
        "<s> a <s> b </s>",
        "a <s> b </s> c",
        "<s> b </s> c </s>",
    }


@pytest.mark.parametrize(("unit", "tokens"), [("go on ", 2), ("x", 0), ("a.", 2)])
def test_a_ten_megabyte_line_trains(trained, unit, tokens):
    repeats = 10_000_000 // len(unit) // (50 if unit == "a." else 1)
    text = unit * repeats + " end"
    assert trained(text, order=3, public_text=True).info()["tokens"] == max(tokens * repeats, 1) + 2
    assert "end" in trained(text, order=3)


def test_a_folder_follows_links_once_and_skips_what_foretext_wrote(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("corpus/a.txt", "elsewhere/b.txt", "corpus/~$lock.docx", "corpus/m.0123abcd.part"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(f"{Path(name).stem}\n" * 9)
    for _ in range(2):
        model = foretext.train("corpus", output="corpus/m", held_out="corpus/held.txt", held_out_share=0.5)
        assert model.info()["sources"] == ["a.txt"]
    foretext.explore("corpus/a.txt", output="corpus/report.html")
    Path("corpus/held.txt").unlink()
    assert set(lines_of("corpus")) == {"a"}
    if os.name == "posix":  # Windows lets few users make links.
        os.symlink(tmp_path / "elsewhere", "corpus/linked")
        os.symlink(tmp_path / "corpus", "elsewhere/back")
        assert lines_of("corpus") == ["a"] * 9 + ["b"] * 9


def test_an_unreadable_file_in_a_folder_is_named_with_a_way_on(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "a.txt").write_text("fine")
    (tmp_path / "old" / "b [1].docx").write_bytes(b"damaged")
    with pytest.raises(foretext.ForetextError, match=r'To go on without it, add --exclude "old/b \[1\].docx"'):
        lines_of(tmp_path)
    for pattern in ("old/b [1].docx", "*.docx", "old"):
        assert lines_of(tmp_path, exclude=pattern) == ["fine"]


def test_a_pattern_that_the_shell_left_is_expanded(tmp_path):
    for name in ("b.txt", "a.txt", "[a].txt", "c.csv"):
        (tmp_path / name).write_text(name)
    assert lines_of(tmp_path / "?.txt") == ["a.txt", "b.txt"]
    assert lines_of(tmp_path / "[a].txt") == ["[a].txt"]


def test_names_in_a_zip_from_windows_or_a_mac(tmp_path):
    names = ["box\\cafe\u0301.txt", "box\\.hidden", "__MACOSX\\box\\x", "box\\", "noe__l.txt"]
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for number, name in enumerate(names):
            archive.writestr(name, f"file {number}")
    path.write_bytes(path.read_bytes().replace(b"noe__l", "noe\u0308l".encode()))  # UTF-8 that is not flagged
    assert lines_of(path, member="*") == ["file 0", "file 4"]
    assert lines_of(path, member="café.txt") == lines_of(path, member="box/caf*") == ["file 0"]
    assert lines_of(path, member="noël.txt") == ["file 4"]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_is_unpacked_a_little_at_a_time(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive:
        archive.writestr("a.txt", "fine\n" * 3000)
        if method != zipfile.ZIP_LZMA:  # Its least step, 30 MB, would take too long to pack.
            archive.writestr("bomb.txt", b"a" * 20_000_000)
    assert lines_of(tmp_path / "a.zip", member="a.txt") == ["fine"] * 3000
    if method != zipfile.ZIP_LZMA:
        assert peak_of_refusal(tmp_path / "a.zip", "a line of over 1 MB", member="bomb.txt") < 8_000_000


@pytest.mark.parametrize(
    ("name", "content", "option", "choices"),
    [
        ("a.csv", b"id,my text\n1,hi\n", "column", ["id", "my text"]),
        ("a.txt", b"caf\xe9\n", "encoding", ["cp1252", "cp1250"]),
        ("a.zip", zipped({"b.txt": "b", "a.txt": "a"}), "member", ["a.txt", "b.txt"]),
        ("a.txt", b"<html><p>hi", "format", ["html", "text"]),
    ],
    ids=["column", "encoding", "member", "format"],
)
def test_an_error_carries_the_choices_that_cure_it(tmp_path, name, content, option, choices):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ChoiceNeeded) as caught:
        lines_of(tmp_path / name)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.option, error.choices[:2], str(error)) == (option, choices, str(caught.value))
    assert "--" not in error.problem
    assert all(lines_of(tmp_path / name, **{option: choice}) for choice in choices)
