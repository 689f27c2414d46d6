"""Next-word prediction.

>>> import foretext
>>> foretext.load().predict("Thank you very", k=1)[0].word
'much'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from foretext.atomic import StrPath
from foretext.errors import ForetextError
from foretext.predict.suggestion import Suggestion

if TYPE_CHECKING:
    from foretext.model.model import Model, open_model
    from foretext.predict.predictor import Predictor
    from foretext.predict.profile import Profile
    from foretext.text.sources import Paths

__all__ = ["ForetextError", "Model", "Predictor", "Suggestion", "load", "open_model", "train"]
_HOMES = {"Model": "model.model", "open_model": "model.model", "Predictor": "predict.predictor"}


def __getattr__(name: str) -> Any:
    """NumPy is not imported until it is needed."""
    if name not in _HOMES:
        raise AttributeError(f"module 'foretext' has no attribute {name!r}")
    return getattr(import_module(f"foretext.{_HOMES[name]}"), name)


def load(
    path: "StrPath | Model | None" = None,
    *,
    method: str | None = None,
    profile: "StrPath | Profile | None" = None,
    neural: bool | StrPath = False,
    plain: bool = False,
    offensive: bool = False,
) -> "Predictor":
    """A predictor for a model, its file, or by default the embedded English model.

    method:    another smoothing method than the model's own, such as "katz" or "stupid-backoff:0.4"
    profile:   the file that `learn` writes to; it is made if it does not exist
    neural:    mix in a neural model: True for the default, or a hub name or a folder
    plain:     the n-grams alone, without typo correction, word classes or the text's own words
    offensive: also offer offensive words
    """
    from foretext.model.model import Model, open_model
    from foretext.predict.predictor import Predictor

    if isinstance(path, Model):
        model = path.with_method(method) if method else path
    else:
        model = open_model(path, method=method)
    opened = words = None
    if profile is not None:
        from foretext.predict.profile import Profile

        opened = profile if isinstance(profile, Profile) else Profile(profile)
    if neural:
        from foretext.predict.neural.words import NeuralWords

        words = NeuralWords(model, None if neural is True else neural)
    return Predictor(model, profile=opened, neural=words, plain=plain, offensive=offensive)


def train(files: "Paths", **options: Any) -> "Model":
    """Train on files, folders or "-". The options are those of `foretext train`: `max_size="17MB"` and so on."""
    from foretext.build.training import train

    return train(files, **options)
