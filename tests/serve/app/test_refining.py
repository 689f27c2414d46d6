import threading

from playwright.sync_api import expect

from foretext.predict.bar import bar
from foretext.predict.predictor import Predictor
from foretext.serve.app import offers
from foretext.serve.writer.predictors import Predictors
from foretext.serve.writer.session import WriterSession
from tests.serve.app.writer import Line


def test_refinement_never_swaps_a_word_that_is_being_chosen(visit, serve, small_model, monkeypatch):
    gate, line, get, refined = threading.Event(), Line(), Predictors.get, []

    class Refined(Predictor):
        """In place of a neural model: two words of its own come first, once the test lets it answer."""

        def key_press(self, *place):
            gate.wait(30)
            refined.append(super().key_press(*place))
            return refined[-1]

    def words_alone(press, slots):
        words = [edit for edit in bar(press, 2 * slots) if edit.kind == "word"]
        own = ("zebra", "yak") if any(press is each for each in refined) else ()
        return [*(words[0]._replace(label=word, text=word) for word in own), *words][:slots]

    monkeypatch.setattr(offers, "bar", words_alone)
    monkeypatch.setattr(WriterSession, "_pretrained", lambda _: Refined(small_model))
    monkeypatch.setattr(Predictors, "get", lambda self, method, profile, neural: neural or get(self, method, profile))

    def prepare(page):
        page.add_init_script("window.now = 0; performance.now = () => now")
        line.attach(page)

    writer = visit(serve(), prepare)
    page = writer.page

    def refined_after(action):
        gate.clear()
        writer.start("")
        writer.start("Thank you very ")
        assert writer.best() == "much"  # while the neural model has not answered
        action()
        line.hold()
        gate.set()
        writer.until(lambda: any("refined" in each and '"very"' in each for each in line.held))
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
    assert writer.text == "Thank you very much|"
