import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import foretext

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest_plugins = ["pytester", "tests.skips", "tests.workers"]


@pytest.fixture(autouse=True)
def no_real_profile(tmp_path, monkeypatch):
    monkeypatch.setenv("FORETEXT_PROFILE", str(tmp_path / "writer" / "profile.db"))


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("FORETEXT_DATA"):
        pytest.skip("FORETEXT_DATA is not set")
    return Path(os.environ["FORETEXT_DATA"])


@pytest.fixture(scope="session")
def beside_data(data):
    """beside_data(name) is the path of something else that is made from real text, or measures on it."""

    def find(name):
        if not (path := data.parent / name).exists():
            pytest.skip(f"there is no {name} beside FORETEXT_DATA")
        return path

    return find


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH, or where a setting says. Without it a test is skipped."""

    def find(setting, *names):
        names = [os.environ[setting]] if os.environ.get(setting) else names
        return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
            f"Install {names[0]}, or set {setting}."
        )

    return find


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
    module = pytest.importorskip("torch")
    module.set_num_threads(1)  # the tests' networks are too small to gain from more
    return module
