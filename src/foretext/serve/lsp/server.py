"""Completion and inline phrases over the Language Server Protocol. It reads a profile, and never writes to one."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from foretext.errors import ForetextError
from foretext.predict.predictor import Predictor
from foretext.predict.suggestion import Suggestion
from foretext.serve.lsp.document import Document
from foretext.serve.lsp.prose import space_after, text_before

_PHRASES = 3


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
    words: str
    typed: str  # what it replaces
    edit: types.TextEdit


def create_server(predictor: Predictor, k: int) -> LanguageServer:
    """A server that offers k words at a time. Run it with `start_io()`."""
    server = _Server("foretext", version("foretext"), protocol_cls=_Protocol)
    worker = ThreadPoolExecutor(1)  # while a neural model works, edits are read and cancelled requests are dropped

    async def offers(
        params: types.CompletionParams | types.InlineCompletionParams,
        ask: Callable[[str, int], list[Suggestion]],
        count: int,
    ) -> list[_Offer]:
        document = server.protocol.documents.get(params.text_document.uri)
        if document is None:
            return []
        text = text_before(document.lines, *document.locate(params.position))
        cursor = document.nearest(params.position)
        found = []
        for each in await asyncio.get_running_loop().run_in_executor(worker, ask, text, count):
            typed = text[each.start :]
            start = types.Position(cursor.line, cursor.character - document.units(typed))
            new = each.word if typed else space_after(text) + each.word
            found.append(_Offer(each.word, typed, types.TextEdit(types.Range(start, cursor), new)))
        return found

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" "]))
    async def complete(params: types.CompletionParams) -> types.CompletionList:
        items = [
            types.CompletionItem(
                label=offer.words,
                kind=types.CompletionItemKind.Text,
                sort_text=f"{rank:04}",
                filter_text=offer.typed or offer.words,  # or the editor would hide the correction of a typo
                text_edit=offer.edit,
            )
            for rank, offer in enumerate(await offers(params, predictor.suggest, k))
        ]
        return types.CompletionList(is_incomplete=True, items=items)

    @server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())
    async def continue_inline(params: types.InlineCompletionParams) -> list[types.InlineCompletionItem]:
        return [
            types.InlineCompletionItem(insert_text=offer.edit.new_text, range=offer.edit.range)
            for offer in await offers(params, predictor.phrases, _PHRASES)
            if offer.words.startswith(offer.typed)  # ghost text can only add to what is there
        ]

    return server
