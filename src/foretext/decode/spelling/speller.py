"""The generator of corrections."""

import numpy as np

from foretext.arrays import Array
from foretext.decode.query import Candidate, Query
from foretext.decode.spelling.typos import Typos
from foretext.model.model import Model
from foretext.text.language import Language

_MOST = 16


class Speller:
    def __init__(self, model: Model, frequencies: Array, language: Language) -> None:
        self._typos = Typos(model)

    def corrections(self, query: Query, best: Candidate | None) -> list[Candidate]:
        """`best` is the likeliest completion of the letters as typed. The answer must not depend on k."""
        fits = self._typos.fits(query.prefix)
        if fits is None:
            return []
        words = np.unique(fits.common)
        priors, likelihoods = query.state.probabilities(words), fits.likelihood(words)
        places = (priors * likelihoods * (likelihoods < 1)).argsort()[-_MOST:].tolist()
        return [
            Candidate((int(words[i]),), float(priors[i]), float(likelihoods[i])) for i in places if likelihoods[i] < 1
        ]
