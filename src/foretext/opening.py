"""Open a model, whichever format its file has."""

import os

from foretext.atomic import StrPath
from foretext.errors import ForetextError
from foretext.model.model import EMBEDDED, Model, is_model, open_binary


def open_model(path: StrPath | None = None, *, method: str | None = None, copy: bool | None = None) -> Model:
    """Open a model file, an ARPA file, or the included English model.

    copy: True works on a copy, so that the file may be overwritten while a server runs. False maps the file itself,
          which is quickest for a short run. By default a file is copied if it is up to 64 MB, or on Windows.
    """
    if path is None:
        path, copy = EMBEDDED, bool(copy)
    if not isinstance(path, str | os.PathLike):
        raise ForetextError(f"Give the model's path as a string or a Path, not {type(path).__name__}.")
    if is_model(path):
        return open_binary(path, method=method, copy=copy)
    from foretext.arpa.read import read_arpa  # It imports Numba, which no suggestion needs.

    model = Model(read_arpa(path).container, method, path)
    model.opener = open_model
    return model
