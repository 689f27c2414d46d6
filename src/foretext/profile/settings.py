"""The writer's choices, which their own front ends share: the app, the language server and the browser extension.

The library, the HTTP API and `evaluate` never read them, so that their answers depend only on their arguments.
"""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from foretext.atomic import replacing
from foretext.errors import ForetextError
from foretext.locations import default_profile

_changing = threading.Lock()  # Without it, the later of two changes could write back what it read before the first.


class Bar(NamedTuple):
    """How the app and the browser extension show suggestions, and which keys take them."""

    ghost: bool = True  # the first suggestion stands in grey at the cursor, and Tab takes it
    keys: str = "chord"  # a slot's key: a modifier with its digit, or the digit, keypad key or function key alone
    slots: int = 0  # 0 leaves their number to the front end
    size: str = "normal"
    speak: bool = False  # a suggestion is read aloud before it is taken
    mend: bool = True  # the extension's bar offers to mend a likely mistake among the last few words


_BAR_CHOICES: dict[str, tuple[object, ...]] = {
    "ghost": (True, False),
    "keys": ("chord", "digits", "keypad", "function"),
    "slots": tuple(range(10)),
    "size": ("normal", "large", "huge"),
    "speak": (True, False),
    "mend": (True, False),
}
_NEURAL_SIZES = ("135M", "360M")


class Settings(NamedTuple):
    neural: bool = False
    languages: tuple[str, ...] = ("en",)
    sites_off: tuple[str, ...] = ()  # host names where the browser extension is off
    sites_learning: tuple[str, ...] = ()  # and where it may learn
    bar: Bar = Bar()
    neural_size: str = "135M"  # which pretrained model `neural` switches on
    declined: tuple[str, ...] = ()  # the first visit's invitations that the writer said no to: "neural", "learning"
    context: bool = True  # whether the browser extension reads the message being answered


class Overrides(NamedTuple):
    """The choices that a command's flags have made, and for which the settings are then ignored."""

    models: bool = False
    neural: bool = False


def beside_profile(name: str) -> str:
    """The path of a file in the folder of the writer's own profile."""
    return os.path.join(os.path.dirname(os.path.abspath(default_profile())), name)


def write_private(path: str, content: str) -> None:
    """Write a file that only its owner can read, in a folder that may not exist yet."""
    with suppress(OSError):  # writing then fails, and says why
        os.makedirs(os.path.dirname(path), 0o700)
    with replacing(path, private=True) as file:
        file.write(content.encode())


def settings_path() -> str:
    return beside_profile("foretext-settings.json")


def read_settings() -> Settings:
    """With no file, the defaults."""
    return _checked(_stored(), _unusable)


def change_settings(**changes: Any) -> None:
    """Store some fields of `Settings`, and of `bar` some fields of `Bar`. If one is wrong, none is stored.

    `declined` is added to. The rest of the file stays, as a newer foretext may have written it.
    """
    _checked(changes, _refused)
    if unknown := changes.get("bar", {}).keys() - Bar._fields:
        raise _refused(f'"bar" has no "{min(unknown)}"')
    with _changing:
        stored = _stored()
        if "bar" in changes and isinstance(stored.get("bar"), dict):
            changes["bar"] = stored["bar"] | changes["bar"]
        if "declined" in changes and _is_list_of_text(stored.get("declined")):
            changes["declined"] = sorted({*stored["declined"], *changes["declined"]})
        write_private(settings_path(), json.dumps(stored | changes, indent=2) + "\n")


def _checked(values: dict[str, Any], error: Callable[[str], ForetextError]) -> Settings:
    """The settings that JSON's values stand for. What is missing has its default."""
    given = Settings(**{name: values[name] for name in Settings._fields if name in values})
    for name in ("neural", "context"):
        if not isinstance(getattr(given, name), bool):
            raise error(f'"{name}" must be true or false')
    if given.neural_size not in _NEURAL_SIZES:
        raise error(f'"neural_size" must be one of {json.dumps(_NEURAL_SIZES)}')
    if not _is_list_of_text(given.declined):
        raise error('"declined" must be a list such as ["neural", "learning"]')
    if not (_is_list_of_text(given.languages) and given.languages):
        raise error('"languages" must be a list such as ["de", "en"]')
    if not (_is_list_of_text(given.sites_off) and _is_list_of_text(given.sites_learning)):
        raise error('"sites_off" and "sites_learning" must be lists such as ["mail.example.com"]')
    if not isinstance(stored_bar := values.get("bar", {}), dict):
        raise error('"bar" must be an object such as {"keys": "digits"}')
    bar = Bar(**{name: stored_bar[name] for name in Bar._fields if name in stored_bar})
    for name, choices in _BAR_CHOICES.items():
        value = getattr(bar, name)
        if type(value) is not type(choices[0]) or value not in choices:  # Python takes true and 1.0 for 1.
            raise error(f'"{name}" in "bar" must be one of {json.dumps(choices)}')
    lists: dict[str, Any] = {name: tuple(value) for name, value in given._asdict().items() if isinstance(value, list)}
    return given._replace(bar=bar, **lists)


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)


def _stored() -> dict[str, Any]:
    try:
        with open(settings_path(), "rb") as file:
            stored = json.load(file)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise _unusable(str(error.strerror)) from error
    except (ValueError, RecursionError) as error:
        raise _unusable(f"it is not JSON ({error})") from error
    if not isinstance(stored, dict):
        raise _unusable("it is not a JSON object")
    return stored


def _unusable(cause: str) -> ForetextError:
    return ForetextError(f"Cannot use the settings in {settings_path()}: {cause}. Mend the file, or delete it.")


def _refused(cause: str) -> ForetextError:
    return ForetextError(f"The settings were not changed: {cause}.")
