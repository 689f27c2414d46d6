import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from foretext.serve.lsp.document import Document

TEXT = st.text("aé€🙂\n\f\u2028\x85", max_size=12)
UNITS = {"a": (1, 1), "\f": (1, 1), "é": (2, 1), "\x85": (2, 1), "€": (3, 1), "\u2028": (3, 1), "🙂": (4, 2)}


def position(before, encoding):
    *above, line = before.split("\n")
    return types.Position(
        len(above), sum((*UNITS[each], 1)[["utf-8", "utf-16", "utf-32"].index(encoding)] for each in line)
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@settings(derandomize=True, deadline=None)
@given(TEXT, TEXT, TEXT, TEXT, st.sampled_from(["\n", "\r\n", "\r"]))
def test_an_edit_replaces_its_range(encoding, before, old, after, new, ending):
    document = Document((before + old + after).replace("\n", ending), encoding)
    span = types.Range(position(before, encoding), position(before + old, encoding))
    row, column = document.locate(span.end)
    assert document.span(row, document.lines[row], 0, column).end == span.end
    document.apply(types.TextDocumentContentChangePartial(span, new.replace("\n", ending)))
    assert "\n".join(document.lines) == before + new + after


def test_a_position_outside_the_text_is_brought_inside():
    document = Document("a🙂\r\nb", "utf-16")
    found = [document.locate(types.Position(*each)) for each in [(0, 2), (0, 99), (9, 0)]]
    assert found == [(0, 1), (0, 2), (1, 1)]


def test_the_whole_text_can_be_replaced():
    document = Document("old", "utf-16")
    document.apply(types.TextDocumentContentChangeWholeDocument("new\r\n"))
    assert document.lines == ["new", ""]
