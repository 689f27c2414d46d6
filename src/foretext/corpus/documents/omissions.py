"""How many words of a document were left out, and why."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum


class Reason(Enum):
    QUOTED = "word{s} of quoted or forwarded mail"
    SIGNATURE = "word{s} of signatures"
    OTHER_SENDER = "word{s} from other senders"
    NOTICE = "word{s} of the chat's own notices"
    ENCRYPTED = "encrypted message{s}"


def count_words(text: str) -> int:
    return sum(1 for _ in re.finditer(r"[^\W_]\S*", text))


class Omissions(Counter[Reason]):
    def add(self, reason: Reason, text: str) -> None:
        self[reason] += count_words(text)

    @classmethod
    def merged(cls, parts: Iterable["Omissions"]) -> "Omissions":
        whole = cls()
        for part in parts:
            whole.update(part)
        return whole

    def sentence(self) -> str:
        """For the user. It is empty if nothing was left out."""
        parts = [f"{self[why]:,} {why.value.format(s='s' * (self[why] > 1))}" for why in Reason if self[why]]
        return f"Left out {', '.join(parts)}." if parts else ""
