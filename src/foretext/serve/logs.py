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


def log_without_text() -> None:
    """Send this process's warnings and errors to standard error, and drop the rest."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Textless())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
