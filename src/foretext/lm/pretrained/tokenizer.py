"""Text to the neural model's tokens, and each token's bytes."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

SURROGATE = re.compile("[\ud800-\udfff]")
# Byte-level BPE spells a printable byte as itself, and the others as U+0100 onwards.
UNPRINTABLE = [*range(33), *range(127, 161), 173]
TO_BYTE = dict(enumerate(UNPRINTABLE, 256))


class BytePairEncoder:
    """Thread-safe."""

    def __init__(self, path: Path, vocabulary_size: int) -> None:
        import tokenizers

        spec = json.loads(path.read_bytes())
        pieces = [b""] * vocabulary_size
        for spelling, token in spec["model"]["vocab"].items():
            pieces[token] = spelling.translate(TO_BYTE).encode("latin-1")
        self.token_bytes = tuple(pieces)
        del spec
        loaded: Any = tokenizers.Tokenizer.from_file(str(path))
        # tokenizers 1 adds a compile step. transformers holds any environment it shares with us below that version.
        self._encoder = loaded.compile() if hasattr(loaded, "compile") else loaded

    def encode(self, text: str) -> list[int]:
        return list(self._encoder.encode(SURROGATE.sub("\ufffd", text)).ids)

    def encode_batch(self, texts: Iterable[str]) -> list[list[int]]:
        # One at a time: the library's own batch call starts a thread pool and holds every encoding at once.
        return [self.encode(text) for text in texts]
