"""What the sessions of one process share: the models, and the writer's profile and settings."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from foretext.predict.predictor import Predictor
from foretext.profile.settings import Overrides, Settings, change_settings
from foretext.serve.languages import load_like
from foretext.serve.writer.neural import NeuralSwitch
from foretext.serve.writer.predictors import Predictors
from foretext.serve.writer.profile import WriterProfile


class Shared:
    def __init__(self, first: Predictor, profile: str | None, overrides: Overrides, kept: int = 1) -> None:
        """`first` has the models that flags chose, or else the default language. `kept` other choices stay loaded.

        `profile` is where the writer's profile is, or will be once they switch it on.
        """
        self.default, self.overrides = Predictors(first), overrides
        self.profile, self.neural = WriterProfile(profile), NeuralSwitch()
        self._others = lru_cache(kept)(lambda codes: Predictors(load_like(first, codes)))

    def predictors(self, languages: Sequence[str]) -> Predictors:
        return self.default if self.overrides.models else self._loaded(tuple(languages))

    def _loaded(self, languages: tuple[str, ...]) -> Predictors:
        return self.default if languages == Settings().languages else self._others(languages)

    def change_settings(self, **changes: Any) -> None:
        """Languages are loaded first, so that only a choice that works is stored."""
        if "languages" in changes:
            self._loaded(tuple(changes["languages"]))
        if changes:
            change_settings(**changes)
