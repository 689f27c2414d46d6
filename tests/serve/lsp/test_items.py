from lsprotocol import types

from foretext.serve.lsp.document import Document
from foretext.serve.lsp.items import Cursor, LineEdit, completion_items, removal


def test_items_that_start_at_different_places_share_one_range_and_filter(english):
    line, edit = "🙂 que i", english.edits("a")[0]
    edits = [LineEdit(edit._replace(text="ici "), "i", ""), LineEdit(edit._replace(text="qu'il "), "que i", "")]
    items = completion_items(edits, Cursor("a", Document(line, "utf-16"), 0, len(line), line), neovim=False)
    span = types.Range(types.Position(0, 3), types.Position(0, 8))
    assert [each.text_edit for each in items] == [types.TextEdit(span, "que ici "), types.TextEdit(span, "qu'il ")]
    assert [each.filter_text for each in items] == ["que i"] * 2


def test_the_rest_of_a_word_is_removed_only_from_where_it_was():
    [change] = removal(Document("receiveieve it", "utf-16", 7), "a", 0, 7, "ieve").document_changes
    assert change.text_document.version == 7
    assert change.edits == [types.TextEdit(types.Range(types.Position(0, 7), types.Position(0, 11)), "")]
    for text, row in (("receive it", 0), ("it", 0), ("receiveieve it", 1)):
        assert removal(Document(text, "utf-16"), "a", row, 7, "ieve") is None
