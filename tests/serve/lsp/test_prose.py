import pytest

from foretext.lm.context import WINDOW
from foretext.serve.lsp.prose import text_after, text_before


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Thank you very\nm", "Thank you very m"),
        ("Thank you very  \n", "Thank you very "),
        ("Fix the parser\n\nIt ", "Fix the parser\n\nIt "),
        ("Done.\n\n", "Done.\n\n"),
        ("# Title\nIt", "Title\nIt"),
        ("Buy\n- some\n  milk\n- [ ] and\n2. br", "Buy\nsome milk\nand\nbr"),
        ("She said\n> thank you\n> very ", "She said\nthank you very "),
        ("Title\n=====\nIt", "Title\n=====\nIt"),
        ("```\nIt", "```\nIt"),
        ("a\fb\u2028c", "a\fb\u2028c"),
        ("*very* #good", "*very* #good"),
    ],
)
def test_paragraphs_become_lines(written, read):
    lines = written.split("\n")
    assert text_before([*lines[:-1], lines[-1] + "after", "below"], len(lines) - 1, len(lines[-1])) == read


@pytest.mark.parametrize("lines", [["some words"] * 100_000, ["some words " * 100_000] * 2, [""] * 1_000_000])
def test_only_the_end_of_a_long_document_is_read(lines):
    assert WINDOW < len(text_before(lines, len(lines) - 1, len(lines[-1]))) < 3 * WINDOW
    assert len(text_after(lines, 0, 0)) == WINDOW
