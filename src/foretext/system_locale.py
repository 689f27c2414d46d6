"""The locale of whoever runs this process. Only a writer's own front ends ask, since a server's says nothing."""

import os
import sys


def system_locale() -> str:
    """As the system names it: "en_GB.UTF-8", "en-AU" or "" if it names none."""
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        named = os.environ.get(name, "")
        if "_" in named:  # "C" and "C.UTF-8" choose an encoding, not a language.
            return named
    if sys.platform == "win32":
        import ctypes

        buffer = ctypes.create_unicode_buffer(85)  # LOCALE_NAME_MAX_LENGTH
        ctypes.windll.kernel32.GetUserDefaultLocaleName(buffer, len(buffer))
        return buffer.value
    return _macos_locale() if sys.platform == "darwin" else ""


def _macos_locale() -> str:
    """A program that a browser or an editor starts there has no LANG."""
    import plistlib

    try:
        with open(os.path.expanduser("~/Library/Preferences/.GlobalPreferences.plist"), "rb") as file:
            return str(plistlib.load(file).get("AppleLocale", ""))
    except (OSError, ValueError):
        return ""
