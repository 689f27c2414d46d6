import csv
import io

import pytest
from hypothesis import given, strategies

import foretext
from foretext.corpus.tables import column_of
from foretext.errors import ChoiceNeeded
from tests.corpus.reading import lines_of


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


@pytest.mark.parametrize("name", ["a.txt", "notes"])
def test_prose_with_commas_is_no_table(tmp_path, name):
    lines = ["Hello Ann, good evening", "Well, I may come by.", "No, not yet."]
    (tmp_path / name).write_text("\n".join(lines))
    assert lines_of(tmp_path / name) == lines


def test_a_txt_is_a_table_only_if_a_column_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("id,text\n1,hi\n")
    assert lines_of(tmp_path / "a.txt") == ["id,text", "1,hi"] and lines_of(tmp_path / "a.txt", column="text") == ["hi"]


@pytest.mark.parametrize("before", [0, 30_000])
def test_a_stray_quote_is_text_wherever_it_is(tmp_path, before):
    cells = ["plain words"] * before + ['"It was not', "my idea", 'she said"', '"Hello" she said', '"open']
    (tmp_path / "a.tsv").write_text("id\ttext\tauthor\n" + "".join(f"1\t{cell}\tann\n" for cell in cells))
    assert lines_of(tmp_path / "a.tsv", column="text") == cells


@given(strategies.lists(strategies.text('ab"\n,', min_size=1), min_size=1), strategies.integers(0, 2))
def test_a_spreadsheets_tsv_is_read_back(cells, place):
    file = io.StringIO()
    rows = ([*"xy"[:place], cell, *"xy"[place:]] for cell in ["text", *cells])
    csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)
    assert list(column_of(iter([file.getvalue()]), "tsv", "text", "a.tsv")) == [cell + "\n" for cell in cells]


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        ("sep=;\nid;text\n1;hi, you\n", ["id", "text"]),
        ("My messages\n\nid,text\n1,hi\n", ["id", "text"]),
        ("Messages, March, 2024\nid;text\n1;hi\n2;ho\n", ["id", "text"]),
        ("My messages,\n,\nid,text\n1,hi\n", ["id", "text"]),
        ("Saved:,today,,\nid,to,from,text\n1,a,b,hi\n2,a,b,ho\n", ["id", "to", "from", "text"]),
        (",text\n0,hi\n1,ho\n", ["text"]),
        ("sep=;\ntext\nhi, you\nho, ho\n", ["text"]),
        ("My messages\n\ntext\nhi\n", ["My messages", "text"]),
    ],
)
def test_the_columns_offered_are_those_of_the_header(tmp_path, content, choices):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(ChoiceNeeded) as refusal:
        lines_of(tmp_path / "a.csv")
    assert refusal.value.choices == choices and lines_of(tmp_path / "a.csv", column="text")[0].startswith("hi")
