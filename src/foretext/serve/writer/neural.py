"""The switch in Settings that downloads and loads the neural model."""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from foretext.errors import ForetextError, needs_extra
from foretext.lm.pretrained import DEFAULT_MODEL, TokenModel
from foretext.profile.settings import change_settings

MODEL, DOWNLOAD = DEFAULT_MODEL, 271_000_000  # bytes
_EXTRA = ("huggingface_hub", "ml_dtypes", "onnx", "onnxruntime", "safetensors", "tokenizers")


class NeuralSwitch:
    """Its state is off, loading, on or failed. The writer's settings say on only once the model has loaded."""

    def __init__(self, free: Callable[[], None]) -> None:
        """`free` is called when the switch has let go of the model."""
        self._free = free
        self.tokens: TokenModel | None = None
        self._state, self.message = "off", ""
        self._attempt: object = None  # a load that is no longer the current attempt has been called off
        self._download: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        atexit.register(self._stop)

    def status(self) -> dict[str, Any]:
        downloaded = _downloaded() if self._download else DOWNLOAD
        return {"state": self._state, "message": self.message, "downloaded": downloaded, "size": DOWNLOAD}

    def switch(self, on: bool) -> None:
        if on:
            self._start(download=True)
        else:
            self._stop()
            self._free()
            change_settings(neural=False)

    def follow(self, on: bool) -> None:
        """Agree with the settings, as an earlier run or another front end left them."""
        if on and self._state == "off":
            self._start(download=False)
        elif not on and self._state == "on":
            self._stop()
            self._free()

    def _start(self, download: bool) -> None:
        with self._lock:
            if self._state in ("loading", "on"):
                return
            try:
                _require_extra()
                self._download = _start_download() if download else None
            except (ForetextError, OSError) as error:
                self._state, self.message = "failed", str(error)
                return
            self._state, self.message, self._attempt = "loading", "", object()
            threading.Thread(target=self._load, args=[self._attempt, self._download], daemon=True).start()

    def _stop(self) -> None:
        with self._lock:
            # Asked to end, the process removes a half-converted file, but would first finish a download.
            if self._download and _downloaded() < 0.99 * DOWNLOAD:
                self._download.kill()
            elif self._download:
                self._download.terminate()
            self.tokens, self._state, self.message, self._attempt, self._download = None, "off", "", None, None

    def _load(self, attempt: object, download: "subprocess.Popen[str] | None") -> None:
        try:
            if download:
                _finish_download(download)
            tokens = TokenModel(MODEL) if attempt is self._attempt else None
            with self._lock:
                if attempt is self._attempt:
                    if download:  # Otherwise the settings asked for it, and may have changed since.
                        change_settings(neural=True)
                    self.tokens, self._state, self._download = tokens, "on", None
        except (ForetextError, MemoryError) as error:
            with self._lock:
                if attempt is self._attempt:
                    self._state, self._download = "failed", None
                    self.message = str(error) or "There is not enough memory for it."


def _start_download() -> "subprocess.Popen[str]":
    """The first prediction downloads and converts the model. In a process of its own, that can be called off."""
    command = [sys.executable, "-m", "foretext", "predict", "--no-profile", "--neural-model", MODEL, "a"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace")


def _finish_download(process: "subprocess.Popen[str]") -> None:
    _, errors = process.communicate()
    if process.returncode:
        _, ours, message = errors.rpartition("foretext: ")
        raise ForetextError(message.strip() if ours else "The download was stopped. Try again.")


def _require_extra() -> None:
    with needs_extra("neural", "The neural model"):
        for name in _EXTRA:
            if find_spec(name) is None:
                raise ModuleNotFoundError(name=name)


def _downloaded() -> int:
    """How many bytes of the model are in the hub's cache."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read at import.
    from huggingface_hub.constants import HF_HUB_CACHE

    total = 0
    for path in Path(HF_HUB_CACHE, f"models--{MODEL.replace('/', '--')}").rglob("*"):
        with suppress(OSError):  # a finished file is renamed
            total += path.stat().st_size if path.is_file() and not path.is_symlink() else 0
    return min(total, DOWNLOAD)
