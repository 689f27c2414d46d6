"""One model's predictors, a pair for each method."""

from typing import NamedTuple

from foretext.errors import ForetextError
from foretext.model.smoothing import METHODS
from foretext.predict.predictor import Predictor
from foretext.serve.app.keeper import Keeper


class Pair(NamedTuple):
    fast: Predictor
    full: Predictor  # with the neural model, if there is one; otherwise the same


class Predictors:
    def __init__(self, first: Predictor, keeper: Keeper, name: str = "") -> None:
        """`first` gives the model and the choices. `name` is that of the file that a session trained it on."""
        self.first, self.keeper, self.name = first, keeper, name
        own = first.model.method
        self.methods = [str(own), *(each for each in METHODS if each != own.name and not first.model.imported)]
        self._pairs: dict[str, Pair] = {}
        self.pair("")

    def pair(self, method: str) -> Pair:
        """No method means the model's own, the only one that the neural model refines."""
        first, profile, method = self.first, self.keeper.existing(), method or self.methods[0]
        if method not in self.methods:
            raise ForetextError(f"Choose a method from {', '.join(self.methods)}.")
        pair = self._pairs.get(method)
        if pair is None or pair.fast.profile is not profile:
            model, neural = (
                (first.model, first.neural) if method == self.methods[0] else (first.model.with_method(method), None)
            )
            fast = full = Predictor(model, profile=profile, plain=first.plain, offensive=first.offensive)
            if neural:
                full = Predictor(model, profile=profile, neural=neural, plain=first.plain, offensive=first.offensive)
            pair = self._pairs[method] = Pair(fast, full)
        return pair

    def describe(self) -> str:
        model = self.first.model
        ngrams = sum(len(level.words) for level in model.levels[1:])
        return (
            f"{f'Trained on {self.name}' if self.name else 'The model that the app started with'}: "
            f"{ngrams:,} n-grams up to order {model.order}{', refined by a neural model' * bool(self.first.neural)}."
        )
