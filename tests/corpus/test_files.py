import bz2
import gzip
import lzma
import zipfile

import pytest

import foretext
from foretext.corpus.corpus import Corpus, InputOptions
from tests.support import arrays_of, ngram_counts

TEXT = 'She said "don\'t go".\nThe café is shut, I think.\n'


def lines_of(path, **options):
    corpus = Corpus(path, InputOptions(**options))
    return [line for source in corpus.sources for line in corpus.lines(source)]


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
    ],
    ids=range(15),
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
    assert trained(unit * repeats, order=3).info()["tokens"] == max(tokens * repeats, 1) + 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"Hi, ""you"""\n\n2,"two\nlines"\n3,\n'),
        ("a.csv", 'sep=;\nMy messages\n\nid; Text \n1;"Hi, ""you"""\n2;two\n3;lines\n'),
        ("a.tsv", 'text\tid\nHi, "you"\t1\ntwo\t2\nlines\t3\n'),
        ("a.jsonl", '{"text": "Hi, \\"you\\""}\n\n{"id": 2}\n{"text": null}\n{"text": "two\\r\\nlines"}\n'),
    ],
)
def test_a_table_gives_its_text_column(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert lines_of(tmp_path / name, column="text") == ['Hi, "you"', "two", "lines"]


def test_an_unquoted_tsv_may_start_a_cell_with_a_quote(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Go," she said\n2\t"open\n3\tlast\n')
    assert lines_of(tmp_path / "a.tsv", column="text") == ['"Go," she said', '"open', "last"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,hi\n", "no column 'text'.*id, body"),
        ("a.csv", "id,text\n1,hi\n2,well, no\n", "line 3: 3 cells"),
        ("a.csv", 'id,text\n1,hi\n2,"open\n3,x\n', "line 3"),
        ("a.csv", "text,text\na,b\n", "2 columns"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2"),
        ("a.jsonl", '{"text": ["a"]}\n', "not text"),
        ("a.jsonl", '{"body": "a"}\n', "no column 'text'.*body"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(foretext.ForetextError, match=message):
        lines_of(tmp_path / name, column="text")
