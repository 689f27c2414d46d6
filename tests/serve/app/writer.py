"""A corpus whose ranks are beyond doubt, and the things that a writer does on the page."""

import pytest
from playwright.sync_api import expect

CORPUS = (
    "Thank you very much for the tea.\n" * 30
    + "We sat in my garden all day.\n" * 20
    + "Voici l'homme qui chante.\n" * 10
    + "We will receive the parcel tonight.\n" * 10
    + "Well, yes.\n" * 10
    + "I don't know where it is.\n" * 10
    + "שלום עולם יפה\n" * 5
)
on_both_screens = pytest.mark.parametrize("screen", ["phone", "desktop"])


def origin_of(url):
    return url.partition("/?")[0]


class Writer:
    def __init__(self, page, url, touch):
        self.page, self.url, self._touch = page, url, touch
        self.box, self.words, self.notice = map(page.locator, ("#text", "#bar button:enabled bdi", "#notice"))
        self.type, self.press = page.keyboard.type, page.keyboard.press

    def settle(self):
        """Wait until the bar is for the present text."""
        self.page.wait_for_selector("#bar[data-state]:not([data-state=waiting])", state="attached")
        return self

    def start(self, text):
        """Replace the text. A | marks the cursor."""
        before, _, after = text.partition("|")
        self.box.fill(before + after)
        self.box.evaluate(
            """(box, before) => {
              box.setSelectionRange(before.length, before.length);
              document.dispatchEvent(new Event("selectionchange"));
            }""",
            before,
        )
        self.settle()

    @property
    def text(self):
        """With a | at the cursor."""
        return self.box.evaluate(
            "(box) => `${box.value.slice(0, box.selectionStart)}|${box.value.slice(box.selectionStart)}`"
        )

    def offered(self):
        return self.settle().words.all_text_contents()

    def best(self):
        """The first word of the first slot, which may hold a phrase."""
        return self.offered()[0].split()[0]

    def tap(self, target):
        target.tap() if self._touch else target.click()

    def button(self, name, within="main"):
        return self.page.locator(within).get_by_role("button", name=name, exact=True)

    def pick(self, word, within="#bar"):
        self.tap(self.settle().button(word, within))

    def pause(self):
        """Long enough that the next pick is not taken for a tremor."""
        self.page.wait_for_timeout(400)

    def until(self, condition):
        assert any(condition() or self.page.wait_for_timeout(20) for _ in range(1000))

    def drop(self, **files):
        self.page.evaluate(
            """(files) => {
              const dataTransfer = new DataTransfer();
              for (const name in files) dataTransfer.items.add(new File([files[name]], `${name}.txt`));
              document.querySelector("main").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
            }""",
            files,
        )

    def go(self, name):
        link = self.page.get_by_role("link", name=name)
        self.tap(link)
        expect(link).to_have_attribute("aria-current", "page")

    def upload(self, field, name, content):
        self.page.set_input_files(field, {"name": name, "mimeType": "text/plain", "buffer": content})

    def switch(self, label):
        self.go("Profile")
        expect(self.page.locator("#state-note")).not_to_be_empty()
        with self.page.expect_response(lambda response: '"switch"' in (response.request.post_data or "")):
            self.page.get_by_label(label, exact=True).click()
        self.go("Write")
        self.settle()
        expect(self.page.locator("#learning")).to_be_visible(visible=label == "On")


class Line:
    """The page's socket, which can hold back the server's answers, or be cut."""

    def __init__(self):
        self.held, self.down, self.sent = None, False, []

    def attach(self, page):
        page.route_web_socket("**/websocket/", self._connect)

    def _connect(self, page_end):
        if self.down:
            return page_end.close()
        self._page_end, server_end = page_end, page_end.connect_to_server()
        page_end.on_message(lambda message: (self.sent.append(message), server_end.send(message)))
        server_end.on_message(
            lambda message: page_end.send(message) if self.held is None else self.held.append(message)
        )

    def hold(self):
        self.held = []

    def release(self):
        held, self.held = self.held, None
        for message in held:
            self._page_end.send(message)

    def cut(self):
        self.down = True
        self._page_end.close()
