"""The command's process: its standard streams, and the signals that end it."""

import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, TextIO

# A request to stop, a closed terminal, Ctrl-\, and Windows's Ctrl-Break
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK") if hasattr(signal, name)]


def prepare_streams() -> None:
    """Make output UTF-8, and stand in for any stream that was closed at the start, which Python leaves as None."""
    sys.stdin = sys.stdin or _null(os.O_RDONLY, "r")
    sys.stdout = sys.stdout or _null(os.O_RDONLY, "w")  # Writing fails, as it should, but only if it is tried.
    sys.stderr = sys.stderr or _null(os.O_WRONLY, "w")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")


def _null(flags: int, mode: str) -> TextIO:
    return io.TextIOWrapper(io.FileIO(os.open(os.devnull, flags), mode), "utf-8")


def is_closed_pipe(error: OSError) -> bool:
    return error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL and not error.filename)


def settle_streams() -> None:
    """Discard what cannot be written, or Python complains of it as it exits."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def endings_as_interrupts() -> Iterator[None]:
    """Treat each signal that would end the process as Ctrl-C, so that temporary files are removed."""
    caught = [number for number in _ENDINGS if signal.getsignal(number) == signal.SIG_DFL]  # nohup ignores SIGHUP

    def handle_with(handler: "signal._HANDLER") -> None:
        for number in caught:
            signal.signal(number, handler)

    def interrupt(*_: object) -> NoReturn:
        handle_with(signal.SIG_IGN)  # A closed terminal sends SIGHUP twice, and the second would stop the cleaning.
        raise KeyboardInterrupt

    handle_with(interrupt)
    try:
        yield
    finally:
        handle_with(signal.SIG_DFL)
