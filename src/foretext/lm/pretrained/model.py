"""The probability of every next token, for any number of writers at once."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from foretext.atomic import StrPath
from foretext.errors import ForetextError, needs_neural_packages
from foretext.lm.pretrained.cache import AttentionCache
from foretext.lm.pretrained.primer import DOCUMENT_START, EVERYDAY, SHORT_TEXT, read_primer
from foretext.lm.pretrained.runtime import MAX_TOKENS, Runtime, import_onnxruntime
from foretext.lm.pretrained.store import converted
from foretext.lm.pretrained.tokenizer import BytePairEncoder
from foretext.lm.pretrained.window import last_tokens

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M"
CACHE_BYTES = 64 * 2**20
# The part of the cache that holds finished distributions. Keys and values get the rest.
ANSWERS_SHARE = 1 / 8


class TokenModel:
    """A hub name or a folder, converted on first use. Thread-safe.

    >>> model = TokenModel()
    >>> model.token_bytes[model.distribution(model.window("Thank you very ")).argmax()]
    b' much'
    """

    def __init__(
        self, name_or_folder: StrPath = DEFAULT_MODEL, *, quantized: bool = True, cache_bytes: int = CACHE_BYTES
    ) -> None:
        with needs_neural_packages():
            # Find a missing package before the download, not after.
            import_onnxruntime()
            import tokenizers  # noqa: F401

            folder = converted(name_or_folder, quantized=quantized)
        try:
            primer = read_primer(folder)
            self._runtime = Runtime(folder, primer)
            self._encoder = BytePairEncoder(folder / "tokenizer.json", self._runtime.vocabulary_size)
        except Exception as error:  # Both libraries raise direct subclasses of Exception.
            raise ForetextError(
                f"Cannot load the neural model {name_or_folder} ({error}). Delete {folder} to convert it again."
            ) from error
        #: What each token spells, in UTF-8; perhaps only part of a character. Empty for a special token.
        self.token_bytes = self._encoder.token_bytes
        #: The forward passes made so far.
        self.passes = 0
        if primer is None:
            self._start, self._short_start = self.encode(DOCUMENT_START), self.encode(EVERYDAY)
        else:  # Twice, so that no token runs alone: see Runtime.forward.
            self._start = self._short_start = 2 * self.encode(DOCUMENT_START)
        self._cache = AttentionCache(self._runtime.memory, int(cache_bytes * (1 - ANSWERS_SHARE)))
        self._answers: OrderedDict[tuple[int, ...], NDArray[np.float32]] = OrderedDict()
        self._max_answers = max(int(cache_bytes * ANSWERS_SHARE) // (4 * len(self.token_bytes)), 1)
        self._answers_lock = threading.Lock()
        self._runtime_lock = threading.Lock()

    def encode(self, text: str) -> list[int]:
        """The tokens of `text`, and never a special one. A lone surrogate is read as U+FFFD."""
        return self._encoder.encode(text)

    def encode_batch(self, texts: Iterable[str]) -> list[list[int]]:
        return self._encoder.encode_batch(texts)

    def first_tokens(self, texts: Iterable[str]) -> NDArray[np.int32]:
        """The token that each text starts with."""
        rest, first = iter(texts), []
        while batch := list(islice(rest, 4096)):
            first += [tokens[0] if tokens else 0 for tokens in self.encode_batch(batch)]
        return np.array(first, np.int32)

    def window(self, text: str) -> list[int]:
        """The tokens to predict from after `text`: a start, then the end of the text, less trailing spaces."""
        start = self._short_start if len(text) <= SHORT_TEXT else self._start
        return start + last_tokens(text, self.encode, MAX_TOKENS - len(start))

    def distribution(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """The probability of each token coming next, read-only."""
        key = tuple(tokens)
        # A known answer does not wait for another writer's pass.
        if (answer := self._recall(key)) is not None:
            return answer
        if not 0 < len(key) <= MAX_TOKENS or min(key) < 0 or max(key) >= len(self.token_bytes):
            raise ForetextError(
                f"The neural model takes 1 to {MAX_TOKENS} tokens, each from 0 to {len(self.token_bytes) - 1}. "
                "Make them with window()."
            )
        with self._runtime_lock:
            if (answer := self._recall(key)) is not None:
                return answer
            # The last token is run even if it is cached: its output is the answer.
            answer = self._runtime.forward(key, known=self._cache.restore(key[:-1]))
            answer.flags.writeable = False
            self._cache.keep(key)
            self.passes += 1
            with self._answers_lock:
                self._answers[key] = answer
                if len(self._answers) > self._max_answers:
                    self._answers.popitem(last=False)
        return answer

    def _recall(self, key: tuple[int, ...]) -> NDArray[np.float32] | None:
        with self._answers_lock:
            if key in self._answers:
                self._answers.move_to_end(key)
            return self._answers.get(key)
