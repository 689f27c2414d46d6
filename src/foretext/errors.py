"""The one exception that foretext raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class ForetextError(Exception):
    """An expected failure. Its message names the cause and the fix, and is fit to show to a user."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ForetextError(
            f'{purpose} needs the "{extra}" extra ({error.name} is missing). '
            f'In the foretext folder, run: python -m pip install ".[{extra}]"'
        ) from error
