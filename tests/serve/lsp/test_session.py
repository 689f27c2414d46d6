"""`foretext lsp` as a process."""

import asyncio
import os
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

import foretext

URI = "file:///note.md"


def session(text, edit, place, profile, encoding="utf-16"):
    """Open a text, add `edit` at a place, and ask there for words and phrases."""

    async def talk():
        client = LanguageClient("test", "1")
        environment = {**os.environ, "FORETEXT_PROFILE": str(profile)}
        await client.start_io(sys.executable, "-m", "foretext", "lsp", env=environment)
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        hello = await client.initialize_async(types.InitializeParams(types.ClientCapabilities(general=general)))
        assert hello.capabilities.position_encoding == encoding and hello.capabilities.inline_completion_provider
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(URI, "markdown", 0, text)))
        change = types.TextDocumentContentChangePartial(types.Range(*[types.Position(*place)] * 2), edit)
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(1, URI), [change])
        )
        at = {
            "text_document": types.TextDocumentIdentifier(URI),
            "position": types.Position(place[0], place[1] + len(edit)),
        }
        words = await client.text_document_completion_async(types.CompletionParams(**at))
        context = types.InlineCompletionContext(types.InlineCompletionTriggerKind.Invoked)
        phrases = await client.text_document_inline_completion_async(types.InlineCompletionParams(context, **at))
        await client.shutdown_async(None)
        client.exit(None)
        assert await client._server.stderr.read() == b""
        await client.stop()
        return list(words.items), phrases

    return asyncio.run(asyncio.wait_for(talk(), 60))


@pytest.mark.parametrize(("encoding", "start", "end"), [("utf-8", 12, 15), ("utf-16", 8, 10), ("utf-32", 7, 9)])
def test_the_range_is_the_word_in_progress(tmp_path, english, encoding, start, end):
    words, _ = session("a\fb\r\n\r\n🙂\u2028 the ré is\r\n", "su", (2, end), tmp_path / "none.db", encoding)
    assert words and [each.label for each in words] == [
        e.label for e in english.edits("a\fb\n\n🙂\u2028 the résu", " is\n", 5)
    ]
    assert words == sorted(words, key=lambda each: each.sort_text)
    span = types.Range(types.Position(2, start), types.Position(2, end + 2))
    assert all((each.text_edit.range, each.filter_text) == (span, "résu") for each in words)
    assert not (tmp_path / "none.db").exists()


def test_a_correction_replaces_the_whole_word_at_the_cursor(tmp_path):
    words, _ = session("🙂 I will ve the parcel", "recie", (0, 10), tmp_path / "none.db")
    assert words[0].text_edit == types.TextEdit(types.Range(types.Position(0, 10), types.Position(0, 17)), "receive")


def test_a_name_in_the_quoted_mail_below_is_offered(tmp_path):
    quoted = "> We met last week.\r\n" * 30 + "> Please ask Dr Zorvikk.\r\n"
    words, _ = session(f"Dear Dr \r\n\r\n{quoted}", "Zorv", (0, 8), tmp_path / "none.db")
    span = types.Range(types.Position(0, 8), types.Position(0, 12))
    assert types.TextEdit(span, "Zorvikk ") in [each.text_edit for each in words]


def test_phrases_continue_a_wrapped_line(tmp_path, english):
    _, phrases = session("Thank you\n", "ver", (1, 0), tmp_path / "none.db")
    expected = [each.text for each in english.edits("Thank you ver", "", 12) if each.kind == "phrase"][:3]
    assert expected and [each.insert_text for each in phrases] == expected
    assert phrases[0].range == types.Range(types.Position(1, 0), types.Position(1, 3))


def test_the_writers_profile_is_read_and_not_written(tmp_path, english):
    writer = foretext.load(english.model, profile=tmp_path / "profile.db")
    for _ in range(2):
        writer.learn("feed Zorvik")
    words, _ = session("feed Quilby. feed Quilby. feed Quilby.\n\n", "feed Zor", (2, 0), tmp_path / "profile.db")
    assert "Zorvik" in [each.label for each in words]
    assert not any(b"quilby" in file.read_bytes().lower() for file in tmp_path.iterdir())
