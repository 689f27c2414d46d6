"""The predictors of one choice of models: one for each method, profile and neural model that is asked for."""

from foretext.errors import ForetextError
from foretext.lm.pretrained import TokenModel
from foretext.model.smoothing import METHODS
from foretext.predict.loading import included_languages
from foretext.predict.predictor import Predictor
from foretext.profile import Profile


class Predictors:
    def __init__(self, first: Predictor, upload: str = "") -> None:
        """`first` gives the models and the choices. `upload` is the name of the file that a page trained it on."""
        self.first, self.upload = first, upload
        self.imported, own = any(model.imported for model in first.models), first.model.method
        self.methods = [str(own), *(each for each in METHODS if each != own.name and not self.imported)]
        self._by_method: dict[str, Predictor] = {}
        self._derived: dict[tuple[str, Profile | None, TokenModel | None], Predictor] = {}
        self._refined = self._derived.copy()  # those with a neural model

    def get(self, method: str, profile: Profile | None, neural: TokenModel | None = None) -> Predictor:
        """No method means the models' own, the only one that a neural model refines. That takes seconds at first."""
        method = method or self.methods[0]
        if method not in self.methods:
            raise ForetextError(f"Choose a method from {', '.join(self.methods)}.")
        if method not in self._by_method:
            self._by_method[method] = self.first.replace(method=method, neural=None)
        neural = neural if method == self.methods[0] else None
        derived, key = self._refined if neural else self._derived, (method, profile, neural)
        return derived.get(key) or derived.setdefault(
            key, self._by_method[method].replace(profile=profile, neural=neural)
        )

    def drop_refined(self) -> None:
        self._refined.clear()

    def describe(self) -> str:
        models, names = self.first.models, included_languages()
        ngrams = sum(len(level.words) for model in models for level in model.levels[1:])
        name = " and ".join(names.get(code, "the model that the app started with") for code in self.first.languages)
        name = f"Trained on {self.upload}" if self.upload else f"Writing with {name}"
        return f"{name}: {ngrams:,} n-grams up to order {max(model.order for model in models)}."
