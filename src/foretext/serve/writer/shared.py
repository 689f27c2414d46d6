"""What the sessions of one process share: the models, and the writer's profile and settings."""

import ctypes
import gc
import os
import platform
from collections.abc import Sequence
from typing import Any
from weakref import WeakValueDictionary

from foretext.predict.predictor import Predictor
from foretext.profile.settings import Overrides, Settings, change_settings
from foretext.serve.languages import Languages
from foretext.serve.writer.neural import NeuralSwitch, can_run
from foretext.serve.writer.predictors import Predictors
from foretext.serve.writer.profile import WriterProfile


class Shared:
    def __init__(self, first: Predictor, profile: str | None, overrides: Overrides, language: str = "en") -> None:
        """`first` has the models that flags chose, or else it is the one for `language`.

        `profile` is where the writer's profile is, or will be once they switch it on.
        """
        self.default, self.overrides = Predictors(first), overrides
        self.profile, self.neural = WriterProfile(profile), NeuralSwitch(self.free_neural)
        self._languages = Languages(first)
        self._in_use = WeakValueDictionary[tuple[str, ...], Predictors]()
        self._in_use[language,] = self.default

    def predictors(self, languages: Sequence[str]) -> Predictors:
        return self.default if self.overrides.models else self._loaded(tuple(languages))

    def _loaded(self, languages: tuple[str, ...]) -> Predictors:
        in_use = self._in_use
        return in_use.get(languages) or in_use.setdefault(languages, Predictors(self._languages.alone(languages)))

    def free_neural(self) -> None:
        """Once the switch is off, give back the memory of the model that it loaded."""
        for reference in self._in_use.valuerefs():
            if predictors := reference():
                predictors.drop_refined()
        gc.collect()  # A decoder and its caches refer to each other, and a full collection might not come for hours.
        if platform.libc_ver()[0] == "glibc":  # It would keep most of the freed pages from the system.
            ctypes.CDLL(None).malloc_trim(0)

    def invitations(self, settings: Settings, *, by_site: bool = False) -> list[str]:
        """What the writer could switch on, and has made no choice about: "neural" and "learning".

        A front end that learns `by_site` has nothing to learn from until one is allowed, even if the profile is on.
        """
        languages = self.default.first.languages if self.overrides.models else settings.languages
        english = not {"en", ""}.isdisjoint(languages)  # A model that names no language is refined too.
        no_profile_yet = self.profile.path is not None and not os.path.exists(self.profile.path)
        undecided = {
            "neural": english and not (settings.neural or self.overrides.neural) and can_run(),
            "learning": no_profile_yet or (by_site and self.profile.state == "on" and not settings.sites_learning),
        }
        return [name for name, is_open in undecided.items() if is_open and name not in settings.declined]

    def change_settings(self, **changes: Any) -> None:
        """Languages are loaded first, so that only a choice that works is stored."""
        if "languages" in changes:
            self._loaded(tuple(changes["languages"]))
        if changes:
            change_settings(**changes)
