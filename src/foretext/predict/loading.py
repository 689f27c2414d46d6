"""Make a predictor."""

from typing import TYPE_CHECKING

from foretext.atomic import StrPath

if TYPE_CHECKING:
    from foretext.model.model import Model
    from foretext.predict.predictor import Predictor
    from foretext.profile import Profile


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
        from foretext.profile import Profile

        opened = profile if isinstance(profile, Profile) else Profile(profile)
    if neural:
        from foretext.lm.pretrained.words import NeuralWords

        words = NeuralWords(model, None if neural is True else neural)
    return Predictor(model, profile=opened, neural=words, plain=plain, offensive=offensive)
