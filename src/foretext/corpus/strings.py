"""Python strings as a source of text."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from foretext.corpus.decoding import PIECE, whole_lines
from foretext.errors import ForetextError

Texts = Iterable[str | None]


class Strings(NamedTuple):
    """Read once, as if each string were written to a file with a line end after it."""

    texts: Texts
    name: str = "texts"

    def passages(self, longest_line: int, end: str = "\n") -> Iterator[str]:
        """`end` follows each string."""
        if not isinstance(self.texts, Iterable) or isinstance(self.texts, Mapping) or hasattr(self.texts, "columns"):
            raise ForetextError(
                f"texts= takes strings, not a {type(self.texts).__name__}. "
                'Give a list of them, or one column of a table, as in texts=table["text"].'
            )
        pieces = (batch[at : at + PIECE] for batch in self._batches(end) for at in range(0, len(batch), PIECE))
        return whole_lines(pieces, self.name, longest_line)

    def _batches(self, end: str) -> Iterator[str]:
        batch: list[str] = []
        length = 0
        try:
            for text in [self.texts] if isinstance(self.texts, str) else self.texts:
                if isinstance(text, str):
                    batch.append(text)
                    length += len(text) + 1
                    if length >= PIECE:
                        yield _joined(batch, end)
                        batch, length = [], 0
                elif not _is_missing(text):
                    raise ForetextError(
                        f"texts= holds {text!r:.60}, of type {type(text).__name__}. "
                        "Make each item one string. Paths go in the first argument."
                    )
        except OSError as error:  # or it would be blamed on the scratch folder
            raise ForetextError(f"Cannot read texts=: {error}. Check what produces them.") from error
        yield _joined(batch, end)


def _joined(batch: list[str], end: str) -> str:
    text = end.join([*batch, ""])
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _is_missing(value: object) -> bool:
    """None, NaN, or pandas's NA."""
    return value is None or str(value) in ("nan", "<NA>", "NaT")
