"""The included languages, loaded when a request or a writer first asks for them."""

from collections.abc import Sequence
from functools import lru_cache, partial

from foretext.predict.loading import load
from foretext.predict.predictor import Predictor

KEPT = 6  # choices of languages that stay loaded


class Languages:
    def __init__(self, first: Predictor) -> None:
        """`first` answers when no language is named."""
        self._first, self._kept = first, lru_cache(KEPT)(partial(load_like, first))

    def predictor(self, codes: Sequence[str]) -> Predictor:
        chosen = list(dict.fromkeys(codes))
        return self._first if chosen in ([], self._first.languages) else self._kept(tuple(chosen))


def load_like(first: Predictor, codes: Sequence[str]) -> Predictor:
    """Some included languages, with the method, profile and other choices of `first`."""
    method = None if first.model.imported else str(first.model.method)
    loaded = load(language=codes, method=method, plain=first.plain, offensive=first.offensive)
    return loaded.replace(profile=first.profile, neural=first.neural)
