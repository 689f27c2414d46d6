"""Chromium with the real extension and the real host. The benchmark uses this too."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Error

PATIENCE = 30  # seconds
EDITORS = ["textarea", "react", "contenteditable", "quill", "prosemirror", "lexical"]  # in pages/editors.js
FIELD = "textarea, [contenteditable=true]"
_SHADES = """async (png) => {
  const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return [...new Set(context.getImageData(0, 0, image.width, image.height).data.filter((_, at) => at % 4 === 1))];
}"""


def until(condition):
    """What `condition` returns, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


def settles(read, expected):
    with suppress(AssertionError):
        until(lambda: read() == expected)
    assert (found := read()) == expected, found


def slot_of(label, offered):
    """Waits until `offered()` has a label, and gives its place from 0."""
    labels = []
    with suppress(AssertionError):
        until(lambda: labels.append(offered()) or label in labels[-1])
    assert label in labels[-1], labels[-1]
    return labels[-1].index(label)


def foretext_browser(*arguments, environment=None):
    command = [sys.executable, "-m", "foretext", "browser", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)["extension"]


@contextmanager
def chromium_with_extension(playwright, executable, folder, installed=None, **options):
    """The browser's data, and the writer's profile and settings, are in `folder`. `installed` gets the extension's."""
    environment = {**os.environ, "FORETEXT_PROFILE": str(folder / "profile.db")}
    extension = foretext_browser("install", "--user-data-dir", folder / "chromium", environment=environment)
    if installed:
        installed(Path(extension))
    context = playwright.chromium.launch_persistent_context(
        folder / "chromium",
        executable_path=executable,
        args=[f"--disable-extensions-except={extension}", f"--load-extension={extension}"],
        env=environment,
        **options,
    )
    with context:
        yield context


def in_extension(page):
    """Runs JavaScript among the extension's content scripts."""
    debugger, worlds = page.context.new_cdp_session(page), []
    debugger.on("Runtime.executionContextCreated", lambda event: worlds.append(event["context"]))
    debugger.send("Runtime.enable")
    (world,) = (each["id"] for each in worlds if each["name"] == "foretext")

    def evaluate(expression):
        reply = debugger.send("Runtime.evaluate", {"expression": expression, "contextId": world, "awaitPromise": True})
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    return evaluate


class Site(ThreadingHTTPServer):
    """Serves the pages that it is given, on this machine alone. An extension does not run in `set_content`'s."""

    def __init__(self):
        pages = self._pages = {}

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                content, headers = pages.get(self.path, ("", {}))
                self.send_response(200)
                for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content.encode())

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, html, host="127.0.0.1", headers=None, prefix="<!doctype html>"):
        """Returns the page's address. "localhost" is a second site."""
        path = f"/{len(self._pages)}"
        self._pages[path] = (prefix + html, headers or {})
        return f"http://{host}:{self.server_port}{path}"

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def _descendants(node):
    yield node
    for child in [
        *node.get("children", []),
        *node.get("shadowRoots", []),
        *filter(None, [node.get("contentDocument")]),
    ]:
        yield from _descendants(child)


def _attributes(node):
    pairs = node.get("attributes", [])
    return dict(zip(pairs[::2], pairs[1::2], strict=True))


class Writer:
    """Someone at a page. They see the bar through the browser's debugger, as the page itself cannot."""

    def __init__(self, page, frame=None):
        """`frame` is needed only for one of another site, which has a debugger of its own."""
        self.page, self.press, self.type = page, page.keyboard.press, page.keyboard.type
        self._debugger = page.context.new_cdp_session(frame or page)

    def _find(self, matches):
        document = self._debugger.send("DOM.getDocument", {"depth": -1, "pierce": True})["root"]
        return next(filter(matches, _descendants(document)), None)

    def _bar(self):
        return self._find(lambda node: _attributes(node).get("aria-label") == "Word suggestions")

    def _box(self, node):
        try:
            edges = self._debugger.send("DOM.getBoxModel", {"backendNodeId": node["backendNodeId"]})["model"]["border"]
        except Error:  # it is not displayed
            return None
        return dict(zip(("left", "top", "right", "bottom"), edges[:2] + edges[4:6], strict=True))

    def bar_box(self):
        """None if no bar is shown."""
        return (bar := self._bar()) and self._box(bar)

    def grey(self):
        """What Tab would write, or None if there is no grey text."""
        canvas = self._find(lambda node: node["localName"] == "canvas" and "popover" in _attributes(node))
        return _attributes(canvas).get("aria-label") if canvas and self._box(canvas) else None

    def answered(self):
        """Whether the bar has its words, shown or not."""
        return (bar := self._bar()) and _attributes(bar).get("data-state") == "ready"

    def slot(self, place):
        """The attributes of a slot's button."""
        return _attributes(self._bar()["children"][place])

    def offered(self):
        bar = self._bar()
        if not bar or _attributes(bar).get("data-state") == "waiting" or not self._box(bar):
            return []
        return [label for button in bar["children"] if (label := _attributes(button).get("aria-label"))]

    def shades(self, area):
        """The levels of green, from 0 to 255, that are on the screen in an area."""
        return set(self.page.evaluate(_SHADES, list(self.page.screenshot(clip=area))))

    def slot_of(self, label):
        return slot_of(label, self.offered)

    def pick(self, label):
        self.press(f"Alt+{self.slot_of(label) + 1}")

    def click(self, label):
        slot = self.slot_of(label)
        self._click(self._bar()["children"][slot])

    def _mend_button(self):
        return self._find(lambda node: _attributes(node).get("aria-label", "").startswith("Change “"))

    def mend_offer(self):
        """The name of the button that mends an earlier word, or None if there is no offer."""
        return (button := self._mend_button()) and self._box(button) and _attributes(button)["aria-label"]

    def click_offer(self):
        self._click(until(self._mend_button))

    def _click(self, button):
        box = self._box(button)
        self.page.mouse.click((box["left"] + box["right"]) / 2, (box["top"] + box["bottom"]) / 2)
