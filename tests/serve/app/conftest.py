"""Servers on loopback, and pages in Chromium at phone and desktop width."""

import asyncio
import threading
from contextlib import ExitStack, closing
from functools import cache

import pytest
import uvicorn
from playwright.sync_api import expect

from foretext.predict.predictor import Predictor
from foretext.profile import Profile
from foretext.serve.app import create_app
from foretext.serve.app.secret import Secret
from foretext.serve.guard import Exposure
from foretext.serve.server import listen, site, url_of
from tests.serve.app.writer import CORPUS, Writer, origin_of

SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
PATIENCE = 30_000  # ms


@pytest.fixture(scope="session")
def small_model(trained):
    return trained(CORPUS)


@pytest.fixture(scope="session")
def server_loop():
    """Shiny's reactive graph belongs to one event loop, so all servers share it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    yield loop
    loop.call_soon_threadsafe(loop.stop)


@pytest.fixture
def profile_path(tmp_path):
    return tmp_path / "profile" / "profile.db"


@pytest.fixture
def serve(server_loop, small_model, profile_path):
    """serve(predictor, exposure) is the address of a new app, with its token if it has one."""
    with ExitStack() as stack:

        def start(predictor=None, exposure=None, fixed=None):
            predictor, exposure = predictor or Predictor(small_model), exposure or Exposure()
            listener = stack.enter_context(listen(exposure, 0))
            secret = None if exposure.public else Secret()
            app = site(predictor, exposure, create_app(predictor, secret, str(profile_path), fixed))
            server = uvicorn.Server(
                uvicorn.Config(app, interface="asgi3", log_config=None, timeout_graceful_shutdown=1)
            )
            url = url_of(listener) + (f"/?token={secret.token}" if secret else "")
            stack.callback(asyncio.run_coroutine_threadsafe(server.serve([listener]), server_loop).result)
            stack.callback(setattr, server, "should_exit", True)
            return url

        yield start


@pytest.fixture
def screen():
    return "desktop"


@pytest.fixture(scope="module")
def windows(chromium):
    """One for each screen, since a window is slow to open. Each app has its own port, and so its own storage."""

    @cache
    def window(screen):
        context = chromium.new_context(**SCREENS[screen], permissions=["clipboard-read", "clipboard-write"])
        context.set_default_timeout(PATIENCE)
        context.new_page()  # which keeps the window open
        return context

    return window


@pytest.fixture
def visit(windows, screen, serve):
    """visit(url) opens a tab. Every test fails on a script error, a policy violation or a request to elsewhere."""
    context = windows(screen)
    expect.set_options(timeout=PATIENCE)
    faults = []

    def open_tab(url=None, prepare=lambda page: None):
        url, page = url or serve(), context.new_page()
        origin = origin_of(url)
        own = (f"{origin}/", f"{origin.replace('http', 'ws')}/", f"blob:{origin}/")
        for event in ("request", "websocket"):
            page.on(event, lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        prepare(page)
        page.goto(url)
        return Writer(page, url, touch=screen == "phone").settle()

    yield open_tab
    for page in context.pages[1:]:
        page.close()
    assert faults == []


@pytest.fixture
def writer(visit):
    return visit()


@pytest.fixture
def learned(profile_path):
    """learned(writer) is each word's uses, once the page has handed over what is finished."""

    def read(writer=None):
        if writer:
            with writer.page.expect_response("**/profile?*"):
                writer.go("Profile")
            writer.go("Write")
        with closing(Profile(profile_path)) as profile:
            return {word.lower(): uses for word, uses in profile.words()}

    return read
