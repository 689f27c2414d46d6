"""The profile's words that look like misspellings, and so are not offered until the writer keeps them."""

from collections.abc import Sequence
from typing import NamedTuple

from foretext.decode.decoder import Decoder
from foretext.profile import Profile
from foretext.text.blocking import ruling


class Waiting(NamedTuple):
    word: str  # as the writer wrote it
    uses: int
    correction: str


def waiting(decoders: Sequence[Decoder], profile: Profile) -> list[Waiting]:
    """A word waits only if every model doubts it, since it may be right in one of the writer's languages."""
    rules, found = profile.choices().rules, []
    for form, uses in profile.words():
        if ruling(form, rules) is None and all(each.misspelling_of(form) for each in decoders):
            found.append(Waiting(form, uses, decoders[0].misspelling_of(form) or ""))
    return found
