"""Make a predictor."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from foretext.atomic import StrPath
from foretext.errors import ForetextError
from foretext.model.model import Model
from foretext.opening import open_model
from foretext.predict.predictor import Predictor
from foretext.text.language import DATA, INCLUDED, language

if TYPE_CHECKING:
    from foretext.profile import Profile


def included_languages() -> dict[str, str]:
    """Each included model's language code, and the language's name for itself."""
    return {code: language(code).name for code in INCLUDED}


def load(
    path: StrPath | Model | Sequence[StrPath | Model] | None = None,
    *,
    language: str | Sequence[str] | None = None,
    method: str | None = None,
    profile: "StrPath | Profile | None" = None,
    neural: bool | StrPath = False,
    plain: bool = False,
    offensive: bool = False,
    locale: str = "",
) -> Predictor:
    """A predictor for a model or its file, for included languages, or for several of each. English by default.

    language:  the code of an included model, such as "de", or a list of them
    method:    another smoothing method than the model's own, such as "katz" or "stupid-backoff:0.4"
    profile:   the file that `learn` and `add` write to; it is made if it does not exist
    neural:    mix in a neural model: True for the default, or a hub name or a folder
    plain:     the n-grams alone, without the network, the speller or the text's own words
    offensive: also offer offensive and sensitive words
    locale:    such as "en_GB": which English spelling to offer until the text or the profile shows the writer's
    """
    if not isinstance(locale, str):
        raise ForetextError(f'A locale is a name such as "en_GB", not {locale!r}.')
    chosen = [*map(_included, dict.fromkeys(_listed(language))), *_listed(path)] or [_included("en")]
    models = [_opened(each, method) for each in chosen]
    with ExitStack() as opened:  # Windows cannot set a damaged profile aside while it is open.
        if isinstance(profile, str | os.PathLike):
            from foretext.profile import Profile

            profile = opened.enter_context(closing(Profile(profile)))
        predictor = Predictor(models, profile=profile, neural=neural, plain=plain, offensive=offensive, locale=locale)
        opened.pop_all()
    return predictor


def _listed(choice: object) -> list[object]:
    return [] if choice is None else list(choice) if isinstance(choice, list | tuple) else [choice]


def _included(code: object) -> Model:
    if not isinstance(code, str) or code.lower() not in INCLUDED:
        raise ForetextError(
            f"No model is included for the language {code!r}. Choose from {', '.join(INCLUDED)}, or train your own: "
            "foretext train TEXT --language CODE -o mine.foretext"
        )
    return open_model(os.path.join(DATA, f"{INCLUDED[code.lower()]}.foretext"), copy=False)


def _opened(model: object, method: str | None) -> Model:
    if isinstance(model, Model):
        return model.with_method(method) if method else model
    if not isinstance(model, str | os.PathLike):
        raise ForetextError(f"A model is given by its path, or as a Model, not as {type(model).__name__}.")
    return open_model(model, method=method)
