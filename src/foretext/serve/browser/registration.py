"""Tell browsers how to start the host.

A browser reads a manifest, which names a program and the extension that may start it. The program is a launcher that
lies beside the manifest, and runs the host with this Python. On Linux and macOS each browser looks for the manifest in
a folder of its own. On Windows a key of the registry gives its path.
"""

import base64
import hashlib
import json
import os
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from foretext.atomic import replacing
from foretext.errors import ForetextError
from foretext.serve.browser import assembly

HOST = "foretext"  # as background.js names it
_HOSTS = "NativeMessagingHosts"
_ARGUMENTS = "-P -m foretext.serve.browser"  # -P keeps the folder that the browser starts it in off the import path


class Browser(NamedTuple):
    name: str
    hosts: Path  # the folder for the manifest and the launcher
    found: bool
    key: str = ""  # on Windows, under HKEY_CURRENT_USER

    @property
    def manifest(self) -> Path:
        return self.hosts / f"{HOST}.json"

    @property
    def launcher(self) -> Path:
        return self.hosts / f"{HOST}.{'bat' if self.key else 'sh'}"


def browsers(platform: str = sys.platform) -> list[Browser]:
    """Every browser that the extension runs in. One is found if it has a folder of data, or on Linux a command."""
    return {"win32": _on_windows, "darwin": _on_macos}.get(platform, _on_linux)()


def _on_linux() -> list[Browser]:
    config, mozilla = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"), Path.home() / ".mozilla"

    def chromium(name: str, folder: str, *commands: str) -> Browser:
        return Browser(name, config / folder / _HOSTS, (config / folder).is_dir() or any(map(shutil.which, commands)))

    has_data = (mozilla / "firefox").is_dir() or (config / "mozilla" / "firefox").is_dir()
    has_firefox = has_data or any(map(shutil.which, ("firefox", "firefox-esr")))
    return [
        chromium("Chrome", "google-chrome", "google-chrome"),
        chromium("Chromium", "chromium", "chromium", "chromium-browser"),
        chromium("Edge", "microsoft-edge", "microsoft-edge"),
        Browser("Firefox", mozilla / "native-messaging-hosts", has_firefox),
    ]


def _on_macos() -> list[Browser]:
    support = Path.home() / "Library" / "Application Support"
    folders = {"Chrome": "Google/Chrome", "Chromium": "Chromium", "Edge": "Microsoft Edge"}
    return [
        *(Browser(name, support / folder / _HOSTS, (support / folder).is_dir()) for name, folder in folders.items()),
        Browser("Firefox", support / "Mozilla" / _HOSTS, (support / "Firefox").is_dir()),
    ]


def _on_windows() -> list[Browser]:
    local, roaming = Path(os.environ["LOCALAPPDATA"]), Path(os.environ["APPDATA"])
    ours = user_data_path("foretext", False) / "browsers"

    def browser(name: str, vendor: str, data: Path) -> Browser:
        return Browser(name, ours / name, data.is_dir(), rf"Software\{vendor}\{_HOSTS}\{HOST}")

    return [
        browser("Chrome", r"Google\Chrome", local / "Google" / "Chrome"),
        browser("Chromium", "Chromium", local / "Chromium"),
        browser("Edge", r"Microsoft\Edge", local / "Microsoft" / "Edge"),
        browser("Firefox", "Mozilla", roaming / "Mozilla" / "Firefox"),
    ]


def chromium_profile(folder: str) -> Browser:
    """The Chromium that is started with this --user-data-dir."""
    if sys.platform == "win32":
        raise ForetextError("On Windows a host is registered for all of a browser's profiles. Leave out the folder.")
    if not folder:
        raise ForetextError("The name of the folder is empty. Give the browser's --user-data-dir.")
    path = Path(folder).absolute()
    return Browser(f"the Chromium profile in {path}", path / _HOSTS, found=True)


def extension_folder(user_data_dir: str | None = None) -> Path:
    """A Chromium that is registered alone has a copy of its own, so that either can be uninstalled."""
    if user_data_dir is None:
        return user_data_path("foretext", False) / "extension"
    return Path(user_data_dir).absolute() / "foretext-extension"


def chromium_id() -> str:
    """Chromium names an extension by a hash of its manifest's `key`, so the name does not depend on the folder."""
    key = base64.b64decode(assembly.manifest()["key"])
    return "".join(chr(ord("a") + int(digit, 16)) for digit in hashlib.sha256(key).hexdigest()[:32])


def firefox_id() -> str:
    return str(assembly.manifest()["browser_specific_settings"]["gecko"]["id"])


def register(browser: Browser, extension: Path) -> None:
    """`extension` is the folder that the host will keep up to date."""
    if browser.name == "Firefox":
        callers = {"allowed_extensions": [firefox_id()]}
    else:
        callers = {"allowed_origins": [f"chrome-extension://{chromium_id()}/"]}
    manifest = {"name": HOST, "description": "Word suggestions", "type": "stdio", "path": str(browser.launcher)}
    # A browser that is started from the desktop lacks the variables of the writer's shell.
    profile = os.environ.get("FORETEXT_PROFILE", "")
    launcher = (_batch_file if browser.key else _shell_script)(profile and os.path.abspath(profile), extension)
    browser.hosts.mkdir(parents=True, exist_ok=True)
    for path, content in ((browser.launcher, launcher), (browser.manifest, json.dumps(manifest | callers, indent=2))):
        with replacing(path, private=True) as file:
            file.write(os.fsencode(content))
    browser.launcher.chmod(0o700)
    if sys.platform == "win32":
        import winreg

        winreg.SetValue(winreg.HKEY_CURRENT_USER, browser.key, winreg.REG_SZ, str(browser.manifest))


def unregister(browser: Browser) -> bool:
    """Returns whether the host was registered."""
    registered = browser.manifest.exists()
    browser.manifest.unlink(missing_ok=True)
    browser.launcher.unlink(missing_ok=True)
    with suppress(OSError):  # it may hold other programs' hosts
        browser.hosts.rmdir()
    if sys.platform == "win32":
        import winreg

        with suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, browser.key)
    return registered


def _shell_script(profile: str, extension: Path) -> str:
    lines = ["#!/bin/sh"]
    if profile:
        lines.append(f'[ -n "$FORETEXT_PROFILE" ] || export FORETEXT_PROFILE={shlex.quote(profile)}')
    return "\n".join([*lines, f"exec {shlex.quote(sys.executable)} {_ARGUMENTS} {shlex.quote(str(extension))}", ""])


def _batch_file(profile: str, extension: Path) -> str:
    lines = ["@echo off", "chcp 65001 >nul <nul"]  # The paths are in UTF-8. Without <nul, chcp would eat the input.
    if profile:
        lines.append(f'if not defined FORETEXT_PROFILE set "FORETEXT_PROFILE={profile}"')
    return "\r\n".join([*lines, f'"{sys.executable}" {_ARGUMENTS} "{extension}"', ""]).replace("%", "%%")
