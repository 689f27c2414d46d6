"""The exception that foretext raises on purpose."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class ForetextError(Exception):
    """An expected failure. Its message names the cause and the fix, and is fit to show to a user."""


class ChoiceNeeded(ForetextError):
    """An input can be read once `option` is set. A page can show `problem`, and offer `choices` in place of a flag."""

    def __init__(
        self, problem: str, option: str, choices: Sequence[str], fix: str = "Choose with --{option} from: {choices}."
    ) -> None:
        self.problem, self.option, self.choices = problem, option, list(choices)
        listing = ", ".join(each[:80] for each in self.choices[:12]) + ", ..." * (len(self.choices) > 12)
        super().__init__(f"{problem} {fix.format(option=option, choices=listing)}")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.problem, self.option, self.choices), {"args": self.args}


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


@contextmanager
def needs_neural_packages() -> Iterator[None]:
    """The base install has them, except on a Mac for which they have no wheels."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ForetextError(
            f"The neural model cannot run, as {error.name} is missing. Install foretext again. "
            "On a Mac it needs macOS 13 or later, or 14 with Python 3.14."
        ) from error
