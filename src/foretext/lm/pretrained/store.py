"""Keep converted models in the cache folder. One that is there already is used with no network attempt."""

import hashlib
import os
import re
from pathlib import Path

from foretext.atomic import StrPath
from foretext.errors import ForetextError
from foretext.lm.pretrained.runtime import GRAPH_FILE

# Raise this with any change to what the converter writes.
FORMAT = 1
HUB_NAME = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", re.ASCII)


def converted(model: StrPath, *, quantized: bool) -> Path:
    """The folder that holds `model` ready to run, after downloading and converting it if need be."""
    from platformdirs import user_cache_dir

    source: str | Path
    if os.path.isdir(model):
        source = Path(model).resolve()
        label = f"folder-{_fingerprint(source)}"
    elif isinstance(model, str) and HUB_NAME.fullmatch(model):
        source, label = model, model.replace("/", "--")
    else:
        raise ForetextError(
            f"There is no neural model at {os.fspath(model)!r}. "
            "Give a folder, or a name on huggingface.co such as HuggingFaceTB/SmolLM2-135M."
        )
    cache = Path(os.environ.get("FORETEXT_CACHE") or user_cache_dir("foretext", appauthor=False))
    target = cache / "neural" / f"{label}-{'int8' if quantized else 'float32'}-v{FORMAT}"
    if not os.path.isfile(target / GRAPH_FILE):
        from foretext.lm.pretrained.convert import convert

        convert(source, target, quantized=quantized)
    return target


def _fingerprint(folder: Path) -> str:
    """Changes when the model in the folder does, so that new weights are converted afresh."""
    files = sorted(path for path in folder.glob("*") if path.suffix in (".json", ".safetensors") and path.is_file())
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
