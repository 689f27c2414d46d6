"""Edits as completion items.

Neovim's menu replaces only the text from the earliest start of any item up to the cursor, and only with an item's first
line. So there an edit of several lines is a snippet, and a command removes what an edit replaces after the cursor.
"""

from typing import NamedTuple

from lsprotocol import types

from foretext.predict.suggestion import Edit
from foretext.serve.lsp.document import Document

REMOVE_REST = "foretext.removeRest"


class Cursor(NamedTuple):
    uri: str
    document: Document
    row: int
    column: int
    line: str  # as it was when the editor asked, since the document may change before the answer


class LineEdit(NamedTuple):
    """An edit, with what it replaces on the cursor's line."""

    edit: Edit
    typed: str  # before the cursor
    rest: str  # after it

    def span(self, cursor: Cursor) -> types.Range:
        start, end = cursor.column - len(self.typed), cursor.column + len(self.rest)
        return cursor.document.span(cursor.row, cursor.line, start, end)


def completion_items(edits: list[LineEdit], cursor: Cursor, *, neovim: bool) -> list[types.CompletionItem]:
    """All start at one place, as Neovim hides an item whose filter text lacks what is typed from the earliest."""
    typed = max((each.typed for each in edits), key=len, default="")
    items = []
    for rank, (edit, own_typed, rest) in enumerate(edits):
        text = typed.removesuffix(own_typed) + edit.text
        item = types.CompletionItem(
            label=edit.label,
            kind=types.CompletionItemKind.Text,
            sort_text=f"{rank:04}",
            filter_text=typed or edit.label,  # or the editor would hide the correction of a typo
        )
        if neovim and (rest or "\n" in text):
            if rest:  # Whatever is put in, the rest keeps its distance from the end of its line.
                arguments = [cursor.uri, cursor.row + text.count("\n"), len(cursor.line) - cursor.column, rest]
                item.command = types.Command("Remove the rest of the word", REMOVE_REST, arguments=arguments)
            # Until a snippet is taken, Neovim shows its `insert_text`, which stays if the writer types on instead.
            item.insert_text, item.insert_text_format = _snippet(typed), types.InsertTextFormat.Snippet
            text, rest = _snippet(text), ""
        item.text_edit = types.TextEdit(LineEdit(edit, typed, rest).span(cursor), text)
        items.append(item)
    return items


def _snippet(text: str) -> str:
    return text.replace("\\", "\\\\").replace("$", "\\$")


def removal(document: Document, uri: str, row: int, from_end: int, rest: str) -> types.WorkspaceEdit | None:
    """What REMOVE_REST does with its arguments: nothing, unless the rest is still where it was."""
    line = document.lines[row] if row < len(document.lines) else ""
    start = len(line) - from_end
    if start < 0 or not line.startswith(rest, start):
        return None
    # With the version, the editor drops the edit if the writer has typed on in the meantime.
    versioned = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=document.version)
    edit = types.TextEdit(document.span(row, line, start, start + len(rest)), "")
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(versioned, [edit])])
