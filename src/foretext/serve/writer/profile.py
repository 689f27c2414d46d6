"""The writer's profile as a front end holds it: there is no file until they ask, and a damaged one goes unused."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from foretext.decode.casing import starts_sentence
from foretext.errors import ForetextError
from foretext.lm.context import MESSAGE_WINDOW
from foretext.model.secrets import without_secrets
from foretext.profile import Profile
from foretext.profile.database import DamagedProfile
from foretext.profile.entries import checked_entry
from foretext.profile.removal import Removed
from foretext.profile.reset import delete_set_aside, set_aside
from foretext.serve.writer.kept import Kept
from foretext.text.tokens import sentence_ends, straighten

_DAMAGED = "The profile is damaged. Switch it off to set its file aside, or erase everything."
_MOST_UNDONE = 100


class WriterProfile:
    def __init__(self, path: str | None) -> None:
        """Without a path there is no profile, and there can be none."""
        self.path = path
        self.kept = Kept()
        self._profile: Profile | None = None
        self._damaged = False
        self._removed: dict[str, Removed] = {}  # what Undo can restore, oldest first. It is never written to the disk.
        self._opening = threading.Lock()
        self._changing = threading.Lock()  # or a lesson that began before an erase could land after it

    def existing(self) -> Profile | None:
        """Another program may have made it, or set it aside, since the last call."""
        held = self._profile or self._damaged  # read first, as another thread may be making the file
        if not (self.path and os.path.exists(self.path)):
            if held:
                self._close(damaged=False)
        elif not held:
            with suppress(DamagedProfile), self.watching():
                self._open()
        return self._profile

    @property
    def state(self) -> str:
        """One of the profile's states, or "damaged"."""
        with suppress(DamagedProfile), self.watching():
            if profile := self.existing():
                return profile.state
        return "damaged" if self._damaged else "off"

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Damage can show at any read. From then on the profile is not used."""
        try:
            yield
        except DamagedProfile as error:
            self._close(damaged=True)
            raise DamagedProfile(_DAMAGED) from error

    def switched_on(self) -> Profile:
        if (state := self.state) != "on":
            raise ForetextError(_DAMAGED if state == "damaged" else "Switch the profile on first.")
        return self._open()

    def switch(self, state: str) -> None:
        with self._changing:
            if state != "off":
                self._open().switch(state)
            elif profile := self._verified():
                profile.switch(state)

    def erase(self) -> None:
        with self._changing:
            self._removed.clear()
            self.kept.clear()
            if profile := self._verified():
                profile.erase()
            if self.path:
                delete_set_aside(self.path)

    def add(self, text: str, shortcut: str) -> None:
        """A new profile starts paused, so that the entry is offered and nothing is learned."""
        entry = checked_entry(text, shortcut.strip())
        with self._changing:
            self._open(new_state="paused").add([entry])

    def change(self, action: str, word: str) -> None:
        """`action` is a method of Profile: block, allow or unrule."""
        if self.existing() or action in ("block", "allow"):
            with self._changing:
                getattr(self._open(), action)(word)

    def keep(self, word: str) -> None:
        """Trust a spelling from now on."""
        if profile := self.existing():
            with self._changing, self.watching():
                profile.keep(word)

    def remove(self, name: str, *, entry: bool) -> str:
        """Remove an entry by its text, or else forget a word. Returns a ticket for `undo`."""
        ticket = os.urandom(8).hex()
        if profile := self.existing():
            with self._changing:
                self._removed[ticket] = profile.remove_entries([name]) if entry else profile.forget_word(name)
                if len(self._removed) > _MOST_UNDONE:
                    del self._removed[next(iter(self._removed))]
        return ticket

    def undo(self, ticket: str) -> None:
        profile = self.existing()
        with self._changing:
            if not profile or ticket not in self._removed:
                raise ForetextError("That can no longer be undone. Write the word, or add the entry, again.")
            profile.restore(self._removed[ticket])
            del self._removed[ticket]

    def learn(self, passages: list[tuple[str, str, str]], draft: str) -> int:
        """Learn the whole sentences in parts of a draft. Each part stands between some of the text around it."""
        profile, parts = self.existing(), []
        for before, passage, after in passages:
            start, end = whole_sentences(before, passage)
            if passage[start:end].strip():
                parts.append((before + passage[:start], passage[start:end], passage[end:] + after))
        with self._changing:
            return profile.learn_draft(parts, draft) if profile and parts else 0

    def _verified(self) -> Profile | None:
        """The profile if it is sound. A damaged one is set aside, as SQLite can neither switch it off nor empty it."""
        with suppress(DamagedProfile), self.watching():
            if profile := self.existing():
                profile.verify()
        if self.path and self._damaged:
            set_aside(self.path)
        return self.existing()

    def _open(self, new_state: str = "off") -> Profile:
        if self.path is None:
            raise ForetextError("This app was started without a profile. Start it without --no-profile.")
        with self._opening:
            if self._damaged:
                raise DamagedProfile(_DAMAGED)
            if self._profile is None:
                new = not os.path.exists(self.path)
                profile = Profile(self.path)
                if new:  # blocking a word does not switch learning on
                    profile.switch(new_state)
                self._profile = profile
            return self._profile

    def _close(self, damaged: bool) -> None:
        with self._opening:
            if self._profile:
                self._profile.close()
            self._profile, self._damaged = None, damaged


def asks_for_secret(context: str) -> bool:
    """Whether the message being answered ends by asking for a password or the like. Then no reply is learned."""
    return bool(context) and without_secrets(context[-MESSAGE_WINDOW:]).announced


def whole_sentences(before: str, passage: str) -> tuple[int, int]:
    """Where a passage's whole sentences start and end. Half a sentence could hold half a word."""
    text = straighten(before + passage)
    ends = sentence_ends(text, len(before))
    ends += [place + 1 for place in (text.find("\n", len(before)), text.rfind("\n", len(before))) if place >= 0]
    line = before.rpartition("\n")[2]
    opens = not line or (starts_sentence(line) and (line[-1].isspace() or passage[:1].isspace()))
    return (0 if opens else min(ends) - len(before), max(ends) - len(before)) if ends else (0, 0)
