import threading

from playwright.sync_api import expect

from foretext.predict.predictor import Predictor
from tests.serve.app.writer import Line


def test_refinement_never_swaps_a_word_that_is_being_chosen(visit, serve, small_model, monkeypatch):
    gate, line, suggest = threading.Event(), Line(), Predictor.suggest

    def gated(predictor, text, k):
        """In place of a neural model: two words of its own come first, once the test lets it answer."""
        if not predictor.neural:
            return suggest(predictor, text, k)
        gate.wait(30)
        words = Predictor(small_model).suggest(text, k - 2)
        return [*(words[0]._replace(word=word) for word in ("zebra", "yak")), *words]

    monkeypatch.setattr(Predictor, "suggest", gated)

    def prepare(page):
        page.add_init_script("window.now = 0; performance.now = () => now")
        line.attach(page)

    writer = visit(serve(Predictor(small_model, neural=object())), prepare)
    page = writer.page

    def refined_after(action):
        gate.clear()
        writer.start("")
        writer.start("Thank you very ")
        assert writer.offered()[0] == "much"  # while the neural model has not answered
        action()
        line.hold()
        gate.set()
        assert any(page.wait_for_timeout(20) or "refined" in str(line.held) for _ in range(1000))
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
