"""`foretext profile add --from`."""

import csv
from pathlib import Path

import pytest


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("name", "delimiter"), [("a.txt", "\t"), ("a.csv", ","), ("a.csv", ";")])
@pytest.mark.parametrize("order", [1, -1])
def test_a_spreadsheets_list_is_read_back(run, name, delimiter, quoting, order):
    rows = [("Shortcut", "Text"), ("work", "2 Kiln Lane,\nYork"), ("", ""), ("s", 'She said "no"'), ("", "Zorvik")]
    with open(name, "w", newline="") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(row[::order] for row in rows)
    run("profile", "add", "--from", name)
    assert run("profile", "list") == '2 Kiln Lane,\\nYork\tentry\twork\nShe said "no"\tentry\ts\nZorvik\tentry\n'


def test_quotes_and_commas_that_the_writer_typed_stay(run):
    Path("a.txt").write_text('"Carpe diem"\n"Go," she said\nq\t"So be it"\nYours, Ann\n')
    run("profile", "add", "--from", "a.txt")
    listed = ['"Carpe diem"\tentry', '"Go," she said\tentry', '"So be it"\tentry\tq', "Yours, Ann\tentry"]
    assert run("profile", "list").splitlines() == listed


def test_a_comma_with_a_space_after_it_starts_no_column(run):
    Path("a.csv").write_text("Yours, Ann\nZorvik\n")
    run("profile", "add", "--from", "a.csv")
    assert run("profile", "list") == "Yours, Ann\tentry\nZorvik\tentry\n"


@pytest.mark.parametrize(
    "text", ["My list\n\nshortcut, text\nb, Bye now\n", "Saved today;;\nnote;Text;Shortcut\nold;Bye now;b\n"]
)
def test_a_header_says_where_the_entries_are(run, text):
    Path("a.csv").write_text(text)
    run("profile", "add", "--from", "a.csv")
    assert run("profile", "list") == "Bye now\tentry\tb\n"


def test_a_shortcut_with_no_text_is_refused(run):
    Path("a.csv").write_text("shortcut,text\nb,\n")
    assert "from 1 to" in run("profile", "add", "--from", "a.csv", status=1)
