"""Which profile a command uses."""

import os

from foretext.errors import ForetextError
from foretext.locations import default_profile


def existing_profile(named: str | None = None) -> str | None:
    """A profile that was named, or else the writer's own, which does not exist until they switch it on."""
    if named and not os.path.exists(named):
        raise ForetextError(f"There is no profile {named}. Make it with: foretext profile --profile {named} on")
    return named or (default_profile() if os.path.exists(default_profile()) else None)
