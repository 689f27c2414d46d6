"""Keep requests that are never finished from holding the server's connections."""

import asyncio
import sys
from contextlib import suppress
from functools import cache
from typing import ClassVar

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

PATIENCE = 10.0  # seconds for a request's head, and for each further piece of its body
_OPEN_FILES = 16_384


@cache
def most_connections() -> int:
    """Half of the files that this process may open, once that limit is as high as it needs to be and can be."""
    if sys.platform == "win32":
        return _OPEN_FILES // 2
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < allowed:
        with suppress(ValueError):  # macOS has a lower ceiling than it reports
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return allowed // 2


class TimedProtocol(H11Protocol):
    """Closes a connection whose request is overdue. A full server closes the one that has waited longest."""

    _waiting: ClassVar[dict["TimedProtocol", asyncio.TimerHandle]] = {}  # longest first

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._wait()
        if len(self.connections) > most_connections():
            next(iter(self._waiting))._give_up()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        upgraded = self.transport.get_protocol() is not self  # a WebSocket has its own pings
        if self.conn.their_state is h11.SEND_BODY and not upgraded:
            self._wait()
        elif self.conn.their_state is not h11.IDLE:  # a head that trickles in earns no more time
            self._stop_waiting()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.conn.their_state is h11.IDLE:
            self._wait()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _wait(self) -> None:
        self._stop_waiting()
        self._waiting[self] = self.loop.call_later(PATIENCE, self._give_up)

    def _stop_waiting(self) -> None:
        if timer := self._waiting.pop(self, None):
            timer.cancel()

    def _give_up(self) -> None:
        self._stop_waiting()
        self.connections.discard(self)
        self.transport.abort()
