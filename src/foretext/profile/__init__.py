"""The writer's profile: what they have written, as counts in a private SQLite file. See docs/profile.md."""

from foretext.profile.profile import Profile

__all__ = ["Profile"]
