"""Next-word prediction.

>>> import foretext
>>> foretext.load().predict("Thank you very", k=1)[0].word
'much'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from foretext.errors import ForetextError
from foretext.predict.suggestion import Edit, Suggestion
from foretext.proofread.mistake import Mistake

if TYPE_CHECKING:
    from foretext.corpus.sources import Paths
    from foretext.corpus.strings import Texts
    from foretext.measure.evaluating import evaluate
    from foretext.measure.exploring import explore
    from foretext.model.model import Model
    from foretext.opening import open_model
    from foretext.predict.loading import load
    from foretext.predict.predictor import Predictor

__all__ = [
    "Edit",
    "ForetextError",
    "Mistake",
    "Model",
    "Predictor",
    "Suggestion",
    "evaluate",
    "explore",
    "load",
    "open_model",
    "train",
]
_HOMES = {
    "evaluate": "measure.evaluating",
    "explore": "measure.exploring",
    "Model": "model.model",
    "open_model": "opening",
    "Predictor": "predict.predictor",
    "load": "predict.loading",
}


def __getattr__(name: str) -> Any:
    """NumPy is not imported until it is needed."""
    if name not in _HOMES:
        raise AttributeError(f"module 'foretext' has no attribute {name!r}")
    return getattr(import_module(f"foretext.{_HOMES[name]}"), name)


def train(files: "Paths | None" = None, *, texts: "Texts | None" = None, **options: Any) -> "Model":
    """Train on files, folders or "-", or else on `texts`: any strings, which are read once. Missing ones are skipped.

    The options are those of `foretext train`: `max_size="17MB"` and so on.
    """
    from foretext.build.training import train

    return train(files, texts=texts, **options)
