"""The writer's choices, which their own front ends share: the app, the language server and the browser extension.

The library, the HTTP API and `evaluate` never read them, so that their answers depend only on their arguments.
"""

import json
import os
from contextlib import suppress
from typing import Any, NamedTuple

from foretext.atomic import replacing
from foretext.errors import ForetextError
from foretext.locations import default_profile


class Settings(NamedTuple):
    neural: bool = False
    languages: tuple[str, ...] = ("en",)
    sites_off: tuple[str, ...] = ()  # host names where the browser extension is off
    sites_learning: tuple[str, ...] = ()  # and where it may learn


class Fixed(NamedTuple):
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
    stored = _stored()
    settings = Settings(**{name: stored[name] for name in Settings._fields if name in stored})
    if not isinstance(settings.neural, bool):
        raise _unusable('"neural" must be true or false')
    if not (_is_list_of_text(settings.languages) and settings.languages):
        raise _unusable('"languages" must be a list such as ["de", "en"]')
    if not (_is_list_of_text(settings.sites_off) and _is_list_of_text(settings.sites_learning)):
        raise _unusable('"sites_off" and "sites_learning" must be lists such as ["mail.example.com"]')
    return Settings._make(tuple(value) if isinstance(value, list) else value for value in settings)


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)


def change_settings(**changes: Any) -> None:
    """Store some fields of `Settings`. The rest of the file stays, as a newer foretext may have written it."""
    write_private(settings_path(), json.dumps(_stored() | changes, indent=2) + "\n")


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
