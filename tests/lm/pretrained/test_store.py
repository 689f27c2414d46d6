import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from foretext.errors import ForetextError
from foretext.lm.pretrained import TokenModel
from tests.lm.pretrained.reference import write_checkpoint


@pytest.fixture
def hub(folder, monkeypatch):
    """Serves `folder` under any name, and lists the file patterns asked for."""
    asked = []

    def download(name, *, allow_patterns):
        asked.extend(allow_patterns)
        return str(folder)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    return asked


def test_a_hub_model_is_fetched_once_and_only_its_data(hub, folder):
    first = TokenModel("some/model").distribution([1, 2])
    assert set(hub) == {"config.json", "tokenizer.json", "model*.safetensors"}
    hub.clear()
    shutil.rmtree(folder)
    assert np.array_equal(TokenModel("some/model").distribution([1, 2]), first)
    assert not hub


def test_a_failed_download_gives_the_fix(cache, monkeypatch):
    def download(name, **options):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(ForetextError, match=r"Cannot download .*some/model.*give a folder"):
        TokenModel("some/model")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model_type": "bert"}, "'bert'"),
        ({"rope_scaling": {"factor": 8}}, "rope_scaling"),
        ({"rope_parameters": {"rope_type": "llama3"}}, "rope_type"),
        ({"attention_bias": True}, "attention_bias"),
        ({"max_position_embeddings": 128}, "context"),
    ],
)
def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(hub, folder, settings, cause):
    write_checkpoint(folder, "llama", **settings)
    with pytest.raises(ForetextError, match=f"{cause}.*Choose a Llama or GPT-2"):
        TokenModel("some/model")
    assert hub == ["config.json"]


def test_an_unsupported_tokenizer_is_refused(folder):
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"type": "Unigram"}}))
    with pytest.raises(ForetextError, match="not byte-level BPE"):
        TokenModel(folder)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
@pytest.mark.parametrize("damage", [os.unlink, lambda path: os.truncate(path, path.stat().st_size // 2)])
def test_a_damaged_checkpoint_names_the_files_it_needs(folder, name, damage):
    damage(folder / name)
    with pytest.raises(ForetextError, match=name):
        TokenModel(folder)


def test_a_conversion_that_fails_midway_leaves_no_file(folder, cache):
    write_checkpoint(folder, "llama", num_hidden_layers=3)
    with pytest.raises(ForetextError, match=r"layers\.2"):
        TokenModel(folder)
    assert not [path for path in cache.rglob("*") if path.is_file()]


def test_new_weights_in_a_folder_are_converted_afresh(folder):
    before = TokenModel(folder).distribution([1, 2])
    write_checkpoint(folder, "llama", seed=1)
    assert not np.allclose(TokenModel(folder).distribution([1, 2]), before)


@pytest.mark.parametrize("name", ["model.onnx", "weights.bin", "tokenizer.json"])
def test_a_damaged_cache_says_what_to_delete(folder, cache, name):
    TokenModel(folder)
    os.truncate(next(cache.rglob(name)), 100)
    with pytest.raises(ForetextError, match=r"Delete .*int8"):
        TokenModel(folder)


def test_an_unwritable_cache_gives_the_fix(folder, cache):
    cache.write_text("a file")
    with pytest.raises(ForetextError, match="Set FORETEXT_CACHE"):
        TokenModel(folder)


@pytest.mark.parametrize("name", ["", "../missing", "a/b/c", "two words"])
def test_neither_a_folder_nor_a_name(cache, name):
    with pytest.raises(ForetextError, match="There is no neural model"):
        TokenModel(name)


@pytest.mark.parametrize("missing", ["onnxruntime", "tokenizers"])
def test_a_missing_package_is_named_with_the_systems_that_have_it(monkeypatch, missing):
    monkeypatch.setitem(sys.modules, missing, None)
    with pytest.raises(ForetextError, match=f"{missing} is missing.*macOS 13"):
        TokenModel()


def test_imports_stay_lazy_and_telemetry_is_off(folder):
    TokenModel(folder)
    script = """
import os, sys
from foretext.lm.pretrained import TokenModel
assert not {"onnxruntime", "tokenizers"} & set(sys.modules)
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
TokenModel(sys.argv[1]).distribution([1])
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
assert not {"huggingface_hub", "onnx", "numba", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, folder], check=True)
