"""Slow work off the event loop, where only the newest request matters."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from foretext.errors import ForetextError

T = TypeVar("T")


class Latest(Generic[T]):
    """Runs one job at a time in a thread. A newer job replaces one that waits, and voids one that is running."""

    def __init__(self, deliver: Callable[[T], Awaitable[None]], fail: Callable[[str], Awaitable[None]]) -> None:
        self._deliver, self._fail = deliver, fail
        self._job: Callable[[], T] | None = None
        self._task: asyncio.Task[None] | None = None

    def submit(self, job: Callable[[], T] | None) -> None:
        """None only voids what came before."""
        self._job = job
        if job and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._work())

    async def _work(self) -> None:
        finished = None
        while (job := self._job) and job is not finished:
            finished = job
            try:
                result = await asyncio.to_thread(job)
            except ForetextError as error:
                await self._fail(str(error))
            else:
                if job is self._job:
                    await self._deliver(result)
