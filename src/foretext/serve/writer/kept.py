"""What a writer has kept as it is written, where the profile does not hold it. It is never written to the disk."""

from foretext.text.tokens import straighten

_MOST = 2000  # A visitor to a public app must not be able to fill its memory.
LOOK_BACK = 60  # characters before a mistake, in which its previous word is sought


class Kept:
    def __init__(self) -> None:
        self._keys: dict[tuple[str | None, str], None] = {}  # each with its previous word, or None for anywhere

    def add(self, written: str, before: str | None = None) -> None:
        """With `before`, it is kept only where it follows the last word of that text."""
        self._keys[_key(written, before)] = None
        if len(self._keys) > _MOST:
            self._keys.pop(next(iter(self._keys)), None)

    def holds(self, written: str, before: str) -> bool:
        return _key(written, None) in self._keys or _key(written, before) in self._keys

    def clear(self) -> None:
        self._keys.clear()


def _key(written: str, before: str | None) -> tuple[str | None, str]:
    previous = None if before is None else "".join(_words(before[-LOOK_BACK:])[-1:])
    return previous, " ".join(_words(written))


def _words(text: str) -> list[str]:
    return straighten(text).casefold().split()
