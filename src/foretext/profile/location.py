"""Where the writer's own profile is: the one that the app, the command line and the editor server share."""

import os

from platformdirs import user_data_dir

from foretext.errors import ForetextError


def default_profile() -> str:
    return os.environ.get("FORETEXT_PROFILE") or os.path.join(user_data_dir("foretext", False), "profile.db")


def existing_profile(named: str | None = None) -> str | None:
    """A profile that was named, or else the writer's own, which does not exist until they switch it on."""
    if named and not os.path.exists(named):
        raise ForetextError(f"There is no profile {named}. Make it with: foretext profile --profile {named} on")
    return named or (default_profile() if os.path.exists(default_profile()) else None)
