"""The JavaScript client that the app, the textarea script and the browser extension share."""

from importlib.resources import files

# The parts share one scope, in this order. Each is listed with the names that it adds to `foretextClient`.
_PARTS = {
    "changes.js": ["difference"],
    "typed.js": ["Typed"],
    "spaces.js": ["Spaces"],
    "caret.js": ["boxCaret", "revealCaret"],
    "field.js": ["AFTER", "BEFORE", "around", "asContext", "textField"],
    "keys.js": ["APPLE", "MODIFIER", "SCALES", "SETTINGS", "modified", "singleDigit", "slotKey"],
    "speech.js": ["chooseVoice"],
    "ghost.js": ["hasLightText", "homeFor"],
    "mending.js": [],
    "client.js": ["Client"],
}


def source(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def client_script() -> str:
    """One script that has no dependencies, and defines only `foretextClient`."""
    body = "\n".join(map(source, _PARTS))
    names = ", ".join(name for public in _PARTS.values() for name in public)
    return f'const foretextClient = (() => {{\n"use strict";\n{body}\nreturn {{ {names} }};\n}})();\n'
