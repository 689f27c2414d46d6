"""Turn a checkpoint, from a folder or the hub, into a folder that the runtime loads."""

import json
import os
from pathlib import Path

from safetensors import SafetensorError

from foretext.atomic import replacing
from foretext.errors import ForetextError
from foretext.lm.pretrained.architectures import choose_layout
from foretext.lm.pretrained.checkpoint import Tensors, read_tokenizer
from foretext.lm.pretrained.graph import WEIGHTS_FILE, Graph
from foretext.lm.pretrained.primer import CHECKSUM_FILE
from foretext.lm.pretrained.runtime import GRAPH_FILE


def convert(source: str | Path, target: Path, *, quantized: bool) -> None:
    """`source` is a hub name, or the Path of a folder. The graph is written last, and marks `target` as complete."""
    try:
        # The config comes first, so that a model that cannot run is refused before its weights are downloaded.
        config = json.loads((_fetch(source, "config.json") / "config.json").read_bytes())
        layout = choose_layout(config)
        folder = _fetch(source, "config.json", "tokenizer.json", "model*.safetensors")
        tokenizer, weights = read_tokenizer(folder), Tensors(folder)
        _make_folder(target)
        with replacing(target / WEIGHTS_FILE) as file:
            graph = Graph(file, quantized=quantized)
            model = graph.finish(layout(graph, config, weights), config["vocab_size"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError, SafetensorError) as error:
        raise ForetextError(
            f"Cannot read the neural model {source} ({type(error).__name__}: {error}). "
            "It needs a complete config.json, tokenizer.json and model.safetensors."
        ) from error
    rest = {"tokenizer.json": json.dumps(tokenizer).encode(), CHECKSUM_FILE: weights.checksum().encode()}
    for name, content in (*rest.items(), (GRAPH_FILE, model)):
        with replacing(target / name) as file:
            file.write(content)


def _fetch(source: str | Path, *patterns: str) -> Path:
    if isinstance(source, Path):
        return source
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read at import.
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(source, allow_patterns=list(patterns)))
    except Exception as error:  # The hub's errors, its HTTP client's and its storage client's share no base.
        raise ForetextError(
            f"Cannot download the neural model {source} from huggingface.co ({type(error).__name__}). Check the name "
            "and the connection and try again, or give a folder with its config.json, tokenizer.json and "
            "model.safetensors."
        ) from error


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ForetextError(
            f"Cannot create {folder}: {error.strerror}. Set FORETEXT_CACHE to a writable folder."
        ) from error
