"""Completion and inline phrases over the Language Server Protocol. It reads a profile, and never writes to one."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from foretext.errors import ForetextError
from foretext.predict.predictor import Predictor
from foretext.predict.suggestion import Edit
from foretext.serve.lsp.document import Document
from foretext.serve.lsp.prose import text_before

_PHRASES, _INLINE = 3, 12  # how many phrases are shown inline, of those among how many edits
_AFTER = 200  # characters of the line after the cursor


class _Protocol(LanguageServerProtocol):
    """Keeps our documents in place of pygls's."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.documents: dict[str, Document] = {}

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        encoding = types.PositionEncodingKind(self.workspace.position_encoding).value
        self.documents[params.text_document.uri] = Document(params.text_document.text, encoding)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.documents.get(params.text_document.uri):
            for change in params.content_changes:
                document.apply(change)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self.documents.pop(params.text_document.uri, None)


class _Server(LanguageServer):
    protocol: _Protocol

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Editors log what they are shown, and only our own messages are sure not to quote the text."""
        message = str(error) if isinstance(error, ForetextError) else f"{type(error).__name__}; see the editor's log."
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"foretext: {message}"))


class _Offer(NamedTuple):
    edit: Edit
    typed: str  # the part of what it replaces that is before the cursor
    range: types.Range


def create_server(predictor: Predictor, k: int) -> LanguageServer:
    """A server that offers k edits at a time. Run it with `start_io()`."""
    server = _Server("foretext", version("foretext"), protocol_cls=_Protocol)
    worker = ThreadPoolExecutor(1)  # while a neural model works, changes are read and cancelled requests are dropped

    async def offers(params: types.CompletionParams | types.InlineCompletionParams, count: int) -> list[_Offer]:
        document = server.protocol.documents.get(params.text_document.uri)
        if document is None:
            return []
        row, column = document.locate(params.position)
        line, cursor = document.lines[row], document.nearest(params.position)
        before, after = text_before(document.lines, row, column), line[column : column + _AFTER]
        found = []
        for edit in await asyncio.get_running_loop().run_in_executor(worker, predictor.edits, before, after, count):
            typed, rest = before[edit.start :], after[: edit.end - len(before)]
            if line.endswith(typed, 0, column):  # an entry may have begun on an earlier line, which LSP cannot replace
                start, end = cursor.character - document.units(typed), cursor.character + document.units(rest)
                found.append(_Offer(edit, typed, types.Range(types.Position(row, start), types.Position(row, end))))
        return found

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" "]))
    async def complete(params: types.CompletionParams) -> types.CompletionList:
        items = [
            types.CompletionItem(
                label=edit.label,
                kind=types.CompletionItemKind.Text,
                sort_text=f"{rank:04}",
                filter_text=typed or edit.label,  # or the editor would hide the correction of a typo
                text_edit=types.TextEdit(span, edit.text),
            )
            for rank, (edit, typed, span) in enumerate(await offers(params, k))
        ]
        return types.CompletionList(is_incomplete=True, items=items)

    @server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())
    async def continue_inline(params: types.InlineCompletionParams) -> list[types.InlineCompletionItem]:
        return [
            types.InlineCompletionItem(insert_text=edit.text, range=span)
            for edit, typed, span in await offers(params, _INLINE)
            if edit.kind in ("phrase", "entry") and edit.text.startswith(typed)  # ghost text can only add
        ][:_PHRASES]

    return server
