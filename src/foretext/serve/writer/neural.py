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
from typing import Any, NamedTuple

from foretext.errors import ForetextError
from foretext.lm.pretrained import DEFAULT_MODEL, TokenModel
from foretext.profile.settings import Settings, change_settings, read_settings


class HubModel(NamedTuple):
    name: str
    download_bytes: int


MODELS = {"135M": HubModel(DEFAULT_MODEL, 271_000_000), "360M": HubModel("HuggingFaceTB/SmolLM2-360M", 726_000_000)}


class NeuralSwitch:
    """Its state is off, loading, on or failed. The writer's settings say on only once the model has loaded."""

    def __init__(self, free: Callable[[], None]) -> None:
        """`free` is called when the switch has let go of the model."""
        self._free = free
        self.tokens: TokenModel | None = None
        self._state, self.message = "off", ""
        self._size = Settings().neural_size
        self._attempt: object = None  # a load that is no longer the current attempt has been called off
        self._download: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        atexit.register(self._stop)

    def status(self, settings: Settings) -> dict[str, Any]:
        """What the app and the popup show. `size` is that of the model in use or on its way, or else the one chosen."""
        state = self._state
        size = self._size if state in ("loading", "on") else settings.neural_size
        total = MODELS[size].download_bytes
        done = _downloaded(MODELS[size]) if self._download else total
        step = f"Downloading: {_megabytes(done)} of {_megabytes(total)}" if done < 0.99 * total else "Preparing it"
        return {
            "state": state,
            "message": self.message,
            "note": {"loading": f"{step}. You can keep writing.", "on": "It is in use."}.get(state, ""),
            "progress": done / total,
            "size": size,
            "downloads": {name: _megabytes(model.download_bytes) for name, model in MODELS.items()},
        }

    def switch(self, on: bool) -> None:
        """Switching it off is a no to its invitation too."""
        if on:
            self._start(read_settings().neural_size, download=True)
        else:
            self._unload()
            change_settings(neural=False, declined=["neural"])

    def choose(self, size: str) -> None:
        """While the switch is off, nothing is downloaded. Otherwise the choice is stored once its model has loaded."""
        if self._state == "loading" or read_settings().neural:
            self._unload()
            self._start(size, download=True)
        else:
            change_settings(neural_size=size)

    def follow(self, settings: Settings) -> None:
        """Agree with the settings, as an earlier run or another front end left them."""
        if self._state == "on" and not (settings.neural and settings.neural_size == self._size):
            self._unload()
        if settings.neural and self._state == "off":
            self._start(settings.neural_size, download=False)

    def _start(self, size: str, download: bool) -> None:
        with self._lock:
            if self._state in ("loading", "on"):
                return
            try:
                self._download = _start_download(MODELS[size]) if download else None
            except OSError as error:
                self._state, self.message = "failed", str(error)
                return
            self._size, self._state, self.message, self._attempt = size, "loading", "", object()
            threading.Thread(target=self._load, args=[self._attempt, size, self._download], daemon=True).start()

    def _unload(self) -> None:
        self._stop()
        self._free()

    def _stop(self) -> None:
        with self._lock:
            # Asked to end, the process removes a half-converted file, but would first finish a download.
            model = MODELS[self._size]
            if self._download and _downloaded(model) < 0.99 * model.download_bytes:
                self._download.kill()
            elif self._download:
                self._download.terminate()
            self.tokens, self._state, self.message, self._attempt, self._download = None, "off", "", None, None

    def _load(self, attempt: object, size: str, download: "subprocess.Popen[str] | None") -> None:
        try:
            if download:
                _finish_download(download)
            tokens = TokenModel(MODELS[size].name) if attempt is self._attempt else None
            with self._lock:
                if attempt is self._attempt:
                    if download:  # Otherwise the settings asked for it, and may have changed since.
                        change_settings(neural=True, neural_size=size)
                    self.tokens, self._state, self._download = tokens, "on", None
        except (ForetextError, MemoryError) as error:
            with self._lock:
                if attempt is self._attempt:
                    self._state, self._download = "failed", None
                    self.message = str(error) or "There is not enough memory for it."


def can_run() -> bool:
    """The base install leaves ONNX Runtime out on a Mac that is too old for it."""
    return find_spec("onnxruntime") is not None


def _megabytes(count: int) -> str:
    return f"{count / 1e6:.0f} MB"


def _start_download(model: HubModel) -> "subprocess.Popen[str]":
    """The first prediction downloads and converts the model. In a process of its own, that can be called off."""
    command = [sys.executable, "-m", "foretext", "predict", "--no-profile", "--neural-model", model.name, "a"]
    # It must not inherit the input of the browser's host, which carries the extension's requests.
    nothing = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=subprocess.PIPE, text=True, errors="replace")


def _finish_download(process: "subprocess.Popen[str]") -> None:
    _, errors = process.communicate()
    if process.returncode:
        _, ours, message = errors.rpartition("foretext: ")
        raise ForetextError(message.strip() if ours else "The download was stopped. Try again.")


def _downloaded(model: HubModel) -> int:
    """How many bytes of the model are in the hub's cache."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read at import.
    from huggingface_hub.constants import HF_HUB_CACHE

    total = 0
    for path in Path(HF_HUB_CACHE, f"models--{model.name.replace('/', '--')}").rglob("*"):
        with suppress(OSError):  # a finished file is renamed
            total += path.stat().st_size if path.is_file() and not path.is_symlink() else 0
    return min(total, model.download_bytes)
