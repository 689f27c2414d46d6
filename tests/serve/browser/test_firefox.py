"""The same extension in Firefox."""

import os
import sys
from contextlib import closing

import pytest

from foretext.profile import Profile
from foretext.profile.settings import change_settings
from tests.serve.browser.driving import EDITORS, foretext_browser, settles, slot_of, until
from tests.serve.firefox import ALT, CONTROL, TAB, Firefox, launched

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can Firefox be given another home")


class WithExtension(Firefox):
    def offered(self):
        """Remote control sees into closed shadow roots."""
        options = {"includeShadowTree": "all", "maxDomDepth": 3}
        hosts = self.evaluate("[...document.querySelectorAll('html > div')]", serializationOptions=options)
        panels = [host["value"]["shadowRoot"]["value"]["children"][-1]["value"] for host in hosts]
        bars = [panel for panel in panels if panel["attributes"].get("data-state") == "ready"]
        return [button["value"]["attributes"].get("aria-label") for bar in bars for button in bar["children"]]

    def offers_to_mend(self):
        hosts = "[...document.querySelectorAll('html > div')]"
        return "Change “" in str(
            self.evaluate(hosts, serializationOptions={"includeShadowTree": "all", "maxDomDepth": 3})
        )

    def pick(self, label):
        self.type(str(slot_of(label, self.offered) + 1), holding=ALT)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def firefox(program, home):
    path = program("FORETEXT_FIREFOX", "firefox-esr", "firefox")
    folders = {"HOME": str(home), "XDG_CONFIG_HOME": "", "XDG_DATA_HOME": ""}
    environment = {**os.environ, **folders, "FORETEXT_PROFILE": str(home / "profile.db")}
    (profile := home / ".mozilla" / "firefox" / "test").mkdir(parents=True)
    extension = foretext_browser("install", environment=environment)
    with launched(path, profile, environment, WithExtension) as firefox:
        firefox.call("webExtension.install", extensionData={"type": "path", "path": extension})
        yield firefox


@pytest.mark.parametrize("editor", EDITORS)
def test_a_sentence_is_written_and_undone(firefox, site, editors, editor):
    firefox.open(site.add("<main></main>"))
    firefox.evaluate(f"{editors}; window.state = editors.{editor}(document.querySelector('main'), ['', 'Ada'])")

    def text():
        return firefox.evaluate("state()").replace("\xa0", " ")

    firefox.click(40, 16)
    firefox.type("Unfortun")
    firefox.pick("Unfortunately")
    firefox.type(", I did not recieve")
    settles(lambda: firefox.offered()[:1], ["receive"])
    firefox.type(TAB)
    firefox.type("it yesterd")
    firefox.pick("yesterday")
    settles(text, "Unfortunately, I did not receive it yesterday\nAda")
    firefox.type("z", holding=CONTROL)
    until(lambda: "yesterday" not in text())
    if editor == "textarea":
        assert text() == "Unfortunately, I did not receive it yesterd\nAda"


@pytest.mark.parametrize("editor", EDITORS)
def test_an_earlier_word_is_mended_and_the_cursor_stays(firefox, site, editors, editor):
    firefox.open(site.add("<main></main>"))
    firefox.evaluate(f"{editors}; window.state = editors.{editor}(document.querySelector('main'), ['', 'Ada'])")
    firefox.click(40, 16)
    firefox.type("I left becuase it was la")
    until(firefox.offers_to_mend)
    firefox.type("6", holding=ALT)
    firefox.type("te")
    settles(lambda: firefox.evaluate("state()").replace("\xa0", " "), "I left because it was late\nAda")


def test_it_knows_its_site_and_learns_there(firefox, site, home, monkeypatch):
    monkeypatch.setenv("FORETEXT_PROFILE", str(home / "profile.db"))
    change_settings(sites_learning=["localhost"])
    policy = {"Content-Security-Policy": "default-src 'none'"}
    with closing(Profile(home / "profile.db")) as profile:
        firefox.open(site.add('<textarea rows="9" cols="70"></textarea><button>Send</button>', "localhost", policy))
        firefox.click(40, 16)
        firefox.type("Geese honk unfortunatel")
        firefox.pick("unfortunately")
        settles(lambda: firefox.evaluate("document.activeElement.value"), "Geese honk unfortunately")
        firefox.type(f".{TAB}")
        settles(lambda: {word.lower() for word, _ in profile.words()}, {"geese", "honk", "unfortunately"})
