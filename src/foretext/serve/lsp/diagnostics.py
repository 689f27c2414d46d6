"""Likely mistakes as diagnostics, with their quick fixes. They are worked out in a thread once the typing pauses."""

import asyncio
from collections.abc import Callable, Iterator
from itertools import islice

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from foretext.errors import ForetextError
from foretext.profile.settings import read_settings
from foretext.serve.lsp.document import Document
from foretext.serve.lsp.mistakes import PART, Located, Place, locate_mistakes
from foretext.serve.lsp.prose import prose_lines
from foretext.serve.writer.session import WriterSession

KEEP = "foretext.keep"
_PAUSE = 0.4  # seconds


class Diagnostics:
    def __init__(
        self, server: LanguageServer, documents: dict[str, Document], writer: WriterSession, warn: Callable[[str], None]
    ) -> None:
        self._server, self._documents, self._writer, self._warn = server, documents, writer, warn
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._due: dict[str, bool] = {}  # the documents that wait for the thread, and whether the writer is mid-word
        self._task: asyncio.Task[None] | None = None
        self._found: dict[str, list[Located]] = {}  # only while the document is as it was when checked

    def refresh(self, uri: str, *, typing: bool = False) -> None:
        """While the writer is `typing`, the word at the last change is left alone."""
        self._found.pop(uri, None)
        self._due.pop(uri, None)
        if timer := self._timers.pop(uri, None):
            timer.cancel()
        if uri in self._documents:
            self._timers[uri] = asyncio.get_running_loop().call_later(_PAUSE * typing, self._start, uri, typing)
        else:
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def actions(self, uri: str, asked: types.Range) -> list[types.CodeAction]:
        """There are none between a change and its check, since they might replace the wrong letters."""
        if (document := self._documents.get(uri)) is None:
            return []
        start, end = document.locate(asked.start), document.locate(asked.end)
        touched = [each for each in self._found.get(uri, []) if each.start <= end and start <= each.end]
        return [action for each in touched for action in _actions(each, document, uri)]

    async def keep(self, written: str, before: str) -> None:
        await asyncio.to_thread(self._writer.keep, written, before)
        for uri in self._documents:
            self.refresh(uri)

    def _start(self, uri: str, typing: bool) -> None:
        del self._timers[uri]
        self._due[uri] = typing
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._due:
            uri, typing = self._due.popitem()
            document = self._documents[uri]
            cursor = Place(*document.last_change)
            try:
                found = await asyncio.to_thread(self._check, document.lines.copy(), document.language, cursor.row)
            except ForetextError as error:
                self._warn(str(error))
                continue
            if uri in self._documents and uri not in self._timers and uri not in self._due:
                self._found[uri] = [each for each in found if not (typing and each.start <= cursor <= each.end)]
                shown = [_diagnostic(each, document) for each in self._found[uri]]
                published = types.PublishDiagnosticsParams(uri, shown, document.version)
                self._server.text_document_publish_diagnostics(published)

    def _check(self, lines: list[str], language: str, row: int) -> list[Located]:
        self._writer.follow(read_settings())
        first, end = _rows_around(lines, row)
        return list(locate_mistakes(islice(prose_lines(lines, language), first, end), self._writer.check, first))


def _rows_around(lines: list[str], row: int) -> tuple[int, int]:
    """The first and the end of the rows, nearest to this one, that fill one part."""
    first, end, size = row, row + 1, len(lines[row])
    while size < PART and (first > 0 or end < len(lines)):
        if first > 0:
            first -= 1
            size += len(lines[first]) + 1
        if end < len(lines):
            size += len(lines[end]) + 1
            end += 1
    return first, end


def _range(mistake: Located, document: Document) -> types.Range:
    return types.Range(document.position(*mistake.start), document.position(*mistake.end))


def _diagnostic(mistake: Located, document: Document) -> types.Diagnostic:
    written, replacements = mistake.written, ", ".join(mistake.replacements)
    message = f"{written} → {replacements}" if replacements else f"“{written}” is not a known word."
    return types.Diagnostic(_range(mistake, document), message, types.DiagnosticSeverity.Information, source="foretext")


def _actions(mistake: Located, document: Document, uri: str) -> Iterator[types.CodeAction]:
    kind, diagnostics = types.CodeActionKind.QuickFix, [_diagnostic(mistake, document)]
    # With the version, the editor drops the edit if the text has changed in the meantime.
    versioned = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=document.version)
    for rank, replacement in enumerate(mistake.replacements):
        change = types.TextDocumentEdit(versioned, [types.TextEdit(_range(mistake, document), replacement)])
        edit, title = types.WorkspaceEdit(document_changes=[change]), f"Change “{mistake.written}” to “{replacement}”"
        yield types.CodeAction(title, kind, diagnostics, is_preferred=rank == 0, edit=edit)
    title = f"Keep “{mistake.written}”"
    command = types.Command(title, KEEP, arguments=[mistake.written, mistake.before])
    yield types.CodeAction(title, kind, diagnostics, command=command)
