"""What a page cannot get, what is never read, and what is learned."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from foretext.profile import Profile
from foretext.profile.entries import Entry
from foretext.profile.settings import change_settings
from foretext.serve.browser.assembly import assemble
from foretext.serve.browser.registration import chromium_id
from tests.serve.browser.driving import Writer, chromium_with_extension, settles, until

AREA = '<textarea id="field" style="width: 600px; height: 150px"></textarea>'
SECRETS = [
    '<input type="password">',
    '<input type="password" onfocus="this.type = `text`">',
    '<input style="-webkit-text-security: disc">',
    '<input autocomplete="section-a current-password">',
    '<input autocomplete="one-time-code">',
    '<input autocomplete="billing cc-name">',
    '<input inputmode="numeric">',
    '<input maxlength="1">',
    '<input name="cardNumber">',
    '<input id="user_otp">',
    '<input placeholder="CVC">',
    "<label>Prüfziffer der Kreditkarte <input></label>",
    '<span id="l">Verification code</span><input aria-labelledby="l">',
    '<textarea aria-label="Recovery phrase"></textarea>',
    '<textarea style="opacity: 0"></textarea>',
]
# Everything that a script might try, at a moment when the writer is doing nothing
FAKE = """async () => {
  const pause = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const hosts = document.querySelectorAll("html > div");
  const options = { bubbles: true, cancelable: true, composed: true, detail: 1 };
  const pick = () => {
    for (const type of ["keydown", "keyup"]) {
      field.dispatchEvent(new KeyboardEvent(type, { ...options, key: "1", code: "Digit1", altKey: true }));
      field.dispatchEvent(new KeyboardEvent(type, { ...options, key: "Tab", code: "Tab" }));
    }
    for (const type of ["pointerdown", "mousedown", "pointerup", "click"]) {
      for (const target of [...hosts, field]) target.dispatchEvent(new PointerEvent(type, options));
    }
    for (const host of hosts) host.click();
    document.querySelector("label").click();
  };
  pick();
  await pause();
  const untouched = field.value;
  field.blur();
  field.focus();
  field.select();
  document.execCommand("insertText", false, "I live in Zanzib");
  for (const type of ["beforeinput", "input"]) {
    field.dispatchEvent(new InputEvent(type, { ...options, inputType: "insertText", data: "b" }));
  }
  await pause();
  pick();
  await pause();
  return [untouched, field.value];
}"""
READ = """() => {
  const hosts = [...document.querySelectorAll("html > div")];
  const found = find("ville");
  document.execCommand("selectAll");
  const texts = [document.documentElement.getHTML({ serializableShadowRoots: true }), getSelection()];
  texts.push(...hosts.map((host) => host.innerText));
  const covered = [];
  for (let x = 0; x < innerWidth; x += 2) if (hosts.includes(document.elementFromPoint(x, 45))) covered.push(x);
  const open = hosts.some((host) => host.shadowRoot);
  return { found, open, seen: texts.join().includes("ville"), width: covered.length };
}"""


def texts(requests):
    return [each["before"] for each in requests() if each["type"] == "edits"]


def learned(profile):
    return {word.lower() for word, _ in profile.words()}


def test_it_asks_for_one_permission_and_has_no_way_onto_the_network(tmp_path):
    assemble(tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_bytes())
    assert manifest["permissions"] == ["nativeMessaging"]
    assert not {"host_permissions", "web_accessible_resources", "externally_connectable"} & set(manifest)
    assert "connect-src 'none'" in manifest["content_security_policy"]["extension_pages"]
    for script in tmp_path.glob("*.js"):
        calls = ("fetch(", "XMLHttpRequest", "WebSocket", "sendBeacon", "EventSource", "url(")
        assert not [call for call in calls if call in script.read_text("utf-8")], script.name


def test_secret_fields_are_never_read(visit, requests):
    writer = visit("".join(f"<p style='margin: 0'>{each}</p>" for each in SECRETS) + AREA)
    for field in writer.page.locator("p input, p textarea").all():
        field.click()
        writer.type("x")
        expect(field).to_have_value("x")
    writer.page.click("#field")
    until(writer.offered)
    assert [each["type"] for each in requests()] == ["state", "edits"]


def test_a_page_cannot_read_the_bar_or_the_grey_text(visit, profile):
    profile.add([Entry("Zanzibarville", None)])
    writer = visit(AREA)
    widths = []
    for typed, label in (("Zanzib", "Zanzibarville"), ("Thank you very mu", "much")):
        writer.page.click("#field")
        writer.press("Control+a")
        writer.type(typed)
        writer.slot_of(label)
        until(lambda: label in (writer.grey() or ""))  # noqa: B023
        got = writer.page.evaluate(READ)
        widths.append(got.pop("width"))
        assert got == {"found": False, "open": False, "seen": False}
    assert widths[0] == widths[1] > 0


def test_a_page_can_cause_no_query_and_no_pick(visit, profile, requests):
    profile.add([Entry("Zanzibarville", None)])
    writer = visit(f'{AREA}<label for="field">Message</label>')
    page = writer.page
    assert page.evaluate(FAKE) == ["", "I live in Zanzib"]
    assert requests() == []

    page.click("#field")
    writer.press("Control+a")
    writer.type("Zanzib")
    settles(writer.grey, "Zanzibarville")
    page.evaluate("new Promise((done) => setTimeout(done, 500))")  # runs after the last key's own timer
    asked = texts(requests)
    assert page.evaluate(FAKE) == ["Zanzib", "I live in Zanzib"]
    settles(writer.bar_box, None)
    assert texts(requests) == asked


@pytest.mark.parametrize(
    "swap", ["field.select(); document.execCommand('insertText', false, 'Zanzib')", "bait.select()"]
)
def test_a_page_cannot_swap_the_text_under_a_real_pick(visit, profile, swap):
    profile.add([Entry("Zanzibarville", None)])
    writer = visit(f"""{AREA}<textarea id="bait">Zanzib</textarea><script>
      addEventListener("keydown", (event) => {{ if (event.key === "Alt") {{ {swap} }} }}, true);
    </script>""")
    writer.page.click("#field")
    writer.type("Thank you very mu")
    writer.slot_of("much")
    writer.press("Alt+1")
    writer.slot_of("Zanzibarville")  # for the writer to see, once they have let go of the keys
    assert writer.page.evaluate("document.activeElement.value") == "Zanzib"


@pytest.mark.parametrize(("keys", "key"), [("chord", "Tab"), ("digits", "1"), ("function", "F1")])
def test_a_page_cannot_swap_the_text_under_a_single_key(visit, profile, keys, key):
    profile.add([Entry("Zanzibarville", None)])
    change_settings(bar={"keys": keys})
    writer = visit(f"""{AREA}<script>
      addEventListener("keydown", (event) => {{ if (event.key === "{key}") field.value = "Zanzib"; }}, true);
    </script>""")
    writer.page.click("#field")
    writer.type("Thank you very mu")
    writer.slot_of("much")
    until(writer.grey)
    writer.press(key)
    until(lambda: "much" not in (offered := writer.offered()) and offered)
    assert writer.page.input_value("#field") == "Zanzib"


def test_only_typed_text_is_learned_and_only_where_allowed(visit, site, profile, requests):
    def send(writer, text):
        writer.type(text)
        until(writer.offered)
        writer.press("Enter")

    chat = f"""{AREA}<script>
      field.onkeydown = (event) => event.key !== "Enter" || (field.value = "", false);
    </script>"""
    writer = visit(chat)
    writer.page.click("#field")
    send(writer, "Aardvarks dig.")
    until(lambda: len(texts(requests)) > 1 and texts(requests)[-1] == "")

    change_settings(sites_learning=["127.0.0.1"])
    page = visit(f'<iframe src="{site.add(chat, "localhost")}" width="700" height="300"></iframe>').page
    page.frames[1].click("#field")
    send(Writer(page, page.frames[1]), "Bisons graze.")

    writer = visit(chat)
    writer.page.click("#field")
    writer.type("Cats nap.")
    writer.press("Control+a")
    writer.press("Backspace")
    send(writer, "Dingoes howl")  # with no stop, it is whole once it is sent
    settles(lambda: learned(profile), {"dingoes", "howl"})

    writer = visit("""<input id="other" value="Ferrets hide">
      <div id="field" contenteditable><div><br></div><blockquote>Emus run.</blockquote></div>""")
    writer.page.click("#other", click_count=3)
    writer.press("Control+c")
    writer.press("Tab")
    writer.press("Control+v")
    writer.type(". Geese honk unfortunatel")
    writer.pick("unfortunately")
    writer.type(". Hares ju")
    writer.press("Shift+Tab")
    settles(lambda: learned(profile), {"dingoes", "howl", "geese", "honk", "unfortunately"})


def test_nothing_is_learned_in_a_private_window(playwright, executable, site, tmp_path, monkeypatch):
    """This has a browser of its own, as allowing an extension in private windows reloads it."""

    def submit(page, text):
        writer = Writer(page)
        page.click("input")
        writer.type(f"{text} unfortunatel")
        writer.pick("unfortunately")
        until(writer.offered)
        with page.expect_navigation():
            writer.press("Enter")

    monkeypatch.setenv("FORETEXT_PROFILE", str(tmp_path / "profile.db"))
    change_settings(sites_learning=["127.0.0.1"])
    form = site.add('<form action="/sent"><input></form>')
    with (
        closing(Profile(tmp_path / "profile.db")) as profile,
        chromium_with_extension(playwright, executable, tmp_path) as browser,
    ):
        page = browser.pages[0]
        page.goto("chrome://extensions")
        page.evaluate("chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })")
        until(lambda: page.title() and browser.service_workers)
        with browser.expect_event("serviceworker") as reloaded:
            allowed = {"extensionId": chromium_id(), "incognitoAccess": True}
            page.evaluate("allowed => chrome.developerPrivate.updateExtensionConfiguration(allowed)", allowed)
        with browser.expect_page() as private:
            reloaded.value.evaluate("url => chrome.windows.create({ incognito: true, url })", form)
        submit(private.value, "Geese honk")
        page.goto(form)
        submit(page, "Dingoes howl")
        settles(lambda: learned(profile), {"dingoes", "howl", "unfortunately"})
