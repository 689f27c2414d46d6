import pytest

from foretext.errors import ForetextError
from foretext.lm.pretrained import TokenModel
from foretext.serve.writer.neural import can_run
from tests.lm.pretrained.reference import write_checkpoint


@pytest.fixture(scope="session")
def runtime():
    if not can_run():
        pytest.skip("this Mac is too old for the neural model")


@pytest.fixture(scope="session")
def real_model(runtime):
    try:
        return TokenModel()
    except ForetextError as error:
        if "Cannot download" not in str(error):
            raise
        pytest.skip(str(error))


@pytest.fixture
def cache(runtime, tmp_path, monkeypatch):
    monkeypatch.setenv("FORETEXT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(cache, tmp_path):
    """A tiny Llama."""
    write_checkpoint(tmp_path / "tiny", "llama")
    return tmp_path / "tiny"
