"""The secret, the languages and the neural model."""

import httpx
import pytest
from playwright.sync_api import expect

from foretext.profile.settings import Overrides, Settings, change_settings, read_settings
from foretext.serve.writer import neural
from tests.lm.pretrained.conftest import cache, folder, runtime  # noqa: F401
from tests.lm.pretrained.reference import write_checkpoint
from tests.serve.app.writer import origin_of


def test_without_the_token_the_app_works_with_no_profile_and_says_how_to_get_it(visit, serve):
    url = serve()
    guest = visit(origin_of(url) + "/?token=wrong")
    guest.start("Thank you very ")
    assert guest.best() == "much"
    for name in ("Settings", "Profile"):
        guest.go(name)
        expect(guest.page.get_by_text("with its token").locator("visible=true")).to_have_count(1)
        expect(guest.page.get_by_role("button")).to_have_count(0)
    owner = visit(url)
    assert "token" not in owner.page.url and owner.page.context.cookies() == []
    for each in (guest, visit(origin_of(url) + "/?#profile"), visit(origin_of(url) + "/?token=wrong#profile")):
        expect(each.button("Export")).to_be_visible()


@pytest.mark.parametrize("owner", [True, False])
def test_languages_are_ticked_and_only_the_owners_reach_the_settings(visit, serve, two_languages, owner):
    writer = visit(serve() if owner else origin_of(serve()))
    writer.start("Vielen Dank ")
    writer.go("Settings")
    writer.page.get_by_label("English", exact=True).click()
    expect(writer.notice).to_have_text("Tick another language first.")
    writer.page.get_by_label("Deutsch").check()
    expect(writer.page.locator("#model")).to_contain_text("English and Deutsch")
    writer.page.reload()
    expect(writer.page.get_by_label("Deutsch")).to_be_checked()
    expect(writer.words.first).to_contain_text("für")
    assert read_settings().languages == (("en", "de") if owner else ("en",))


def test_ticking_a_language_after_an_upload_writes_in_it(writer, two_languages):
    writer.go("Settings")
    writer.upload("#corpus-file", "notes.txt", b"Vielen Dank zebra\n" * 5)
    expect(writer.page.locator("#model")).to_contain_text("Trained on notes.txt")
    writer.page.get_by_label("Deutsch").check()
    expect(writer.page.locator("#model")).to_contain_text("English and Deutsch")
    expect(writer.button("Back to the first model")).to_be_hidden()
    writer.go("Write")
    writer.start("Vielen Dank ")
    assert writer.best() == "für"


def test_flags_overrule_the_settings(visit, serve, two_languages):
    change_settings(languages=["de"], neural=True)
    writer = visit(serve(fixed=Overrides(models=True, neural=True)))
    writer.start("Thank you very ")
    assert writer.best() == "much"
    writer.go("Settings")
    expect(writer.page.get_by_label("Deutsch")).to_be_disabled()
    expect(writer.page.get_by_label("Use the neural model")).to_be_hidden()


def test_the_large_model_is_downloaded_only_once_it_is_on(writer, folder, tmp_path, monkeypatch):  # noqa: F811
    write_checkpoint(tmp_path / "large", "llama", seed=1)
    monkeypatch.setitem(neural.MODELS, "135M", neural.MODELS["135M"]._replace(name=str(folder)))
    monkeypatch.setitem(neural.MODELS, "360M", neural.MODELS["360M"]._replace(name=str(tmp_path / "large")))
    page, size = writer.page, writer.page.get_by_label("Its size")
    writer.go("Settings")
    size.select_option(label="Large: a 726 MB download")
    expect(page.locator("label", has_text="Use the neural model")).to_contain_text("downloads 726 MB")
    assert read_settings() == Settings(neural_size="360M") and not (tmp_path / "cache").exists()
    page.get_by_label("Use the neural model").click()
    expect(page.locator("#neural-note")).to_have_text("It is in use.", timeout=60_000)
    assert read_settings() == Settings(neural=True, neural_size="360M")
    size.select_option(label="Standard: a 271 MB download")
    expect(page.locator("#neural-progress")).to_be_visible()
    expect(page.locator("#neural-note")).to_have_text("It is in use.", timeout=60_000)
    assert read_settings() == Settings(neural=True) and len(list(tmp_path.glob("cache/neural/*"))) == 2


def test_the_neural_switch_survives_a_failure_and_is_remembered(visit, serve, folder, monkeypatch):  # noqa: F811
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setitem(neural.MODELS, "135M", neural.MODELS["135M"]._replace(name="nobody/nothing"))
    monkeypatch.setattr(neural, "_downloaded", lambda model: 68_000_000)
    writer = visit()
    page, switch = writer.page, writer.page.get_by_label("Use the neural model")
    writer.go("Settings")
    switch.click()
    expect(page.locator("#neural-note")).to_contain_text("Downloading: 68 MB of 271 MB")
    expect(page.locator("#neural-problem")).to_contain_text("Cannot download", timeout=60_000)
    expect(switch).not_to_be_checked()
    assert read_settings() == Settings()
    monkeypatch.setitem(neural.MODELS, "135M", neural.MODELS["135M"]._replace(name=str(folder)))
    switch.click()
    expect(page.locator("#neural-note")).to_have_text("It is in use.", timeout=60_000)
    assert read_settings().neural

    restarted = visit(serve())
    restarted.go("Compare")
    expect(restarted.page.locator("#why")).to_contain_text("neural model:")
    assert not httpx.get(f"{origin_of(restarted.url)}/api/health", trust_env=False).json()["neural"]
    switch.click()
    expect(page.locator("#neural-note")).to_be_empty()
    assert read_settings() == Settings(declined=("neural",))
