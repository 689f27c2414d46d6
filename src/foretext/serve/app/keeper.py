"""The writer's profile as the app holds it: no file exists until they ask for one."""

import os
import threading
from typing import Any

from foretext.errors import ForetextError
from foretext.predict.casing import starts_sentence
from foretext.profile import Profile
from foretext.text.tokens import sentence_ends, straighten

_LISTED = 50


class Keeper:
    def __init__(self, path: str | None) -> None:
        """Without a path there is no profile, and there can be none."""
        self.path = path
        self._profile: Profile | None = None
        self._opening = threading.Lock()
        self._changing = threading.Lock()  # or a lesson that began before an erase could land after it

    def existing(self) -> Profile | None:
        """Another program may have made it since the last call."""
        return self._profile or (self._open() if self.path and os.path.exists(self.path) else None)

    @property
    def state(self) -> str:
        profile = self.existing()
        return profile.state if profile else "off"

    def switched_on(self) -> Profile:
        if self.state != "on":
            raise ForetextError("Switch the profile on first.")
        return self._open()

    def act(self, action: str, value: str) -> None:
        """`action` is a method of Profile: switch, forget, block, allow or erase."""
        if self.existing() or action in ("block", "allow") or (action == "switch" and value != "off"):
            with self._changing:
                getattr(self._open(), action)(*([] if action == "erase" else [value]))

    def learn(self, passages: list[tuple[str, str]], draft: str) -> int:
        """Learn the whole sentences in parts of a draft. Each part comes after a little of the text before it."""
        profile = self.existing()
        text = "\n".join(whole_sentences(before, passage) for before, passage in passages)
        with self._changing:
            return profile.learn_draft(text, draft) if profile and text.strip() else 0

    def listing(self, prefix: str) -> dict[str, Any]:
        profile = self.existing()
        words = profile.words(_LISTED + 1, prefix) if profile else []
        rules = sorted(profile.rules().items()) if profile else []
        return {"state": self.state, "words": words[:_LISTED], "more": len(words) > _LISTED, "rules": rules}

    def _open(self) -> Profile:
        if self.path is None:
            raise ForetextError("This app was started without a profile. Start it without --no-profile.")
        with self._opening:
            if self._profile is None:
                new = not os.path.exists(self.path)
                profile = Profile(self.path)
                if new:  # blocking a word does not switch learning on
                    profile.switch("off")
                self._profile = profile
            return self._profile


def whole_sentences(before: str, passage: str) -> str:
    """A passage less any sentence that began before it, and any that it does not finish.

    Half a sentence could hold half a word, or a password without the "password:" that gives it away.
    """
    text = straighten(before + passage)
    ends = sentence_ends(text, len(before))
    ends += [place + 1 for place in (text.find("\n", len(before)), text.rfind("\n", len(before))) if place >= 0]
    line = before.rpartition("\n")[2]
    opens = not line or (starts_sentence(line) and (line[-1].isspace() or passage[:1].isspace()))
    return (before + passage)[len(before) if opens else min(ends) : max(ends)] if ends else ""
