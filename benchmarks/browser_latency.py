"""The browser extension in Chromium: from a key to the painted bar, and from the browser's start to the first bar.

python -m benchmarks.browser_latency

Each is set beside the same browser on a page where the extension does nothing. It needs the test extra, and Chromium
on PATH or in FORETEXT_CHROMIUM.
"""

import html
import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.app_latency import FRAME, TYPED, document
from tests.serve.browser.driving import Site, chromium_with_extension, in_extension

STYLE = 'id="field" spellcheck="false" style="width: 680px; height: 320px; overflow: auto; font: 16px sans-serif"'
STARTS = 3
# `took` resolves to the time from a key's own time stamp to the end of the first frame that is drawn after the answer.
WATCH = """(bare) => {
  let waiting = null;
  const ready = () => {
    const key = waiting;
    waiting = null;
    if (key) requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => key.resolve(performance.now() - key.time);
      port2.postMessage(null);
    });
  };
  addEventListener("keydown", ({ timeStamp: time }) => {
    self.took = new Promise((resolve) => (waiting = { time, resolve }));
  }, true);
  if (bare) return addEventListener("input", ready);
  const { draw } = Bar.prototype;
  Bar.prototype.draw = function (state, ...rest) {
    draw.call(this, state, ...rest);
    if (state === "ready") ready();
  };
}"""


def field(kind: str, text: str, bare: bool) -> str:
    attributes = STYLE + ' inputmode="url"' * bare  # the extension keeps out of such a field
    if kind == "textarea":
        return f"<textarea {attributes}>{html.escape(text)}</textarea>"
    lines = "".join(f"<div>{html.escape(line) or '<br>'}</div>" for line in text.split("\n"))
    return f"<div contenteditable {attributes}>{lines}</div>"


def times(page: Page, address: str, keys: str, bare: bool) -> list[float]:
    page.goto(address)
    evaluate = in_extension(page)
    page.focus("#field")
    if len(keys) > 1:
        page.keyboard.press("Control+End")
        page.wait_for_timeout(1000)
    evaluate(f"({WATCH})({int(bare)})")
    chance, taken = random.Random(0), []
    for key in keys:
        page.keyboard.press(key)
        taken.append(evaluate("took"))
        time.sleep(chance.uniform(0.03, 0.03 + FRAME / 1000))  # so that keys land anywhere within a frame
    return taken


def main() -> None:
    chromium = os.environ.get("FORETEXT_CHROMIUM") or shutil.which("chromium") or sys.exit("Chromium was not found.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, Site() as site:
        firsts = []
        for _ in range(STARTS):
            with chromium_with_extension(playwright, chromium, Path(folder)) as browser:
                opened = time.perf_counter()
                (key,) = times(browser.pages[0], site.add(field("textarea", "", False)), "T", False)
                firsts.append((key, 1000 * (time.perf_counter() - opened)))
        key, whole = map(statistics.median, zip(*firsts, strict=True))
        print(f"first bar: {key:.0f} ms after its key, {whole:.0f} ms after the window opened   (target: 1,000 ms)")

        with chromium_with_extension(playwright, chromium, Path(folder)) as browser:
            print("field                     median  frames      p95  bare field  ratio   (target: at most 2 frames)")
            for kind in ("textarea", "contenteditable"):
                for name, size in (("empty", 0), ("50 kB", 50_000)):
                    text, page = document(size), browser.pages[0]
                    ours = times(page, site.add(field(kind, text, False)), TYPED, False)
                    bare = statistics.median(times(page, site.add(field(kind, text, True)), TYPED, True))
                    median, p95 = statistics.median(ours), statistics.quantiles(ours, n=20)[-1]
                    figures = f"{median:5.1f} ms {median / FRAME:7.2f} {p95:5.1f} ms {bare:8.1f} ms"
                    print(f"{kind + ', ' + name:23} {figures} {median / bare:6.2f}")


if __name__ == "__main__":
    main()
