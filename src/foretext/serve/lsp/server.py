"""Completion, inline phrases and diagnostics over the Language Server Protocol. It never learns from a document."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from foretext.errors import ForetextError
from foretext.predict.suggestion import Edit
from foretext.profile.settings import read_settings
from foretext.serve.lsp.diagnostics import KEEP, Diagnostics
from foretext.serve.lsp.document import Document
from foretext.serve.lsp.items import REMOVE_REST, Cursor, LineEdit, completion_items, removal
from foretext.serve.lsp.prose import text_after, text_before
from foretext.serve.writer.session import WriterSession

_PHRASES, _INLINE = 3, 12  # how many phrases are shown inline, of those among how many edits


class _Protocol(LanguageServerProtocol):
    """Keeps our documents in place of pygls's."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.documents: dict[str, Document] = {}
        self.diagnostics: Diagnostics | None = None

    def _check(self, uri: str, *, typing: bool = False) -> None:
        if self.diagnostics:
            self.diagnostics.refresh(uri, typing=typing)

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        encoding = types.PositionEncodingKind(self.workspace.position_encoding).value
        opened = params.text_document
        self.documents[opened.uri] = Document(opened.text, encoding, opened.version, opened.language_id)
        self._check(opened.uri)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.documents.get(params.text_document.uri):
            document.version = params.text_document.version
            for change in params.content_changes:
                document.apply(change)
            self._check(params.text_document.uri, typing=True)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self.documents.pop(params.text_document.uri, None)
        self._check(params.text_document.uri)


class _Server(LanguageServer):
    protocol: _Protocol

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Editors log what they are shown, and only our own messages are sure not to quote the text."""
        message = str(error) if isinstance(error, ForetextError) else f"{type(error).__name__}; see the editor's log."
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"foretext: {message}"))


def create_server(writer: WriterSession, k: int, *, checking: bool = True) -> LanguageServer:
    """A server that offers k edits at a time, and marks mistakes if `checking`. Run it with `start_io()`."""
    server = _Server("foretext", version("foretext"), protocol_cls=_Protocol)
    worker = ThreadPoolExecutor(1)  # while a neural model works, changes are read and cancelled requests are dropped
    neovim = False

    @cache
    def warn_once(problem: str) -> None:
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"foretext: {problem}"))

    async def line_edits(cursor: Cursor, count: int) -> list[LineEdit]:
        lines, line, column = cursor.document.lines, cursor.line, cursor.column
        before, after = text_before(lines, cursor.row, column), text_after(lines, cursor.row, column)
        edits, problems = await asyncio.wrap_future(worker.submit(edits_and_problems, writer, before, after, count))
        for problem in problems:
            warn_once(problem)
        found = [LineEdit(edit, before[edit.start :], after[: edit.end - len(before)]) for edit in edits]
        # An edit may begin on an earlier line, which a completion cannot replace.
        return [each for each in found if line.endswith(each.typed, 0, column)]

    def cursor_of(params: types.CompletionParams | types.InlineCompletionParams) -> Cursor | None:
        document = server.protocol.documents.get(uri := params.text_document.uri)
        if document is None:
            return None
        row, column = document.locate(params.position)
        return Cursor(uri, document, row, column, document.lines[row])

    @server.feature(types.INITIALIZE)
    def greet(params: types.InitializeParams) -> None:
        nonlocal neovim
        neovim = params.client_info is not None and params.client_info.name == "Neovim"

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" "]))
    async def complete(params: types.CompletionParams) -> types.CompletionList:
        cursor = cursor_of(params)
        items = completion_items(await line_edits(cursor, k), cursor, neovim=neovim) if cursor else []
        return types.CompletionList(is_incomplete=True, items=items)

    @server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())
    async def continue_inline(params: types.InlineCompletionParams) -> list[types.InlineCompletionItem]:
        if (cursor := cursor_of(params)) is None:
            return []
        return [
            types.InlineCompletionItem(insert_text=each.edit.text, range=each.span(cursor))
            for each in await line_edits(cursor, _INLINE)
            if each.edit.kind in ("phrase", "entry") and each.edit.text.startswith(each.typed)  # it can only add
        ][:_PHRASES]

    @server.command(REMOVE_REST)
    def remove_rest(uri: str, row: int, from_end: int, rest: str) -> None:
        document = server.protocol.documents.get(uri)
        if document and (edit := removal(document, uri, row, from_end, rest)):
            server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit))

    if checking:
        _offer_diagnostics(server, Diagnostics(server, server.protocol.documents, writer, warn_once))
    return server


def _offer_diagnostics(server: _Server, diagnostics: Diagnostics) -> None:
    server.protocol.diagnostics = diagnostics

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        diagnostics.refresh(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
        return diagnostics.actions(params.text_document.uri, params.range)

    @server.command(KEEP)
    async def keep(written: str, before: str) -> None:
        await diagnostics.keep(written, before)


def edits_and_problems(writer: WriterSession, before: str, after: str, k: int) -> tuple[list[Edit], list[str]]:
    """The edits, and what they had to do without. An editor takes one answer, so that is the refined one."""
    problems = []
    try:
        writer.follow(read_settings())
    except ForetextError as error:
        problems.append(str(error))
    edits = writer.ask(lambda predictor: predictor.edits(before, after, k), refined=True)
    writer.follow_neural()
    if cause := writer.shared.neural.message:  # The editor may run another installation than the app does.
        problems.append(f"Going on without the neural model. {cause}")
    if writer.profile.state == "damaged":
        problems.append("Going on without the profile, which is damaged. `foretext profile off` sets it aside.")
    return edits, problems
