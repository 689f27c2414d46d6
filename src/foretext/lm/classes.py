"""The word classes that model files of release 0.1 may hold: P(word | h) = P(its class | h) x its share of the class.

P(class | h) comes from a gated feed-forward network. It sees the last five tokens each in its place, and the fifteen
before them as one weighted sum.
"""

import numpy as np

from foretext.lm.context import Context
from foretext.lm.prediction import Dense
from foretext.model.layout import require
from foretext.model.model import Model
from foretext.model.transformer import softmax
from foretext.model.vocabulary import END, START

CLASSES = "classes.of_word"
_NEAR, _WINDOW = 5, 20
_FAR_WEIGHTS = np.linspace(0.1, 0.4, _WINDOW - _NEAR, dtype=np.float32)


class ClassModel:
    def __init__(self, model: Model) -> None:
        arrays = model.container.arrays.items()
        self._model = model
        self._weights = {name.removeprefix("classes."): each for name, each in arrays if name.startswith("classes.")}
        self._classes, frequencies = self._weights["of_word"].astype(np.intp), model.frequencies
        require(len(self._classes) == len(self._weights["input_of_word"]) == len(frequencies), "classes")
        require(all(np.isfinite(each).all() for each in self._weights.values()), "classes")
        self._shares = frequencies / np.maximum(np.bincount(self._classes, frequencies), 1e-30).take(self._classes)

    def predict(self, context: Context) -> Dense:
        weights, words = self._weights, context.tokens[-_WINDOW:]
        if END in words:  # it was trained on single lines
            words = words[len(words) - words[::-1].index(END) :]
        rows = weights["input_of_word"].take(((START,) * _WINDOW + self._model.reader.ids(words))[-_WINDOW:])
        seen = weights["embeddings"][rows] * weights["embedding_scales"][rows]
        inputs = np.append(_FAR_WEIGHTS @ seen[:-_NEAR], seen[-_NEAR:])
        gates, values = np.split(inputs @ weights["gate"] + weights["gate_bias"], 2)
        hidden = (np.maximum(gates, 0) * values) @ weights["hidden"] + weights["hidden_bias"]
        classes = softmax(hidden @ weights["output"] + weights["output_bias"])
        return Dense(self._shares * classes.take(self._classes))
