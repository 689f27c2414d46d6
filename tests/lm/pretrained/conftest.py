import os
from importlib.util import find_spec

import pytest

from foretext.errors import ForetextError
from foretext.lm.pretrained import TokenModel
from tests.lm.pretrained.reference import write_checkpoint

IN_CI = os.environ.get("CI") == "true"
EXTRA = ["huggingface_hub", "ml_dtypes", "onnx", "onnxruntime", "safetensors", "tokenizers"]


@pytest.fixture(scope="session")
def extra():
    if not IN_CI and not all(map(find_spec, EXTRA)):
        pytest.skip("needs the neural extra")


@pytest.fixture(scope="session")
def real_model(extra):
    try:
        return TokenModel()
    except ForetextError as error:
        if IN_CI or "Cannot download" not in str(error):
            raise
        pytest.skip(str(error))


@pytest.fixture
def cache(extra, tmp_path, monkeypatch):
    monkeypatch.setenv("FORETEXT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(cache, tmp_path):
    """A tiny Llama."""
    write_checkpoint(tmp_path / "tiny", "llama")
    return tmp_path / "tiny"
