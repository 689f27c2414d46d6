"""The first visit's invitations, to download the neural model and to learn."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import foretext
from foretext.profile.settings import Overrides, Settings, read_settings
from foretext.serve.guard import Exposure
from foretext.serve.writer import neural, shared
from tests.lm.pretrained.conftest import cache, folder, runtime  # noqa: F401
from tests.serve.app.writer import on_both_screens, origin_of

pytestmark = pytest.mark.usefixtures("runtime")


@on_both_screens
def test_they_arrive_and_go_without_moving_the_box_or_the_focus_and_a_no_is_remembered(visit, serve, profile_path):
    held = []
    writer = visit(prepare=lambda page: page.route("**/settings?*", lambda route: held.append(route), times=1))
    page, place = writer.page, writer.box.bounding_box()
    writer.type("Thank you ")
    writer.until(lambda: held)
    held[0].continue_()
    expect(page.locator("#invite-neural")).to_contain_text("271 MB")
    writer.type("very ")
    assert (writer.text, writer.box.bounding_box()) == ("Thank you very |", place)
    assert read_settings() == Settings() and not profile_path.exists()
    assert Axe().run(page).violations_count == 0

    second = page.locator("#invite-learning").bounding_box()
    writer.button("No thanks", "#invite-neural").dblclick()
    writer.until(lambda: read_settings().declined == ("neural",))
    assert page.locator("#invite-learning").bounding_box()["y"] == pytest.approx(second["y"], abs=0.5)
    with page.expect_response("**/settings?*"):
        writer.button("No thanks", "#invite-learning").press("Enter")
    page.evaluate("scrollTo(0, 0)")  # On a phone, reaching that button scrolled the page.
    writer.type("much")
    writer.until(lambda: writer.type(" ") or page.locator("#invitations").is_hidden())
    assert writer.text.startswith("Thank you very much") and writer.box.bounding_box() == place

    later = visit(serve())
    later.go("Settings")
    expect(later.page.get_by_label("Its size")).to_contain_text("271 MB")  # so the server has answered
    later.go("Write")
    expect(later.page.locator("#invitations")).to_be_hidden()
    assert read_settings() == Settings(declined=("learning", "neural")) and not profile_path.exists()


def test_one_click_starts_learning(writer, learned):
    writer.button("Start learning").click()
    expect(writer.page.locator("#learning")).to_be_visible()
    writer.type("Geese honk. ")
    assert learned(writer) == {"geese": 1, "honk": 1}
    writer.page.reload()
    expect(writer.button("Download")).to_be_visible()
    expect(writer.button("Start learning")).to_be_hidden()


def test_one_click_downloads_and_a_failure_can_be_retried(writer, folder, monkeypatch):  # noqa: F811
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setitem(neural.MODELS, "135M", neural.HubModel("nobody/nothing", 1))
    row = writer.page.locator("#invite-neural")
    writer.button("Download").click()
    expect(row).to_contain_text("Cannot download", timeout=60_000)
    monkeypatch.setitem(neural.MODELS, "135M", neural.HubModel(str(folder), 1))
    writer.button("Download").click()
    expect(row).to_contain_text("It is in use.", timeout=60_000)
    assert read_settings() == Settings(neural=True)
    writer.type("a")
    expect(row).to_be_hidden()


@pytest.mark.parametrize("public", [False, True])
def test_guests_are_not_invited(visit, serve, public):
    guest = visit(origin_of(serve(exposure=Exposure(allow_hosts=("example.org",) if public else ()))))
    guest.start("Thank you very ")
    expect(guest.page.locator("#invitations")).to_be_hidden()


def test_nothing_is_offered_that_flags_have_decided_or_that_cannot_help(small_model, profile_path, monkeypatch):
    def invitations(profile=str(profile_path), languages=("en",), **flags):
        held = shared.Shared(foretext.load(small_model), profile, Overrides(**flags))
        return held.invitations(Settings(languages=languages))

    assert invitations() == invitations(models=True, languages=("de",)) == ["neural", "learning"]
    assert invitations(profile=None) == ["neural"]
    assert invitations(neural=True) == invitations(languages=("de",)) == ["learning"]
    monkeypatch.setattr(shared, "can_run", lambda: False)
    assert invitations() == ["learning"]
