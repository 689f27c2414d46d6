import os
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import foretext

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_real_profile(tmp_path, monkeypatch):
    monkeypatch.setenv("FORETEXT_PROFILE", str(tmp_path / "writer" / "profile.db"))


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("FORETEXT_DATA"):
        pytest.skip("FORETEXT_DATA is not set")
    return Path(os.environ["FORETEXT_DATA"])


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """trained(text, **options) is a model of that text."""
    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"

    def train(text, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return foretext.train(path, **options)

    return train


@pytest.fixture(scope="session")
def english():
    return foretext.load()


@pytest.fixture(scope="session")
def torch():
    module = import_module("torch") if os.environ.get("CI") == "true" else pytest.importorskip("torch")
    module.set_num_threads(1)  # the tests' networks are too small to gain from more
    return module


@pytest.fixture(scope="session")
def released(data):
    """A folder for each release, of the files that it saved. They are kept beside the data."""
    folder = data.parent / "released"
    if not folder.exists():
        pytest.skip("there are no released files beside FORETEXT_DATA")
    return folder
