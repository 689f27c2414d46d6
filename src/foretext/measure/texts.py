"""The text that is measured on: each file's lines or documents, what they answer, and what came before them."""

import re
from collections.abc import Iterator, Sequence
from operator import length_hint
from typing import NamedTuple

from xxhash import xxh3_64

from foretext.corpus.corpus import Corpus, InputOptions
from foretext.corpus.decoding import passages
from foretext.corpus.formats import TABLES, by_content, by_suffix
from foretext.corpus.marks import DOCUMENT_END
from foretext.corpus.sources import Source, skippable
from foretext.corpus.strings import Strings
from foretext.corpus.tables import column_of
from foretext.errors import ChoiceNeeded, ForetextError


class Text(NamedTuple):
    name: str
    documents: list[str]  # Each is typed from an empty page.
    contexts: Sequence[str] = ()  # for each document, the message that it answers; or none at all
    history: Sequence[str] = ()  # the earlier documents, which are not typed

    def lines(self) -> Iterator[str]:
        return (line for document in self.documents for line in document.split("\n") if line.strip())

    def last(self, words: int, keep_history: bool) -> "Text":
        """The fewest documents at the end that hold this many words, or all if there are too few."""
        start = len(self.documents)
        while start and words > 0:
            start -= 1
            words -= len(self.documents[start].split())
        history = self.documents[:start] if keep_history else ()
        return Text(self.name, self.documents[start:], self.contexts[start:], history)


def read_texts(corpus: Corpus, documents: bool, context_column: str | None) -> list[Text]:
    """Without `documents` or a context, each line is a document."""
    if context_column is not None:
        texts = [_replies(source, corpus.options, context_column) for source in corpus.sources]
    elif documents:
        corpus.mark_documents(by_line=False)
        parts = ((source.name, "".join(corpus.passages(source)).split(DOCUMENT_END)) for source in corpus.sources)
        texts = [Text(name, list(filter(None, map(str.strip, each)))) for name, each in parts]
    else:
        texts = [Text(source.name, list(corpus.lines(source))) for source in corpus.sources]
    if not any(text.documents for text in texts):
        raise ForetextError("No lines are left to measure on. Give more text, or a larger --sample.")
    return [text for text in texts if text.documents]


def _replies(source: Source | Strings, options: InputOptions, context_column: str) -> Text:
    """The rows of a table that have text, each with its context."""
    no_table = ForetextError(f"--context-column needs CSV, TSV or JSON Lines, and {source.name} is none of them.")
    if isinstance(source, Strings):
        raise no_table
    with skippable(source):
        if (kind := options.format or by_suffix(source)) not in (None, *TABLES):
            raise no_table
        table = "".join(passages(source, options.encoding))
        if (kind := kind or by_content(source, table, context_column)) not in TABLES:
            raise no_table
        cells = _cells(table, kind, options.column, source.name)
        try:
            contexts = _cells(table, kind, context_column, source.name)
        except ChoiceNeeded as error:
            raise ChoiceNeeded(error.problem, "context-column", error.choices) from error
        if kind != "jsonl" and len(cells) != len(contexts):
            raise ForetextError(
                f"Some rows of {source.name} stop short. Give each a cell, even if empty, in both columns."
            )
        if not (rows := [row for row, cell in cells.items() if cell]):
            raise ForetextError(f"{source.name} has no text in column {options.column!r}. Choose another --column.")
    return Text(source.name, [cells[row] for row in rows], [contexts.get(row, "") for row in rows])


def _cells(table: str, kind: str, column: str | None, name: str) -> dict[int, str]:
    """A column's cells, each under a number that tells its row from the others."""
    if kind != "jsonl":
        table = re.sub(r"(?m)^ +$", "", table)  # A line of spaces would be a row with a cell in only one column.
        return dict(enumerate(map(str.strip, column_of(iter([table]), kind, column, name))))
    # A record may lack the column, and then gives no cell, so its row is known by how many lines are still unread.
    lines = iter([line + "\n" for line in table.split("\n")])
    return {length_hint(lines): cell.strip() for cell in column_of(lines, kind, column, name)}


def fingerprint(texts: Sequence[Text]) -> str:
    """Figures can be compared only if this is the same."""
    digest = xxh3_64()
    for text in texts:
        for mark, parts in (("", text.documents), ("context\0", text.contexts), ("history\0", text.history)):
            for part in parts:
                digest.update((mark + part.replace("\n", "\0") + "\n").encode(errors="replace"))
        digest.update(b"\n")
    return digest.hexdigest()
