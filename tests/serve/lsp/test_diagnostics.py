"""Where mistakes are placed, what counts as prose, and when the editor is told."""

import asyncio
import re
import threading
from types import SimpleNamespace

import pytest
from lsprotocol import types

from foretext import Mistake
from foretext.serve.lsp import diagnostics, mistakes
from foretext.serve.lsp.document import Document
from foretext.serve.lsp.prose import prose_lines

URI = "file:///note.md"


def check(text):
    return [Mistake(*each.span(), ["because"]) for each in re.finditer(r"becuase|be\s+cause", text)]


def places(text, language):
    return [
        (*each.start, *each.end) for each in mistakes.locate_mistakes(prose_lines(text.split("\n"), language), check)
    ]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("markdown", "# becuase\n> 1. 🙂 becuase", [(0, 2, 0, 9), (1, 7, 1, 14)]),
        ("markdown", "> so be\n> cause", [(0, 5, 1, 7)]),
        ("markdown", "````\n```\nbecuase\n````\nbecuase", [(4, 0, 4, 7)]),
        ("markdown", "- a\n  ~~~sh\n  becuase\n  ~~~\n\n    becuase", [(5, 4, 5, 11)]),
        ("markdown", "So:\n\n    becuase\n\nSo\n    becuase", [(5, 4, 5, 11)]),
        ("text", "So:\n\n\tbecuase", [(2, 1, 2, 8)]),
        ("gitcommit", "becuase\n# becuase\ndiff --git a b\n+becuase", [(0, 0, 0, 7)]),
    ],
)
def test_only_prose_is_checked_and_in_its_own_columns(language, text, expected):
    assert places(text, language) == expected


def test_parts_are_bounded_and_change_no_place(monkeypatch):
    lines, sizes = ["It is becuase of it. " * 20, "", "x" * 120, *["so becuase"] * 20], []
    whole = places("\n".join(lines), "text")
    monkeypatch.setattr(mistakes, "PART", 50)
    found = mistakes.locate_mistakes(prose_lines(lines, "text"), lambda text: sizes.append(len(text)) or check(text))
    assert [(*each.start, *each.end) for each in found] == whole and len(whole) == 40
    assert max(sizes) <= 50


class Editor:
    def __init__(self, text, encoding="utf-16", check=check):
        self.document, self.published = Document(text, encoding), asyncio.Queue()
        server = SimpleNamespace(text_document_publish_diagnostics=self.published.put_nowait)
        writer = SimpleNamespace(follow=lambda settings: None, check=check)
        self.diagnostics = diagnostics.Diagnostics(server, {URI: self.document}, writer, pytest.fail)
        self.diagnostics.refresh(URI)

    def type(self, row, column, text):
        place = types.Position(row, column)
        self.document.apply(types.TextDocumentContentChangePartial(types.Range(place, place), text))
        self.diagnostics.refresh(URI, typing=True)

    async def starts(self):
        published = await asyncio.wait_for(self.published.get(), 20)
        return [(each.range.start.line, each.range.start.character) for each in published.diagnostics]


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(diagnostics, "_PAUSE", 0)


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_the_word_being_typed_is_marked_only_once_the_writer_moves_on(encoding, start):
    async def write():
        editor = Editor("🙂é ", encoding)
        assert await editor.starts() == []
        editor.type(0, start, "becuase")
        assert await editor.starts() == []
        editor.type(0, start + 7, " ")
        assert await editor.starts() == [(0, start)]
        word = types.Range(types.Position(0, start), types.Position(0, start + 7))
        mend, keep = editor.diagnostics.actions(URI, types.Range(word.start, word.start))
        assert mend.edit.document_changes[0].edits == [types.TextEdit(word, "because")]
        assert keep.command.arguments == ["becuase", "🙂é "]
        editor.type(0, 0, "So ")
        assert editor.diagnostics.actions(URI, word) == []

    asyncio.run(write())


def test_an_answer_for_an_earlier_text_is_not_published():
    entered, released = threading.Event(), threading.Event()

    def slow(text):
        entered.set()
        assert released.wait(20)
        return check(text)

    async def write():
        editor = Editor("x becuase", check=slow)
        assert await asyncio.to_thread(entered.wait, 20)
        editor.type(0, 0, "Hi\n\n")
        released.set()
        assert await editor.starts() == [(2, 2)]

    asyncio.run(write())


def test_a_long_document_is_checked_around_its_last_change(monkeypatch):
    monkeypatch.setattr(diagnostics, "PART", 20)

    async def write():
        editor = Editor("becuase\n" * 100)
        assert await editor.starts() == [(0, 0), (1, 0), (2, 0)]
        editor.type(50, 7, " ")
        assert await editor.starts() == [(49, 0), (50, 0), (51, 0)]

    asyncio.run(write())
