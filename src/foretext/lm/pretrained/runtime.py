"""One forward pass in ONNX Runtime, over keys and values that stay in a NumPy array of ours."""

import os
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

GRAPH_FILE = "model.onnx"
MAX_TOKENS = 384
MAX_POSITIONS = MAX_TOKENS + 32  # a primer takes the first few
# A step is bound by memory bandwidth, which a few cores fill.
MAX_THREADS = 4
# Tokens run at once. The attention kernel cuts a longer run into tiles, and the last might hold a lone token.
CHUNK = 32


def import_onnxruntime() -> ModuleType:
    """ONNX Runtime reports usage to its maker unless told otherwise before it starts."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    module: ModuleType = onnxruntime
    return module


class Runtime:
    """Not thread-safe. `memory` is [keys and values of each layer, head, position, head size].

    Its positions follow the primer's.
    """

    def __init__(self, folder: Path, primer: NDArray[np.float16] | None = None) -> None:
        import psutil

        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # It would keep a plan for every input length.
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else MAX_THREADS
        options.intra_op_num_threads = min(psutil.cpu_count(logical=False) or 1, allowed, MAX_THREADS)
        options.add_session_config_entry("session.force_spinning_stop", "1")  # Burn no CPU between keys.
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"], enable_fallback=False
        )
        output, *present = self._session.get_outputs()
        _, heads, _, head_size = present[0].shape
        self.vocabulary_size: int = output.shape[-1]
        self._first = 0 if primer is None else primer.shape[2]
        whole = np.zeros((len(present), heads, self._first + MAX_TOKENS, head_size), np.float32)
        if primer is not None:
            whole[:, :, : self._first] = primer
        self.memory = whole[:, :, self._first :]
        self._probabilities = np.zeros(self.vocabulary_size, np.float32)

        self._binding = self._session.io_binding()
        self._binding.bind_output(output.name, "cpu", 0, np.float32, output.shape, self._probabilities.ctypes.data)
        for number, part in enumerate(whole):
            place = "cpu", 0, np.float32, (1, *part.shape), part.ctypes.data
            self._binding.bind_input(f"past.{number}", *place)
            self._binding.bind_output(f"present.{number}", *place)

    def forward(self, tokens: Sequence[int], known: int) -> NDArray[np.float32]:
        """The probabilities after `tokens`. `memory` must hold the first `known` of them, and is left holding all."""
        for start in range(known, len(tokens), CHUNK):
            stop = min(start + CHUNK, len(tokens))
            # Attention sums in another order for a lone token, and rounding activations to int8 would magnify that
            # last bit into a point or two of probability. So run the token before it again.
            self._run(tokens, max(min(start, stop - 2), 0), stop)
        return self._probabilities.copy()

    def _run(self, tokens: Sequence[int], start: int, stop: int) -> None:
        end = self._first + stop
        inputs = {
            "tokens": np.array([tokens[start:stop]], np.int32),
            "positions": np.arange(self._first + start, end, dtype=np.int32)[None],
            "last": np.array([end - 1], np.int32),
            "length": np.array(end, np.int32),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._session.run_with_iobinding(self._binding)
