"""The included languages, loaded when a request or a writer first asks for them."""

from collections.abc import Sequence
from functools import lru_cache

from foretext.predict.loading import load
from foretext.predict.predictor import Predictor
from foretext.text.language import language

KEPT = 6  # choices of languages that stay loaded


class Languages:
    def __init__(self, first: Predictor) -> None:
        """`first` answers when no language is named. It gives the others their method, profile and other choices."""
        self._first, self._kept = first, lru_cache(KEPT)(self._load)

    def predictor(self, codes: Sequence[str]) -> Predictor:
        chosen = list(dict.fromkeys(codes))
        return self._first if chosen in ([], self._first.languages) else self._kept(tuple(chosen))

    def _load(self, codes: tuple[str, ...]) -> Predictor:
        first = self._first
        method = None if first.model.imported else str(first.model.method)
        loaded = load(language=codes, method=method, plain=first.plain, offensive=first.offensive)
        return loaded.replace(profile=first.profile, neural=first.neural)


def spaced_marks(predictor: Predictor) -> str:
    """The marks that keep the space before them, which the client must know between two answers."""
    return language(predictor.languages[0]).space_before
