"""Key press to painted suggestion in Chromium, beside the time to paint the key in a bare text box.

python -m benchmarks.app_latency [options of `foretext app`, such as --neural]

It needs the test extra, and Chromium on PATH or in FORETEXT_CHROMIUM.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

from playwright.sync_api import Page, sync_playwright

import foretext

FRAME = 1000 / 60
TYPED = "Thank you so much for the lovely letter. I would like to come and see the garden when the weather is better. "
# From the key's own time stamp to the end of the first frame that is drawn after the page is ready.
WATCH = """(bare) => {
  const painted = (since) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => window.resolve(performance.now() - since);
    port2.postMessage(null);
  });
  let pressed = null;
  const ready = () => { if (pressed !== null) painted(pressed); pressed = null; };
  addEventListener("keydown", (event) => {
    pressed = event.timeStamp;
    window.took = new Promise((resolve) => (window.resolve = resolve));
  }, true);
  if (bare) return addEventListener("input", ready);
  const bar = document.getElementById("bar");
  new MutationObserver(() => bar.dataset.state !== "waiting" && ready()).observe(bar, { attributes: true });
}"""
FILL = """(text) => {
  const box = document.querySelector("textarea");
  box.focus();
  box.value = text;
  box.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
}"""


def document(size: int) -> str:
    """Paragraphs of about 400 characters, sampled from the embedded model."""
    model, chance = foretext.open_model(), random.Random(0)
    sentences = [model.sample(seed=seed) for seed in range(100)]
    paragraphs = (" ".join(chance.choices(sentences, k=5)) + "\n" for _ in range(size // 100))
    return "".join(paragraphs)[: max(size - 1, 0)] + "\n" * bool(size)


def times(page: Page, text: str, bare: bool) -> list[float]:
    page.evaluate(FILL, text)
    page.keyboard.press("Control+End")
    page.wait_for_timeout(1500)
    page.evaluate(WATCH, bare)
    chance, taken = random.Random(0), []
    for key in TYPED:
        page.keyboard.press(key)
        taken.append(page.evaluate("window.took"))
        time.sleep(chance.uniform(0.03, 0.03 + FRAME / 1000))  # so that keys land anywhere within a frame
    return taken


def main() -> None:
    chromium = os.environ.get("FORETEXT_CHROMIUM") or shutil.which("chromium") or sys.exit("Chromium was not found.")
    command = [sys.executable, "-m", "foretext", "app", "--port", "0", *sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        environment = os.environ | {"FORETEXT_PROFILE": os.path.join(folder, "profile.db")}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                url = server.stdout.readline().split()[-1]
                browser = playwright.chromium.launch(executable_path=chromium)
                print("document   median  frames      p95   bare box  ratio   (target: at most 2 frames)")
                for name, size in (("empty", 0), ("10 kB", 10_000), ("1 MB", 1_000_000)):
                    text = document(size)
                    with browser.new_page() as page:
                        page.goto(url)
                        page.wait_for_selector("#bar .word:enabled")
                        ours = times(page, text, False)
                    with browser.new_page() as page:
                        page.set_content(
                            '<textarea spellcheck="false" style="width:680px;height:320px;font:21px sans-serif">'
                        )
                        bare = statistics.median(times(page, text, True))
                    median, p95 = statistics.median(ours), statistics.quantiles(ours, n=20)[-1]
                    figures = f"{median:5.1f} ms {median / FRAME:7.2f} {p95:5.1f} ms {bare:7.1f} ms"
                    print(f"{name:8} {figures} {median / bare:6.2f}")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
