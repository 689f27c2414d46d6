"""Where the stages' tasks run: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from foretext.errors import ForetextError, needs_extra
from foretext.parallel import in_order

T = TypeVar("T")
R = TypeVar("R")


class Workers(NamedTuple):
    submit: Callable[..., Any]
    ahead: int

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        return in_order(self.submit, function, items, self.ahead)


@contextmanager
def start_workers(scheduler: str | None, threads: int) -> Iterator[Workers]:
    if scheduler is None:
        with ThreadPoolExecutor(threads) as pool:
            try:
                yield Workers(pool.submit, 2 * threads)
            finally:
                pool.shutdown(cancel_futures=True)
        return
    with needs_extra("cluster", "--scheduler"):
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ForetextError(f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError as error:
            raise ForetextError(f"The scheduler has no workers. Start some with `dask worker {scheduler}`.") from error
        try:
            yield Workers(partial(client.submit, pure=False), 3 * sum(client.nthreads().values()))
        except (KilledWorker, CancelledError, CommClosedError) as error:
            raise ForetextError(f"The cluster dropped the work ({error}). See its logs, and train again.") from error
