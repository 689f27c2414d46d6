import threading

from playwright.sync_api import expect

from foretext.predict.predictor import Predictor
from tests.serve.app.writer import Line


class Gated:
    """In place of a neural model: it favours two words of its own, once the test lets it answer."""

    def __init__(self):
        self.open = threading.Event()

    def mix(self, mixture, query, prefix):
        assert self.open.wait(60)
        return mixture._replace(extra=mixture.extra | {"zebra": 3.0, "yak": 2.0})

    def form(self, key):
        return key


def test_refinement_never_swaps_a_word_that_is_being_chosen(visit, serve, small_model):
    neural, line = Gated(), Line()

    def prepare(page):
        page.add_init_script("window.now = 0; performance.now = () => now")
        line.attach(page)

    writer = visit(serve(Predictor(small_model, neural=neural)), prepare)
    page = writer.page

    def refined_after(action):
        neural.open.clear()
        writer.start("")
        writer.start("Thank you very ")
        assert writer.offered()[0] == "much"  # while the neural model has not answered
        action()
        line.hold()
        neural.open.set()
        while not any("refined" in message for message in line.held):
            page.wait_for_timeout(10)
        line.held.append('{"custom": {"problem": {"message": "delivered"}}}')
        line.release()
        expect(writer.notice).to_have_text("delivered")
        writer.press("Escape")
        return writer.offered()

    assert refined_after(lambda: None)[:3] == ["zebra", "yak", "much"]
    assert refined_after(lambda: page.evaluate("now += 500"))[0] == "much"
    assert refined_after(lambda: page.keyboard.down("Alt"))[0] == "much"
    page.keyboard.up("Alt")
    assert refined_after(writer.words.first.hover)[:3] == ["much", "zebra", "yak"]
    assert "zebra" not in refined_after(page.mouse.down)
    page.mouse.up()
    assert writer.text == "Thank you very much |"
