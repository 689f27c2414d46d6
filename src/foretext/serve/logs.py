"""Logging that says where something went wrong, and never what was being typed."""

import logging
import traceback


class _Textless(logging.Formatter):
    """Messages and exceptions can quote a request, so only their place and type are shown."""

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info and record.exc_info[0]:
            kind, _, frames = record.exc_info
            return f"foretext: {kind.__name__} (its message is withheld) at\n{''.join(traceback.format_tb(frames))}"
        if record.name == "uvicorn.error":  # these speak of connections and workers
            return f"foretext: {record.getMessage()}"
        return f"foretext: {record.levelname.lower()} from {record.name}, {record.filename} line {record.lineno}"


class _Unrepeated(logging.Filter):
    """Lets each line of code log once a minute, so that a fault at every request cannot fill the disk."""

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[tuple[str, int, object], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        source = record.pathname, record.lineno, record.exc_info and record.exc_info[0]
        if record.created - self._last.get(source, 0) < 60:
            return False
        self._last[source] = record.created
        return True


def log_without_text() -> None:
    """Send this process's warnings and errors to standard error, and drop the rest."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Textless())
    handler.addFilter(_Unrepeated())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
