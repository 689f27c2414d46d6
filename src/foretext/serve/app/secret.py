"""How the app knows its owner's browser from another account's on the same machine.

As in Jupyter, the address carries a token. The page keeps it in localStorage, since cookies are shared between ports.
"""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from foretext.errors import ForetextError
from foretext.profile.settings import beside_profile, write_private

_BYTES = 24


class Secret:
    def __init__(self) -> None:
        """The token is the same at each start, unless its file is deleted or cannot be written."""
        path = beside_profile("foretext-app-token")
        self.token, self._ticket = "", ""
        with suppress(OSError, ValueError):
            if os.name != "posix" or not os.stat(path).st_mode & 0o077:  # one that others could read is replaced
                self.token = bytes.fromhex(Path(path).read_text("ascii")).hex()
        if len(self.token) != 2 * _BYTES:
            self.token = secrets.token_hex(_BYTES)
            with suppress(ForetextError):
                write_private(path, self.token)

    def ticket(self) -> str:
        """A token that works once. Any account can read the command line with which a browser was started."""
        self._ticket = secrets.token_hex(_BYTES)
        return self._ticket

    def admits(self, offered: str) -> bool:
        if self._ticket and _same(offered, self._ticket):
            self._ticket = ""
            return True
        return _same(offered, self.token)


def _same(offered: str, token: str) -> bool:
    return offered.isascii() and secrets.compare_digest(offered, token)
