"""What the open pages of one app share."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from foretext.predict.predictor import Predictor
from foretext.profile.settings import Fixed, Settings
from foretext.serve.app.secret import Secret
from foretext.serve.languages import KEPT, Languages
from foretext.serve.writer.keeper import Keeper
from foretext.serve.writer.neural import NeuralSwitch
from foretext.serve.writer.predictors import Predictors


class Owner(NamedTuple):
    """What belongs to whoever started the app. Only a page that knows the secret may use it."""

    secret: Secret
    keeper: Keeper
    neural: NeuralSwitch


class Shared:
    def __init__(self, first: Predictor, fixed: Fixed, owner: Owner | None) -> None:
        """Unless the models are fixed, `first` is that of the default language. A public app has no owner."""
        self.default, self.fixed, self.owner = Predictors(first), fixed, owner
        self.neural = first.neural  # from the command line, and so for every page
        languages = Languages(first.replace(neural=None))
        self._others = lru_cache(KEPT)(lambda codes: Predictors(languages.predictor(codes)))

    def predictors(self, codes: Sequence[str]) -> Predictors:
        default = self.fixed.models or tuple(codes) in ((), Settings().languages)
        return self.default if default else self._others(tuple(codes))
