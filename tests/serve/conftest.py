"""Real foretext processes, and the outside programs that drive them."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from foretext.predict import loading


@pytest.fixture
def two_languages(trained, monkeypatch, tmp_path):
    """Small models in place of the included English and German ones."""
    for code, text in (("en", "Thank you very much for the tea.\n"), ("de", "Vielen Dank für den Tee.\n")):
        trained(text * 20, language=code, output=tmp_path / f"{loading.INCLUDED[code]}.foretext")
    monkeypatch.setattr(loading, "DATA", str(tmp_path))


@pytest.fixture(scope="session")
def documented():
    """The first code block in a language, on a page of docs/."""

    def block(page, language):
        text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
        return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]

    return block


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """`with serving("api", ...) as server` runs a command on a free port. Afterwards `server.log` is what it wrote."""

    @contextmanager
    def start(*arguments, own_profile=None, prelude=""):
        folder = tmp_path_factory.mktemp("server")
        environment = {**os.environ, "FORETEXT_PROFILE": str(own_profile or folder / "profile.db")}
        command = [sys.executable, "-m", "foretext", *arguments, "--port", "0"]
        if prelude:
            command[1:3] = ["-c", f"{prelude}\nimport foretext.cli; raise SystemExit(foretext.cli.main())"]
        with (
            open(folder / "log", "w") as log,
            subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True) as server,
        ):
            try:
                announced = re.search(r"(http://[^/\s]+:(\d+))\S*", server.stdout.readline())
                assert announced, (folder / "log").read_text()
                server.address, server.url, server.port = announced[0], announced[1], int(announced[2])
                yield server
            finally:
                # On Windows `terminate` kills the server, whose workers would live on and keep its output open.
                orphans = psutil.Process(server.pid).children() if os.name == "nt" and server.poll() is None else []
                server.terminate()
                for worker in orphans:
                    with suppress(psutil.NoSuchProcess):
                        worker.kill()
                server.log = server.stdout.read() + (folder / "log").read_text()

    return start


@pytest.fixture(scope="module")
def playwright():
    """Its event loop runs in this thread, where it would be in the way of other modules' tests."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module")
def chromium(program, request):
    path = program("FORETEXT_CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    return request.getfixturevalue("playwright").chromium.launch(executable_path=path)
