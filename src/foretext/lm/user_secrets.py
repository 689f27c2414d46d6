"""Find the passwords and streets that earlier releases stored: words that were only used by a label or a number."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from foretext.model.secrets import CLUES
from foretext.text import clues
from foretext.text.tokens import NUMBER

if TYPE_CHECKING:
    from foretext.profile import Profile


class UsesByLabels:
    """How often each key of a profile came within two tokens of a label or a number."""

    def __init__(self, profile: "Profile", keys: Collection[str]) -> None:
        """`keys` are all of the profile's."""
        self._profile, self._labels = profile, _labels_among(keys)
        self._after: dict[str, dict[tuple[str, str], int]] = {}  # the count of each context that holds a label
        self._before: dict[str, int] = {}
        self._read(self._labels, None)

    def update(self, keys: Collection[str], novel: Collection[str], since: int) -> None:
        """After the lessons since a revision, which held some `keys`. Only `novel` keys are ever asked about."""
        labels = _labels_among(keys)
        self._labels |= labels
        for key in novel:
            self._before.pop(key, None)
        if novel:
            self._read(labels, since)

    def _read(self, labels: Collection[str], since: int | None) -> None:
        for first, second, word, count in self._profile.grams_after(labels, since):
            self._after.setdefault(word, {})[first, second] = count

    def uses(self, key: str) -> int:
        if key not in self._before:
            self._before[key] = self._profile.uses_before(key, self._labels)
        return self._before[key] + sum(self._after.get(key, {}).values())


def _labels_among(keys: Collection[str]) -> set[str]:
    return {key for key in keys if key == NUMBER or CLUES[key] & (clues.PASSWORD | clues.HINT)}
