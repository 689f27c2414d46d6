"""One Chromium for all of these tests, whose host has a profile and settings of its own."""

import hashlib
import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from platformdirs import user_cache_path
from playwright.sync_api import sync_playwright

from foretext.profile import Profile
from foretext.profile.settings import settings_path
from tests.serve.browser.driving import EDITORS, FIELD, Site, Writer, chromium_with_extension, settles

PAGES = Path(__file__).parent / "pages"


@pytest.fixture(scope="package")
def playwright(executable):
    """It is not started where there is no browser."""
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("browser")


@pytest.fixture(scope="package")
def executable(program):
    return program("FORETEXT_CHROMIUM", "chromium", "chromium-browser")


@pytest.fixture(scope="package")
def browser(playwright, executable, folder):
    with chromium_with_extension(playwright, executable, folder, viewport={"width": 800, "height": 600}) as context:
        yield context


@pytest.fixture(scope="package")
def background(browser):
    return browser.service_workers[0] if browser.service_workers else browser.wait_for_event("serviceworker")


@pytest.fixture(scope="package")
def site():
    with Site() as site:
        yield site


@pytest.fixture
def profile(folder, monkeypatch, no_real_profile):
    """The host's profile, empty and switched on. The settings beside it start as the defaults."""
    monkeypatch.setenv("FORETEXT_PROFILE", str(folder / "profile.db"))
    Path(settings_path()).unlink(missing_ok=True)
    with closing(Profile(folder / "profile.db")) as profile:
        profile.erase()
        profile.switch("on")
        yield profile


@pytest.fixture
def visit(browser, site, profile):
    """visit(html) opens a page, and gives its writer. No script, the extension's or the page's, may have failed."""
    page, errors = browser.pages[0], []
    page.on("pageerror", note := lambda error: errors.append(error))

    def visit(html, **options):
        page.bring_to_front()
        page.goto(site.add(html, **options))
        return Writer(page)

    yield visit
    page.goto("about:blank")
    page.remove_listener("pageerror", note)
    assert not errors


@pytest.fixture(scope="package")
def editors(program):
    """pages/editors.js as one script. Its packages come from npm, once, into the user's cache."""
    npm = program("FORETEXT_NPM", "npm")
    packages = (PAGES / "package.json").read_bytes()
    cache = user_cache_path("foretext-tests") / hashlib.sha256(packages).hexdigest()[:16]
    if not (cache / "installed").exists():
        cache.mkdir(parents=True, exist_ok=True)
        (cache / "package.json").write_bytes(packages)
        options = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run([npm, "install", *options], cwd=cache, check=True)
        (cache / "installed").touch()
    modules = cache / "node_modules"
    command = [shutil.which("esbuild", path=modules / ".bin"), PAGES / "editors.js", "--bundle", "--minify"]
    environment = {**os.environ, "NODE_PATH": str(modules)}
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout.decode()


@pytest.fixture(params=EDITORS)
def start(request, visit, editors):
    """start(lines) gives a writer whose cursor is at the start of an editor that came after the page had loaded."""

    def start(lines):
        writer = visit("<main></main>")
        page = writer.page
        page.add_script_tag(content=editors)
        make = "([name, lines]) => void (window.state = editors[name](document.querySelector('main'), lines))"
        page.evaluate(make, [request.param, lines])
        page.click(FIELD, position={"x": 2, "y": 10})
        writer.text = lambda: page.evaluate("state()").replace("\xa0", " ")
        writer.has = lambda text: settles(writer.text, text)
        return writer

    return start


@pytest.fixture
def popup(browser, background):
    """popup(writer) is the toolbar's popup for the writer's page, in a tab behind it."""
    tab = browser.new_page()

    def popup(writer):
        writer.page.bring_to_front()
        tab.goto(background.url.replace("background.js", "popup.html"))
        return tab

    yield popup
    tab.close()


@pytest.fixture
def requests(background):
    """requests() lists what has been sent to the host since the test began."""
    background.evaluate("""() => {
      self.unwatched ??= send;
      self.sent = [];
      send = (request, deliver) => (sent.push(request), unwatched(request, deliver));
    }""")
    return lambda: background.evaluate("sent")
