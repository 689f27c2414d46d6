"""Retake the pictures in docs/images, by writing a reply in the real app and with the real extension.

python -m benchmarks.pictures

It needs the test extra, Pillow, and Chromium on PATH or in FORETEXT_CHROMIUM. The suggestions are those of the included
English model, with no profile. The messages are model-written.
"""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

from benchmarks.serving import started
from tests.serve.browser.driving import Site, Writer, chromium_with_extension, until

IMAGES = Path(__file__).parents[1] / "docs" / "images"
MESSAGE = "Could you tell me when the gazebo will be delivered?"
REPLY = (
    "Thank you for your message. The gazebo will be delivered on Friday. Please let me know if you have any questions."
)
TAB = "Tab"
SETTLED = 400  # ms, after which a second Tab is not taken for a tremor
SHOWN = {"key": 120, TAB: 280, "end": 1500}  # ms of the animation
SCALE = 1.5  # pixels of the animation to one of the page, so that it is sharp on a dense screen
CAPTION = 78  # pixels of the animation, above and below the page
INK, ACCENT = "#1b2220", "#0b6b5d"
MAIL = """<style>
  body { margin: 16px; background: #eceef2; font: 16px/1.5 system-ui }
  form { padding: 6px 18px 16px; border-radius: 8px; background: white }
  label { display: flex; gap: 14px; padding: 10px 0; border-bottom: 1px solid #ddd; color: #666 }
  input, textarea { width: 100%; padding: 0; border: 0; outline: 0; font: inherit; resize: none }
  textarea { height: 135px; margin-top: 12px }
  button { padding: 8px 24px; border: 0; border-radius: 20px; background: #2456c4; color: white; font: inherit }
</style>
<form>
  <label>To <input value="ada@example.com"></label>
  <label>Subject <input value="Re: Next week"></label>
  <textarea spellcheck="false"></textarea>
  <button>Send</button>
</form>"""


def settle(page: Page) -> None:
    page.wait_for_selector("#bar[data-state=ready]")
    page.wait_for_timeout(SETTLED)


def open_app(browser: Browser, address: str, width: int, height: int, scale: float = 1) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
    page.goto(address)
    settle(page)
    page.fill("#replying", MESSAGE)
    page.click("#text")
    settle(page)
    return page


def write(page: Page, text: str) -> Iterator[str]:
    """Write a text as someone who takes the grey text whenever it is right. Yields each key once the page shows it."""
    writer, picked = Writer(page), False
    while (written := page.input_value("#text")) != text:
        if not text.startswith(written):
            sys.exit(f"The app has {written!r}, which is not the start of {text!r}.")
        # The space after a pick comes with the next word, so it is not typed.
        owed = picked and text[len(written)] == " "
        word_start = len(written) + 1 if owed else written.rfind(" ") + 1
        grey = writer.grey() and page.locator("#bar button").first.get_attribute("value")
        end = word_start + len(grey or "")
        picked = text[word_start:end] == grey and end > len(written) and not text[end : end + 1].isalnum()
        key = TAB if picked else text[len(written) + owed]
        page.keyboard.press(key)
        settle(page)
        yield key


def frame(page: Page, key: str, presses: int) -> Image.Image:
    """The text and the bar, between the message that is being answered and the key that was just pressed."""
    box, bar = (page.locator(part).bounding_box() for part in ("#text", "#bar"))
    area = {"x": 0, "y": box["y"] - 12, "width": box["width"] + 2 * box["x"]}  # Grey text may stand above the box.
    area["height"] = bar["y"] + bar["height"] - area["y"]
    shot = Image.open(io.BytesIO(page.screenshot(clip=area))).convert("RGB")
    image = ImageOps.expand(shot, (0, CAPTION), shot.getpixel((0, 0)))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(CAPTION // 3)
    margin, top, bottom = box["x"] * SCALE, CAPTION / 2, image.height - CAPTION / 2
    draw.text((margin, top), f"Replying to: {MESSAGE}", INK, font, "lm")
    count = f"Keys: {presses}    Characters: {len(page.input_value('#text'))}"
    draw.text((image.width - margin, bottom), count, INK, font, "rm")
    centre, half_width, half_height = image.width / 2, CAPTION * 0.8, CAPTION * 0.3
    cap = (centre - half_width, bottom - half_height, centre + half_width, bottom + half_height)
    fill, ink = (ACCENT, "white") if key == TAB else ("white", INK)
    draw.rounded_rectangle(cap, radius=10, fill=fill, outline=ACCENT, width=2)
    draw.text((centre, bottom), key.replace(" ", "Space"), ink, font, "mm")
    return image


def animate(page: Page) -> None:
    page.evaluate("text.style.height = '8.25rem'")  # as dragging the box's corner does
    frames, durations = [], []
    for presses, key in enumerate(write(page, REPLY), 1):
        frames.append(frame(page, key, presses))
        durations.append(SHOWN.get(key, SHOWN["key"]))
    durations[-1] = SHOWN["end"]
    # With one palette and no dithering, a frame stores only the pixels that have changed.
    palette = frames[-2].quantize(48, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(IMAGES / "tab.gif", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    print(f"{len(frames)} keys for {len(REPLY)} characters, in {sum(durations) / 1000:.1f} s")


def picture_app(playwright: Playwright, chromium: str) -> None:
    flags = ["--port", "0", "--no-browser", "--no-profile", "--no-neural"]  # With these there are no invitations.
    with started(sys.executable, "foretext", "app", *flags) as app:
        address = app.stdout.readline().decode().split()[-1]
        browser = playwright.chromium.launch(executable_path=chromium)
        animate(open_app(browser, address, 700, 600, SCALE))
        page = open_app(browser, address, 1100, 760)
        list(write(page, REPLY.removesuffix(" questions.")))
        page.keyboard.type("qu")
        settle(page)
        page.screenshot(path=IMAGES / "app.png")


def picture_extension(playwright: Playwright, chromium: str) -> None:
    screen = {"viewport": {"width": 820, "height": 332}, "device_scale_factor": 1.5}
    with (
        tempfile.TemporaryDirectory() as folder,
        Site() as site,
        chromium_with_extension(playwright, chromium, Path(folder), **screen) as browser,
    ):
        page = browser.pages[0]
        page.goto(site.add(MAIL))
        page.click("textarea", position={"x": 5, "y": 5})  # The pointer stays off the bar.
        writer = Writer(page)
        writer.type("Good morning,\nThank you for your mesage. Please l", delay=50)
        until(lambda: writer.answered() and writer.grey() and writer.mend_offer())
        page.wait_for_timeout(SETTLED)
        page.screenshot(path=IMAGES / "browser.png")


def main() -> None:
    chromium = os.environ.get("FORETEXT_CHROMIUM") or shutil.which("chromium") or sys.exit("Chromium was not found.")
    with sync_playwright() as playwright:
        picture_app(playwright, chromium)
        picture_extension(playwright, chromium)


if __name__ == "__main__":
    main()
