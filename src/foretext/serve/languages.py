"""The included languages, loaded when a request or a writer first asks for them."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

from foretext.predict.loading import load
from foretext.predict.predictor import Predictor

KEPT = 6  # mixtures of languages. One costs little to make again, as its models stay open.


class Languages:
    """Each language is opened once, and every choice that has it shares it."""

    def __init__(self, first: Predictor) -> None:
        """`first` answers when no language is named. The others have its method, profile and other choices."""
        self._first, self._opening = first, Lock()
        self._opened = {first.languages[0]: first} if len(first.models) == 1 and first.model.included else {}
        self._mixture = lru_cache(KEPT)(self._mix)
        self._with_own = lru_cache(KEPT)(first.with_included)
        self._has_own = not all(model.included for model in first.models)

    def predictor(self, codes: Sequence[str]) -> Predictor:
        """For these languages, mixed with any of the first predictor's models that is not an included one."""
        return self._with_own(self.alone(codes)) if codes and self._has_own else self.alone(codes)

    def alone(self, codes: Sequence[str]) -> Predictor:
        """For the included models of these languages and no others."""
        chosen = list(dict.fromkeys(code.lower() for code in codes))
        is_first = not chosen or (chosen == self._first.languages and not self._has_own)
        return self._first if is_first else self._mixture(tuple(chosen))

    def _mix(self, codes: tuple[str, ...]) -> Predictor:
        main, *others = map(self._open, codes)
        return main.mixed_with(others) if others else main

    def _open(self, code: str) -> Predictor:
        first = self._first
        with self._opening:
            if code not in self._opened:
                method = None if first.model.imported else str(first.model.method)
                loaded = load(
                    language=code, method=method, plain=first.plain, offensive=first.offensive, locale=first.locale
                )
                self._opened[code] = loaded.replace(profile=first.profile, neural=first.neural).with_lists(first.lists)
            return self._opened[code]
