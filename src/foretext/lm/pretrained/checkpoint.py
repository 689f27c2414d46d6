"""Read a model in the Hugging Face layout: config.json, tokenizer.json and model*.safetensors. All three are data."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Importing it teaches NumPy bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from xxhash import xxh3_64

from foretext.errors import ForetextError

Config = dict[str, Any]


def unsupported(what: str) -> ForetextError:
    return ForetextError(
        f"This neural model has {what}, which foretext cannot run. Choose a Llama or GPT-2 model with a "
        "byte-level tokenizer, such as HuggingFaceTB/SmolLM2-135M or openai-community/gpt2."
    )


def read_tokenizer(folder: Path) -> dict[str, Any]:
    """The folder's tokenizer, changed to read all text as plain text and to leave its length alone."""
    spec: dict[str, Any] = json.loads((folder / "tokenizer.json").read_bytes())
    if spec["model"].get("type", "BPE") != "BPE" or (spec.get("decoder") or {}).get("type") != "ByteLevel":
        raise unsupported("a tokenizer that is not byte-level BPE")
    # With no added tokens to match, a typed "<|endoftext|>" is just thirteen characters.
    for token in spec["added_tokens"]:
        if token["special"]:
            spec["model"]["vocab"].pop(token["content"], None)
    return spec | {"added_tokens": [], "post_processor": None, "truncation": None, "padding": None}


class Tensors:
    """A checkpoint's tensors, read one at a time as float32 and named without the wrapper's prefix."""

    def __init__(self, folder: Path) -> None:
        self._places: dict[str, tuple[Path, str]] = {}
        self._paths = sorted(folder.glob("model*.safetensors"))
        for path in self._paths:
            with safe_open(path, framework="np") as file:
                for key in file.keys():  # noqa: SIM118  It is not a dict.
                    self._places[key.removeprefix("model.").removeprefix("transformer.")] = path, key
        if not self._places:
            raise unsupported("no weights in model.safetensors")

    def checksum(self) -> str:
        digest = xxh3_64()
        for path in self._paths:
            digest.update(np.memmap(path, mode="r").data)
        return digest.hexdigest()

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        path, key = self._places[name]
        with safe_open(path, framework="np") as file:
            tensor = file.get_tensor(key)
        if "float" not in tensor.dtype.name:
            raise unsupported(f"weights of type {tensor.dtype}")
        return np.asarray(tensor, np.float32)
