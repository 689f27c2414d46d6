"""The same extension in Firefox, driven by WebDriver BiDi, as Playwright drives only a build of its own."""

import json
import os
import subprocess
import sys
from contextlib import closing
from itertools import count

import pytest
from websockets.sync.client import connect

from foretext.profile import Profile
from foretext.profile.settings import change_settings
from tests.serve.browser.driving import EDITORS, PATIENCE, foretext_browser, settles, slot_of, until

ALT, CONTROL, TAB = "\ue00a", "\ue009", "\ue004"
# A test must not call anyone. Firefox ends at once if it tries, and its remote control turns most callers off.
OFFLINE = {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self.call("session.new", capabilities={})
        # In the first tab, the address bar has the focus.
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv(4 * PATIENCE))
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression, **options):
        arguments = {"expression": expression, "target": {"context": self.tab}, "awaitPromise": True}
        return self.call("script.evaluate", **arguments, **options)["result"].get("value")

    def open(self, address):
        self.call("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def _act(self, kind, actions):
        self.call("input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def click(self, x, y):
        presses = [{"type": name, "button": 0} for name in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def type(self, text, holding=""):
        strokes = [(name, key) for key in text for name in ("keyDown", "keyUp")]
        strokes = [("keyDown", holding), *strokes, ("keyUp", holding)] if holding else strokes
        self._act("key", [{"type": name, "value": key} for name, key in strokes])

    def offered(self):
        """Remote control sees into closed shadow roots."""
        options = {"includeShadowTree": "all", "maxDomDepth": 3}
        root = self.evaluate("document.documentElement.lastElementChild", serializationOptions=options)["shadowRoot"]
        bar = root and root["value"]["children"][-1]["value"]
        if not bar or bar["attributes"].get("data-state") != "ready":
            return []
        return [button["value"]["attributes"].get("aria-label") for button in bar["children"]]

    def pick(self, label):
        self.type(str(slot_of(label, self.offered) + 1), holding=ALT)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def firefox(program, home):
    if sys.platform != "linux":
        pytest.skip("only on Linux can Firefox be given another home")
    path = program("FORETEXT_FIREFOX", "firefox-esr", "firefox")
    environment = {**os.environ, "HOME": str(home), "XDG_CONFIG_HOME": "", "FORETEXT_PROFILE": str(home / "profile.db")}
    (profile := home / ".mozilla" / "firefox" / "test").mkdir(parents=True)
    extension = foretext_browser("install", environment=environment)
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, env=environment | OFFLINE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            with connect(f"{address}/session", proxy=None, open_timeout=4 * PATIENCE, ping_interval=None) as socket:
                firefox = Firefox(socket)
                firefox.call("webExtension.install", extensionData={"type": "path", "path": extension})
                yield firefox
        finally:
            process.terminate()


@pytest.mark.parametrize("editor", EDITORS)
def test_a_sentence_is_written_and_undone(firefox, site, editors, editor):
    firefox.open(site.add("<main></main>"))
    firefox.evaluate(f"{editors}; window.state = editors.{editor}(document.querySelector('main'), ['', 'Ada'])")

    def text():
        return firefox.evaluate("state()").replace("\xa0", " ")

    firefox.click(40, 16)
    firefox.type("Unfortun")
    firefox.pick("Unfortunately")
    firefox.type(", I did not recieve")
    firefox.pick("receive")
    firefox.type("it yesterd")
    firefox.pick("yesterday")
    settles(text, "Unfortunately, I did not receive it yesterday \nAda")
    firefox.type("z", holding=CONTROL)
    until(lambda: "yesterday" not in text())
    if editor == "textarea":
        assert text() == "Unfortunately, I did not receive it yesterd\nAda"


def test_it_knows_its_site_and_learns_there(firefox, site, home, monkeypatch):
    monkeypatch.setenv("FORETEXT_PROFILE", str(home / "profile.db"))
    change_settings(sites_learning=["localhost"])
    policy = {"Content-Security-Policy": "default-src 'none'"}
    with closing(Profile(home / "profile.db")) as profile:
        firefox.open(site.add('<textarea rows="9" cols="70"></textarea><button>Send</button>', "localhost", policy))
        firefox.click(40, 16)
        firefox.type("Geese honk unfortunatel")
        firefox.pick("unfortunately")
        settles(lambda: firefox.evaluate("document.activeElement.value"), "Geese honk unfortunately ")
        firefox.type(f".{TAB}")
        settles(lambda: {word.lower() for word, _ in profile.words()}, {"geese", "honk", "unfortunately"})
