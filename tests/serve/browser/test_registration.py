"""`foretext browser`, with every folder a temporary one. On Windows the registry's keys are temporary too."""

import json
import os
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pytest

from foretext.cli import main
from foretext.serve.browser import assembly, registration
from foretext.serve.browser.messages import read_message, write_message
from foretext.serve.browser.registration import browsers, chromium_id, extension_folder, register

WINDOWS = sys.platform == "win32"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / ("Zoe's 100% home" if WINDOWS else "Zoë's 100% home")  # Wine's cmd ignores chcp
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("FORETEXT_PROFILE", str(home / "profile.db"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(registration, "user_data_path", lambda *_: home / "foretext")
    monkeypatch.setattr(registration, "HOST", "foretext_under_test" if WINDOWS else "foretext")
    return home


@pytest.mark.parametrize(
    ("platform", "data", "name", "hosts"),
    [
        ("linux", ".config/google-chrome", "Chrome", ".config/google-chrome/NativeMessagingHosts"),
        ("linux", ".config/microsoft-edge", "Edge", ".config/microsoft-edge/NativeMessagingHosts"),
        ("linux", ".mozilla/firefox", "Firefox", ".mozilla/native-messaging-hosts"),
        ("darwin", "*/Google/Chrome", "Chrome", "*/Google/Chrome/NativeMessagingHosts"),
        ("darwin", "*/Microsoft Edge", "Edge", "*/Microsoft Edge/NativeMessagingHosts"),
        ("darwin", "*/Firefox", "Firefox", "*/Mozilla/NativeMessagingHosts"),
        ("win32", "Microsoft/Edge", "Edge", "foretext/browsers/Edge"),
        ("win32", "Mozilla/Firefox", "Firefox", "foretext/browsers/Firefox"),
    ],
)
def test_a_browser_is_found_by_its_data(home, platform, data, name, hosts):
    data, hosts = (home / path.replace("*", "Library/Application Support") for path in (data, hosts))
    data.mkdir(parents=True)
    assert [(each.name, each.hosts) for each in browsers(platform) if each.found] == [(name, hosts)]


def test_install_registers_a_host_that_runs_and_uninstall_removes_it(home, monkeypatch, capsys):
    data = {"win32": "Microsoft/Edge", "darwin": "Library/Application Support/Microsoft Edge"}
    (home / data.get(sys.platform, ".config/microsoft-edge")).mkdir(parents=True)
    (home / "foretext-settings.json").write_text('{"sites_off": ["example.com"]}')
    files = {path for path in home.rglob("*") if path.is_file()}
    (edge,) = (each for each in browsers() if each.found)

    def registered():
        if WINDOWS:
            import winreg

            return Path(winreg.QueryValue(winreg.HKEY_CURRENT_USER, edge.key)).read_bytes()
        return edge.manifest.read_bytes()

    try:
        assert main(["browser", "install"]) == main(["browser", "install"]) == 0
        printed = capsys.readouterr().out
        extension = home / "foretext" / "extension"
        assert str(extension) in printed and "Load unpacked" in printed and "Firefox" not in printed
        manifest = json.loads(registered())
        assert manifest["allowed_origins"] == [f"chrome-extension://{chromium_id()}/"]

        installed = {path.name: path.read_bytes() for path in extension.iterdir()}
        described = json.loads(installed["manifest.json"])
        assert set(described["content_scripts"][0]["js"]) <= set(installed)
        (extension / "client.js").write_text("// of an earlier release")

        monkeypatch.delenv("FORETEXT_PROFILE")  # as in a browser that is started from the desktop
        write_message(request := BytesIO(), {"id": 10, "type": "state", "site": "example.com", "frame": ""})
        replies = BytesIO(subprocess.run([manifest["path"]], input=request.getvalue(), stdout=subprocess.PIPE).stdout)
        assert {path.name: path.read_bytes() for path in extension.iterdir()} == installed
        assert read_message(replies) == {"version": described["version"]}
        assert read_message(replies).items() >= {"id": 10, "on": False, "learning": False}.items()
        assert replies.read() == b""
    finally:
        assert main(["browser", "uninstall"]) == 0
    assert "Unregistered foretext from Edge." in capsys.readouterr().out
    assert {path for path in home.rglob("*") if path.is_file()} == files
    with pytest.raises(FileNotFoundError):
        registered()


@pytest.mark.skipif(WINDOWS, reason="registers by the registry alone")
def test_one_profile_is_registered_alone(home, capsys):
    (home / ".mozilla" / "firefox").mkdir(parents=True)
    assert main(["browser", "install", "--user-data-dir", str(home / "new"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"extension": str(home / "new" / "foretext-extension")}
    assert list(home.rglob("foretext.json")) == [home / "new" / "NativeMessagingHosts" / "foretext.json"]


@pytest.mark.skipif(WINDOWS, reason="would write to the registry")
def test_firefox_gets_a_manifest_of_its_own_kind():
    firefox = browsers()[-1]
    register(firefox, extension_folder())
    manifest = json.loads(firefox.manifest.read_bytes())
    assert manifest["allowed_extensions"] == [registration.firefox_id()] and "allowed_origins" not in manifest
    assert os.access(manifest["path"], os.X_OK)


def test_a_change_to_the_shared_client_is_a_new_version(tmp_path, monkeypatch):
    version = assembly.assemble(tmp_path)
    assert assembly.assemble(tmp_path) == version
    monkeypatch.setattr(assembly, "client_script", lambda: "// of a later release")
    assert assembly.assemble(tmp_path) != version


def test_a_failure_names_its_cause(home, capsys):
    assert main(["browser", "install"]) == 1
    assert "Found no Chrome, Chromium, Edge or Firefox" in capsys.readouterr().err
    assert main(["browser", "install", "--user-data-dir", __file__]) == 1
    assert ("Leave out the folder" if WINDOWS else "Not a directory") in capsys.readouterr().err
    assert not home.exists()
