"""Firefox, driven by WebDriver BiDi, as Playwright drives only a build of its own."""

import json
import os
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

ALT, CONTROL, END, ENTER, LEFT, TAB = "\ue00a", "\ue009", "\ue010", "\ue006", "\ue012", "\ue004"
_PATIENCE = 120  # seconds
# A test must not call anyone. Firefox ends at once if it tries, and its remote control turns most callers off.
OFFLINE = {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")[
            "context"
        ]  # in the first, the address bar has the focus

    def call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv(_PATIENCE))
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


@contextmanager
def launched(path, profile, environment=os.environ, driver=Firefox):
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, env={**environment, **OFFLINE}, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            with connect(f"{address}/session", proxy=None, open_timeout=_PATIENCE, ping_interval=None) as socket:
                yield driver(socket)
        finally:
            process.terminate()
